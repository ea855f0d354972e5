package hub

import (
	"cmp"
	"slices"
	"time"

	"agentdial/hostgo/internal/protocol"
)

// eventTime is when an event began, in Unix milliseconds. Hooks run side by side, so arrival order proves nothing.
type eventTime int64

// began returns the time of an event that says at, which no adapter may put in the future.
func (h *Hub) began(at int64) eventTime {
	now := h.Now().UnixMilli()
	return eventTime(min(cmp.Or(at, now), now))
}

// isLate reports whether an event began before a mark. A mark in the future only shows that the clock was set back.
func (h *Hub) isLate(at int64, mark eventTime) bool { return h.began(at) < mark && mark <= h.began(0) }

// Turn is a session's current turn, or how its last one ended.
type Turn struct {
	Working  bool
	Since    time.Time // when it started
	Activity string
	Prompt   string // the last that is known
	// Outcome is empty while the session works, and before its first turn.
	Outcome protocol.Outcome
	Failure string // why it failed
	Answer  string // the agent's last, in Markdown
	Recap   string // the adapter's own line for that answer, if it gave one
	// Unseen is when the answer came, until the person has looked at it, and otherwise zero.
	Unseen time.Time

	lastActivity                time.Time // when its last turn.started arrived
	startedAt, endedAt, recapAt eventTime
	stoppedAt                   eventTime // zero unless a stop is pending
}

func (t *Turn) stopPending() bool { return t.stoppedAt != 0 }

func (h *Hub) startTurn(s *Session, m protocol.TurnStarted) {
	if m.Fresh && !h.isLate(m.At, s.stoppedAt) {
		s.stoppedAt = 0
	}
	if h.isLate(m.At, max(s.startedAt, s.endedAt)) {
		return
	}
	change := TurnWorking
	if s.Working && m.Fresh {
		change = TurnRestarted
	}
	s.startedAt, s.lastActivity = h.began(m.At), h.Now()
	if !s.Working || m.Fresh {
		s.Since = s.lastActivity
	}
	s.Working, s.Activity, s.Active = true, start(m.Text), h.nextSerial()
	s.Outcome, s.Failure, s.Unseen = "", "", time.Time{}
	if m.Prompt != "" {
		h.keepText(&s.Prompt, m.Prompt)
	}
	h.changed(change, s, nil)
	h.planProbe(s)
}

func (h *Hub) turnDone(s *Session, m protocol.TurnDone) {
	if h.endTurn(s, m.At, m.Outcome) {
		h.changed(TurnEnded, s, nil)
	}
}

func (h *Hub) turnError(s *Session, m protocol.TurnError) {
	if h.endTurn(s, m.At, protocol.OutcomeFailed) {
		s.Failure = start(m.Message)
		h.changed(TurnFailed, s, nil)
	}
}

func (h *Hub) summary(s *Session, m protocol.Summary) {
	if h.isLate(m.At, s.recapAt) || !h.endTurn(s, m.At, m.Outcome) {
		return
	}
	s.Recap, s.recapAt = start(m.Text), h.began(m.At)
	h.keepText(&s.Answer, cmp.Or(m.Answer, m.Text))
	if m.Quiet {
		h.changed(TurnAnsweredQuietly, s, nil)
		return
	}
	if len(s.Requests) == 0 {
		s.Unseen = h.Now()
	}
	h.changed(TurnAnswered, s, nil)
}

// endTurn closes what the turn left open, and reports false if a newer turn has started since.
func (h *Hub) endTurn(s *Session, at int64, outcome protocol.Outcome) bool {
	h.closeTurnRequests(s, at)
	if h.isLate(at, s.startedAt) {
		return false
	}
	if !h.isLate(at, s.endedAt) {
		s.endedAt = h.began(at)
	}
	switch {
	case slices.Contains(protocol.Outcomes, outcome):
	case s.stopPending():
		outcome = protocol.OutcomeStopped
	default:
		outcome = protocol.OutcomeDone
	}
	h.rest(s, outcome)
	return true
}

func (h *Hub) closeTurnRequests(s *Session, at int64) {
	h.handBackAll(s, protocol.ReasonClosed, func(r *Request) bool { return !r.Hold && !h.isLate(at, r.askedAt) })
}

func (h *Hub) rest(s *Session, outcome protocol.Outcome) {
	s.Outcome, s.Failure = outcome, ""
	s.Working, s.Activity, s.stoppedAt, s.Active = false, "", 0, h.nextSerial()
}

// Stop ends a session's turn. It reports false if there is none that can be stopped: a stop that comes after its turn
// has ended must not wait for the next one.
func (h *Hub) Stop(s *Session) bool {
	if !s.Working || !s.Can(protocol.CapStop) {
		return false
	}
	h.rest(s, protocol.OutcomeStopped)
	s.stoppedAt, s.endedAt = h.began(0), h.began(0)
	for a := range s.adapters {
		a.peer.Send(protocol.TurnStop{ID: s.ID})
	}
	h.handBackAll(s, protocol.ReasonStopped, func(*Request) bool { return true })
	h.changed(TurnEnded, s, nil)
	return true
}

// Seen notes that the person has looked at a session's answer, on any screen.
func (h *Hub) Seen(s *Session) {
	if !s.Unseen.IsZero() {
		s.Unseen = time.Time{}
		h.changed(TurnSeen, s, nil)
	}
}
