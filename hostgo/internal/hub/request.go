package hub

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
)

const (
	// A close by tag also closes a request that began less than overtake after it: two hooks may pass each other.
	overtake   = 2 * time.Second
	closedTags = 16
	// firstGreeting is how long a board that was already plugged in takes to greet a new hub.
	firstGreeting = limits.Greet + time.Second
)

// Request is something that a harness waits for a person to settle.
type Request struct {
	// Question is Typed. Its RequestID is the asker's own.
	protocol.Question
	// ID names the request to views. No other request has it, in this hub or another.
	ID      string
	Serial  uint64 // A later request has a higher one.
	Session *Session
	Opened  time.Time
	Closed  protocol.Reason // why it closed, once it has

	asker      *Adapter
	askedAt    eventTime
	answerable bool // Its session had the capability when it asked.

	recordsText bool
	wording     string         // for the record
	decision    *home.Decision // set once a person has answered

	askerLeft      time.Time // when its asker hung up on it
	waitsFrom      eventTime // when it went to the terminal
	heldUntil      time.Time
	screenDeadline time.Time // set while no screen is attached
}

// OldestFirst orders requests.
func OldestFirst(a, b *Request) int { return cmp.Compare(a.Serial, b.Serial) }

type closedTag struct {
	tag   string
	until eventTime
}

func (r *Request) handedBack(why protocol.Reason) protocol.QuestionClose {
	return protocol.QuestionClose{ID: r.Session.ID, RequestID: r.RequestID, Reason: why}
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
	if i := slices.IndexFunc(s.Requests, named(a, q.RequestID)); i >= 0 {
		return h.askedTwice(s.Requests[i], r)
	}
	if len(h.requests) >= limits.HubRequests {
		return fmt.Errorf("the hub already holds %d requests; answer or close some first", limits.HubRequests)
	}
	switch {
	case q.AtTerminal:
		if !h.overtaken(s, q) {
			h.startWait(r)
		}
	case h.overtaken(s, q):
		a.peer.Send(r.handedBack(protocol.ReasonClosed))
	case !h.awaitScreen(r):
		a.peer.Send(r.handedBack(protocol.ReasonNoDial))
		if r.goesToTerminal(protocol.ReasonNoDial) {
			h.startWait(r)
		}
	default:
		h.open(r)
	}
	return nil
}

func checkQuestion(q protocol.Question) error {
	if q.RequestID == "" || len(q.RequestID) > limits.NoteBytes || len(q.Tag) > limits.NoteBytes {
		return fmt.Errorf("a question needs a requestId; it and the tag have %d bytes at most", limits.NoteBytes)
	}
	if q.Kind != "" && !slices.Contains(protocol.RequestKinds, q.Kind) {
		return fmt.Errorf("a question's kind is one of %q", protocol.RequestKinds)
	}
	keys := map[string]bool{}
	for _, item := range q.Questions {
		keys[item.Key] = true
	}
	if !q.IsApproval() && !q.TooLarge && !q.AtTerminal && (len(keys) == 0 || len(keys) < len(q.Questions)) {
		return errors.New("a question needs an approval's kind, or at least one entry in questions, each with a key of its own")
	}
	return nil
}

func (h *Hub) newRequest(a *Adapter, s *Session, q protocol.Question) *Request {
	wording, recordsText := outline, h.env.RecordsText != nil && h.env.RecordsText()
	if recordsText {
		wording = wholeWording
	}
	worded := wording(q)
	if q = q.Typed(); q.Size() > limits.RequestBytes {
		q = q.WithoutText()
	}
	needs, serial := protocol.CapAnswer, h.nextSerial()
	if q.IsApproval() {
		needs = protocol.CapApprove
	}
	return &Request{
		Question: q, ID: fmt.Sprintf("%s-%d", h.epoch, serial), Serial: serial, Session: s, Opened: h.Now(),
		asker: a, askedAt: h.began(q.At), answerable: s.Can(needs), wording: worded, recordsText: recordsText,
	}
}

// named matches the request that an adapter calls by this id.
func named(a *Adapter, requestID string) func(*Request) bool {
	return func(r *Request) bool { return r.asker == a && r.RequestID == requestID }
}

// askedTwice ignores a repeat. If the text differs the first goes too, or its answer would be taken for the second's.
func (h *Hub) askedTwice(first, second *Request) error {
	second.At, second.Wait = first.At, first.Wait
	if reflect.DeepEqual(first.Question, second.Question) {
		return nil
	}
	h.finish(first, first.handedBack(protocol.ReasonClosed))
	return errors.New("a request's text cannot change under its requestId; ask again with a new one")
}

// overtaken reports whether what closes a request arrived before it did.
func (h *Hub) overtaken(s *Session, q protocol.Question) bool {
	closed := func(c closedTag) bool { return c.tag == q.Tag && h.began(q.At) < c.until }
	movedOn := q.AtTerminal && q.Tag == "" && h.isLate(q.At, s.startedAt)
	return movedOn || !q.Hold && h.isLate(q.At, s.endedAt) || slices.ContainsFunc(s.closedTags, closed)
}

// awaitScreen reports whether a request may stay, and for one that must not wait long, sets how long.
func (h *Hub) awaitScreen(r *Request) bool {
	attached, expected := h.screens()
	if r.Wait == nil || attached > 0 {
		return true
	}
	now := h.Now()
	r.screenDeadline = now.Add(milliseconds(*r.Wait))
	// The request that starts the hub would otherwise always miss a board that is plugged in.
	if greeted := h.started.Add(firstGreeting); expected > 0 && greeted.After(r.screenDeadline) {
		r.screenDeadline = greeted
	}
	return r.screenDeadline.After(now)
}

func (h *Hub) open(r *Request) {
	s := r.Session
	h.requests[r.ID], r.asker.requests[r] = r, true
	s.Requests, s.Unseen, s.Active = append(s.Requests, r), time.Time{}, r.Serial
	s.Waits = slices.DeleteFunc(s.Waits, r.sameRequest)
	h.fit(r)
	h.count(r, 1)
	h.ExtendHold(r)
	h.TickBy(r.screenDeadline)
	h.changed(RequestOpened, s, r)
}

// ExtendHold restarts the time after which a request with Hold or a Timeout goes back, since the person is reading it.
func (h *Hub) ExtendHold(r *Request) {
	if r.Timeout > 0 {
		r.heldUntil = h.Now().Add(milliseconds(r.Timeout))
	} else if r.Hold {
		r.heldUntil = h.Now().Add(limits.Hold)
	}
	h.TickBy(r.heldUntil)
}

// milliseconds converts an adapter's figure, which may be anything.
func milliseconds(n int64) time.Duration {
	return time.Duration(min(max(n, 0), longestTTL.Milliseconds())) * time.Millisecond
}

// closeByName acts on an adapter's question.close. Its own request of that id is meant before anyone else's.
func (h *Hub) closeByName(a *Adapter, m protocol.QuestionClose) error {
	if m.RequestID == "" && m.Tag == "" || len(m.Tag) > limits.NoteBytes {
		return fmt.Errorf("question.close needs a requestId, or a tag of %d bytes at most", limits.NoteBytes)
	}
	return h.with(m.ID, func(s *Session) {
		meant := func(r *Request) bool { return r.RequestID == m.RequestID || m.Tag != "" && r.Tag == m.Tag }
		if own := named(a, m.RequestID); slices.ContainsFunc(s.Requests, own) {
			meant = own
		}
		if m.Tag != "" && !slices.ContainsFunc(s.Requests, meant) && !slices.ContainsFunc(s.Waits, meant) {
			s.closedTags = appendNewest(s.closedTags, closedTag{m.Tag, h.began(0) + eventTime(overtake.Milliseconds())}, closedTags)
		}
		h.handBackAll(s, protocol.ReasonClosed, meant)
		h.endWaits(s, meant)
	})
}

// handBackAll goes from the newest, so that a request that is about to close never comes up on a dial and beeps.
func (h *Hub) handBackAll(s *Session, why protocol.Reason, match func(*Request) bool) {
	for _, r := range slices.Backward(slices.Clone(s.Requests)) {
		if match(r) {
			h.finish(r, r.handedBack(why))
		}
	}
}

// finish ends a request, and tells its asker and the views.
func (h *Hub) finish(r *Request, result protocol.Message) {
	h.release(r, result)
	r.Session.Requests = slices.DeleteFunc(r.Session.Requests, func(other *Request) bool { return other == r })
	r.Closed = protocol.ReasonAnswered
	if closed, undecided := result.(protocol.QuestionClose); undecided {
		r.Closed = closed.Reason
	}
	if r.goesToTerminal(r.Closed) {
		h.addWait(r)
	}
	h.changed(RequestClosed, r.Session, r)
	h.remember(r)
}

func (h *Hub) release(r *Request, result protocol.Message) {
	delete(h.requests, r.ID)
	delete(r.asker.requests, r)
	h.count(r, -1)
	r.asker.peer.Send(result)
}
