package hub

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/home"
)

const (
	// A close by tag also closes a request that began less than overtake after it: two hooks may pass each other.
	overtake   = 2 * time.Second
	closedTags = 16
)

type request struct {
	id      string // what the dials call it
	ownID   string // what its asker calls it
	serial  uint64
	session *session
	asker   *Adapter
	askedAt eventTime
	tag     string

	card    link.Card
	crc     uint32
	preview string
	items   []protocol.Item // only for a card of options

	wording  string
	decision *home.Decision // set once a person has answered

	hold         bool
	heldUntil    time.Time
	needsDial    bool
	dialDeadline time.Time // set while no dial is attached
}

type closedTag struct {
	tag   string
	until eventTime
}

func (s *session) header() link.Header {
	r := s.requests[0]
	return link.Header{
		ID: s.agent.ID, RequestID: r.id, Kind: r.card.Kind, Text: r.preview,
		Size: len(r.card.Records), CRC: r.crc, More: len(s.requests) - 1,
	}
}

func (r *request) handedBack(why protocol.Reason) protocol.QuestionClose {
	return protocol.QuestionClose{ID: r.session.agent.ID, RequestID: r.ownID, Reason: why}
}

func (h *Hub) ask(a *Adapter, q protocol.Question) error {
	if err := checkQuestion(q); err != nil {
		return err
	}
	s := h.sessions[q.ID]
	if s == nil {
		if _, left := h.departed.find(q.ID); !left {
			return unknownSession(q.ID)
		}
		a.peer.Send(protocol.QuestionClose{ID: q.ID, RequestID: q.RequestID, Reason: protocol.ReasonClosed})
		return nil
	}
	h.touch(s)
	r := h.newRequest(a, s, q)
	if i := slices.IndexFunc(s.requests, r.sameName); i >= 0 {
		return h.askedTwice(s.requests[i], r)
	}
	if len(h.requests) >= limits.HubRequests {
		return fmt.Errorf("the hub already holds %d requests; answer or close some first", limits.HubRequests)
	}
	switch {
	case h.overtaken(s, q):
		a.peer.Send(r.handedBack(protocol.ReasonClosed))
	case !h.awaitDial(r, q.Wait):
		a.peer.Send(r.handedBack(protocol.ReasonNoDial))
	default:
		h.open(r)
	}
	return nil
}

func checkQuestion(q protocol.Question) error {
	if q.RequestID == "" || len(q.RequestID) > limits.NoteBytes || len(q.Tag) > limits.NoteBytes {
		return fmt.Errorf("a question needs a requestId; it and the tag have %d bytes at most", limits.NoteBytes)
	}
	keys := map[string]bool{}
	for _, item := range q.Questions {
		keys[item.Key] = true
	}
	if len(keys) == 0 || len(keys) < len(q.Questions) {
		return errors.New("a question needs at least one entry in questions, each with a key of its own")
	}
	return nil
}

func (h *Hub) newRequest(a *Adapter, s *session, q protocol.Question) *request {
	r := &request{
		ownID: q.RequestID, serial: h.nextSerial(), session: s, asker: a, askedAt: h.began(q.At), tag: q.Tag,
		card: link.NewCard(q), hold: q.Hold, wording: wording(q),
	}
	r.id = fmt.Sprintf("%s-%d", h.epoch, r.serial)
	needs, line := protocol.CapAnswer, q.Questions[0].Q
	if q.IsApproval() {
		needs, line = protocol.CapApprove, cmp.Or(q.Detail, line)
	}
	if !s.can(needs) {
		r.card = link.TerminalCard(q)
	}
	r.crc, r.preview = r.card.CRC(), glance(link.Preview, cmp.Or(q.Preview, line))
	if r.card.Kind == protocol.KindAsk {
		for _, item := range q.Questions {
			r.items = append(r.items, protocol.Item{Key: item.Key, Multi: item.Multi, Options: item.Options})
		}
	}
	return r
}

func (r *request) sameName(other *request) bool {
	return r.asker == other.asker && r.ownID == other.ownID
}

// askedTwice ignores a repeat. If the text differs the first goes too, or its answer would be taken for the second's.
func (h *Hub) askedTwice(first, second *request) error {
	sameKey := func(a, b protocol.Item) bool { return a.Key == b.Key }
	if first.card == second.card && slices.EqualFunc(first.items, second.items, sameKey) {
		return nil
	}
	h.finish(first, first.handedBack(protocol.ReasonClosed))
	return errors.New("a request's text cannot change under its requestId; ask again with a new one")
}

// overtaken reports whether what closes a request arrived before it did.
func (h *Hub) overtaken(s *session, q protocol.Question) bool {
	closed := func(c closedTag) bool { return c.tag == q.Tag && h.began(q.At) < c.until }
	return !q.Hold && h.isLate(q.At, s.endedAt) || slices.ContainsFunc(s.closedTags, closed)
}

// awaitDial reports whether a request may stay, and for one that must not wait long, sets how long.
func (h *Hub) awaitDial(r *request, wait *int64) bool {
	r.needsDial = wait != nil
	if !r.needsDial || h.attached() > 0 {
		return true
	}
	now := h.env.Now()
	r.dialDeadline = now.Add(time.Duration(min(max(*wait, 0), longestTTL.Milliseconds())) * time.Millisecond)
	// The request that starts the hub would otherwise always miss a board that is plugged in.
	if greeted := h.started.Add(firstGreeting); len(h.dials) > 0 && greeted.After(r.dialDeadline) {
		r.dialDeadline = greeted
	}
	return r.dialDeadline.After(now)
}

func (h *Hub) open(r *request) {
	s := r.session
	h.requests[r.id], r.asker.requests[r] = r, true
	s.requests, s.doneRow, s.active = append(s.requests, r), time.Time{}, r.serial
	s.scope.count(0, 1)
	h.extendHold(r)
	h.tickBy(r.dialDeadline)
	h.publish(s, s.header())
}

func (h *Hub) extendHold(r *request) {
	if r.hold {
		r.heldUntil = h.env.Now().Add(limits.Hold)
		h.tickBy(r.heldUntil)
	}
}

// closeByName acts on an adapter's question.close. Its own request of that id is meant before anyone else's.
func (h *Hub) closeByName(a *Adapter, m protocol.QuestionClose) error {
	if m.RequestID == "" && m.Tag == "" || len(m.Tag) > limits.NoteBytes {
		return fmt.Errorf("question.close needs a requestId, or a tag of %d bytes at most", limits.NoteBytes)
	}
	return h.with(m.ID, func(s *session) {
		meant := func(r *request) bool { return r.ownID == m.RequestID || m.Tag != "" && r.tag == m.Tag }
		if own := (&request{asker: a, ownID: m.RequestID}).sameName; slices.ContainsFunc(s.requests, own) {
			meant = own
		}
		if m.Tag != "" && !slices.ContainsFunc(s.requests, meant) {
			s.closedTags = appendNewest(s.closedTags, closedTag{m.Tag, h.began(0) + eventTime(overtake.Milliseconds())}, closedTags)
		}
		h.handBackAll(s, protocol.ReasonClosed, meant)
	})
}

// handBackAll goes from the newest, so that a doomed request never comes up on a dial and beeps.
func (h *Hub) handBackAll(s *session, why protocol.Reason, match func(*request) bool) {
	for _, r := range slices.Backward(slices.Clone(s.requests)) {
		if match(r) {
			h.finish(r, r.handedBack(why))
		}
	}
}

// finish ends a request, tells its asker and the dials, and brings up the session's next.
func (h *Hub) finish(r *request, result protocol.Message) {
	h.release(r, result)
	s := r.session
	var news []protocol.Message
	if s.requests[0] == r {
		news = append(news, protocol.QuestionClose{ID: s.agent.ID, RequestID: r.id})
	}
	if s.requests = without(s.requests, r); len(s.requests) > 0 {
		news = append(news, s.header())
	}
	h.publish(s, news...)
}

func (h *Hub) release(r *request, result protocol.Message) {
	delete(h.requests, r.id)
	delete(r.asker.requests, r)
	r.session.scope.count(0, -1)
	h.past = appendNewest(h.past, r, pastRequests)
	r.asker.peer.Send(result)
}
