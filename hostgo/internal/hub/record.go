package hub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/redact"
)

// pastRequests is how many closed requests are remembered, for a receipt or an answer that comes afterwards.
const pastRequests = 256

// recordedText is the room for a request, and for an answer, in the record.
var recordedText = protocol.Field{Chars: 1000, Bytes: 2000}

// forRecord keeps line breaks visible, since each may start another command.
func forRecord(text string) string {
	return recordedText.Cut(strings.ReplaceAll(redact.Text(text), "\n", " ↵ "))
}

func (h *Hub) record(r *Request, reply protocol.Reply, by string, delivery home.Delivery) *home.Decision {
	decision := home.Decision{
		ID: fmt.Sprintf("%s-%d", h.epoch, h.nextSerial()), At: h.Now(), SessionID: r.Session.ID, Session: r.Session.storedName,
		Request: forRecord(r.wording), Answer: forRecord(r.describe(reply)), Dial: by, Delivery: delivery,
	}
	h.env.Record(decision)
	return &decision
}

// RecordDropped notes a reply that went to nobody.
func (h *Hub) RecordDropped(sessionID, requestID string, reply protocol.Reply, by string) {
	r := cmp.Or(h.requests[requestID], h.lastPast(func(r *Request) bool { return r.ID == requestID }))
	if r == nil || r.Session.ID != sessionID {
		r = &Request{Session: &Session{ID: sessionID, naming: naming{storedName: sessionID}}, wording: "(no longer known)"}
	}
	h.record(r, reply, by, home.DeliveryDropped)
}

// remember keeps a closed request, without the bulk of its text.
func (h *Hub) remember(r *Request) {
	if r.Size() > limits.ExcerptBytes {
		r.Question = r.WithoutText()
	}
	h.past = appendNewest(h.past, r, pastRequests)
}

func (h *Hub) lastPast(match func(*Request) bool) *Request {
	for _, r := range slices.Backward(h.past) {
		if match(r) {
			return r
		}
	}
	return nil
}

// noteDelivery takes an adapter's word on the latest answer to a request that matches. Late is final.
func (h *Hub) noteDelivery(id string, delivery home.Delivery, match func(*Request) bool) {
	r := h.lastPast(func(r *Request) bool { return r.decision != nil && r.Session.ID == id && match(r) })
	if r != nil && r.decision.Delivery != delivery && r.decision.Delivery != home.DeliveryLate {
		r.decision.Delivery = delivery
		h.env.Record(*r.decision)
	}
}

func (h *Hub) receipt(a *Adapter, m protocol.Receipt) {
	h.noteDelivery(m.ID, home.DeliveryReceived, named(a, m.RequestID))
}

// answerLate lets a remote adapter speak only for a session that it has.
func (h *Hub) answerLate(a *Adapter, m protocol.AnswerLate) {
	h.noteDelivery(m.ID, home.DeliveryLate, func(r *Request) bool {
		if m.Tag != "" {
			return r.Tag == m.Tag
		}
		return r.asker == a && r.RequestID == cmp.Or(m.RequestID, r.RequestID)
	})
	if a.scope == nil || h.sessions[m.ID] != nil {
		h.changed(AnswerWasLate, nil, nil)
	}
}
