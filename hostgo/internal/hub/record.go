package hub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/redact"
)

// pastRequests is how many closed requests are remembered, for a receipt or an answer that comes afterwards.
const pastRequests = 256

// recordedText is the room for a request, and for an answer, in the record.
var recordedText = protocol.Field{Chars: 1000, Bytes: 2000}

// wording returns what a request asks, not yet redacted.
func wording(q protocol.Question) string {
	var parts []string
	for _, item := range q.Questions {
		parts = append(parts, item.Q)
	}
	text := strings.Join(parts, " / ")
	if q.Detail != "" {
		text += ": " + q.Detail
	}
	return strings.Clone(protocol.Prefix(text, redactedBytes)) // The rest may be large, and can go.
}

// forRecord keeps line breaks visible, since each may start another command.
func forRecord(text string) string {
	return recordedText.Cut(strings.ReplaceAll(redact.Text(text), "\n", " ↵ "))
}

// describe returns a choice in the card's words.
func (r *request) describe(m link.Choice) string {
	if m.Decision == protocol.DecideTerminal {
		return "At terminal"
	}
	answers, offered := r.answers(m)
	if !offered {
		return string(m.Decision)
	}
	if m.Decision != protocol.DecidePick {
		return answers[protocol.DecisionKey]
	}
	var labels []string
	for _, item := range r.items {
		labels = append(labels, answers[item.Key])
	}
	return strings.Join(labels, " / ")
}

func (h *Hub) recordChoice(d *Dial, r *request, m link.Choice, delivery home.Delivery) *home.Decision {
	dial := d.status()
	decision := home.Decision{
		ID: fmt.Sprintf("%s-%d", h.epoch, h.nextSerial()), At: h.env.Now(), SessionID: m.ID, Session: r.session.agent.Name,
		Request: forRecord(r.wording), Answer: forRecord(r.describe(m)), Delivery: delivery,
		Dial: strings.Join(strings.Fields(dial.Link+" "+dial.Port+" "+dial.MAC), " "),
	}
	h.env.Record(decision)
	return &decision
}

// recordStale notes an answer that went to nobody.
func (h *Hub) recordStale(d *Dial, m link.Choice) {
	r := cmp.Or(h.requests[m.RequestID], h.lastPast(func(r *request) bool { return r.id == m.RequestID }))
	if r == nil || r.session.agent.ID != m.ID {
		r = &request{session: &session{agent: link.Agent{Name: m.ID}}, wording: "(no longer known)"}
	}
	h.recordChoice(d, r, m, home.DeliveryDropped)
}

func (h *Hub) lastPast(match func(*request) bool) *request {
	for _, r := range slices.Backward(h.past) {
		if match(r) {
			return r
		}
	}
	return nil
}

// noteDelivery takes an adapter's word on the latest answer to a request that matches. Late is final.
func (h *Hub) noteDelivery(id string, delivery home.Delivery, match func(*request) bool) {
	r := h.lastPast(func(r *request) bool { return r.decision != nil && r.session.agent.ID == id && match(r) })
	if r != nil && r.decision.Delivery != delivery && r.decision.Delivery != home.DeliveryLate {
		r.decision.Delivery = delivery
		h.env.Record(*r.decision)
	}
}

func (h *Hub) receipt(a *Adapter, m protocol.Receipt) {
	h.noteDelivery(m.ID, home.DeliveryReceived, (&request{asker: a, ownID: m.RequestID}).sameName)
}

// answerLate lets a remote adapter speak only for a session that it has.
func (h *Hub) answerLate(a *Adapter, m protocol.AnswerLate) {
	h.noteDelivery(m.ID, home.DeliveryLate, func(r *request) bool {
		if m.Tag != "" {
			return r.tag == m.Tag
		}
		return r.asker == a && r.ownID == cmp.Or(m.RequestID, r.ownID)
	})
	if a.scope == nil || h.sessions[m.ID] != nil {
		h.broadcast(protocol.Toast{Text: toastLate})
	}
}
