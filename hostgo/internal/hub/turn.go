package hub

import (
	"cmp"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/redact"
)

// redactedBytes is far more than any field shows, so a secret that this cut spoils lies beyond what is kept.
const redactedBytes = 4096

// eventTime is when an event began, in Unix milliseconds. Hooks run side by side, so arrival order proves nothing.
type eventTime int64

// began returns the time of an event that says at, which no adapter may put in the future.
func (h *Hub) began(at int64) eventTime {
	now := h.env.Now().UnixMilli()
	return eventTime(min(cmp.Or(at, now), now))
}

// isLate reports whether an event began before a mark. A mark in the future only shows that the clock was set back.
func (h *Hub) isLate(at int64, mark eventTime) bool { return h.began(at) < mark && mark <= h.began(0) }

type turn struct {
	working  bool
	since    time.Time // when the turn started
	stirred  time.Time // when its last turn.started arrived
	activity string
	recap    string
	doneRow  time.Time // when its row in the drawer was filed, or zero

	startedAt, endedAt, recapAt eventTime
	stoppedAt                   eventTime // zero unless a stop is pending
}

func (t *turn) stopPending() bool { return t.stoppedAt != 0 }

func (h *Hub) state(s *session) link.AgentState {
	state := link.AgentState{ID: s.agent.ID, Working: s.working, Text: s.activity, Recap: s.recap, Asking: len(s.requests) > 0}
	if s.working {
		state.Elapsed = h.env.Now().Sub(s.since).Milliseconds()
	}
	return state
}

// glance makes an adapter's text fit for a tile, in case the adapter did not.
func glance(field protocol.Field, text string) string {
	return field.Cut(redact.Text(protocol.Prefix(text, redactedBytes)))
}

func (h *Hub) startTurn(s *session, m protocol.TurnStarted) {
	if m.Fresh && !h.isLate(m.At, s.stoppedAt) {
		s.stoppedAt = 0
	}
	if h.isLate(m.At, max(s.startedAt, s.endedAt)) {
		return
	}
	h.reactToTakes(s)
	restarted := s.working && m.Fresh
	s.startedAt, s.stirred = h.began(m.At), h.env.Now()
	if !s.working || m.Fresh {
		s.since = s.stirred
	}
	s.working, s.activity, s.active = true, glance(link.Activity, m.Text), h.nextSerial()
	if restarted {
		h.publish(s, h.state(s))
	}
	h.publish(s, protocol.TurnStarted{ID: m.ID, Text: s.activity})
	h.planProbe(s)
}

func (h *Hub) turnDone(s *session, m protocol.TurnDone) {
	if h.endTurn(s, m.At) {
		h.publish(s, protocol.TurnDone{ID: m.ID})
	}
}

func (h *Hub) turnError(s *session, m protocol.TurnError) {
	if h.endTurn(s, m.At) {
		h.publish(s, protocol.TurnError{ID: m.ID, Message: glance(link.ToastText, m.Message)})
	}
}

func (h *Hub) summary(s *session, m protocol.Summary) {
	if h.isLate(m.At, s.recapAt) || !h.endTurn(s, m.At) {
		return
	}
	s.recap, s.recapAt = glance(link.Recap, m.Text), h.began(m.At)
	h.publish(s, protocol.Summary{ID: m.ID, Text: s.recap, Quiet: m.Quiet})
	if !m.Quiet && len(s.requests) == 0 {
		s.doneRow = h.env.Now()
	}
}

// endTurn closes what the turn left open, and reports false if a newer turn has started since.
func (h *Hub) endTurn(s *session, at int64) bool {
	h.closeTurnRequests(s, at)
	if h.isLate(at, s.startedAt) {
		return false
	}
	if !h.isLate(at, s.endedAt) {
		s.endedAt = h.began(at)
	}
	h.reactToTakes(s)
	h.rest(s)
	return true
}

func (h *Hub) closeTurnRequests(s *session, at int64) {
	h.handBackAll(s, protocol.ReasonClosed, func(r *request) bool { return !r.hold && !h.isLate(at, r.askedAt) })
}

func (h *Hub) rest(s *session) {
	s.working, s.activity, s.stoppedAt, s.active = false, "", 0, h.nextSerial()
}

// stop acts on a dial's turn.stop. A stop that comes after its turn has ended must not wait for the next one.
func (h *Hub) stop(d *Dial, s *session) {
	if !s.working || !s.can(protocol.CapStop) {
		h.send(d, h.state(s))
		return
	}
	h.rest(s)
	s.stoppedAt, s.endedAt = h.began(0), h.began(0)
	for a := range s.adapters {
		a.peer.Send(protocol.TurnStop{ID: s.agent.ID})
	}
	h.handBackAll(s, protocol.ReasonStopped, func(*request) bool { return true })
	h.publish(s, protocol.TurnDone{ID: s.agent.ID})
}

// seen clears a done row everywhere, once the person has gone to it on one dial.
func (h *Hub) seen(s *session) {
	if !s.doneRow.IsZero() {
		s.doneRow = time.Time{}
		h.broadcast(link.NotifSeen{ID: s.agent.ID})
	}
}
