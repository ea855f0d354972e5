package hub

import (
	"cmp"
	"slices"
	"time"

	"agentdial/hostgo/internal/protocol"
)

// stopping is the activity of a turn that the person has stopped, until it has ended.
const stopping = "Stopping…"

// NotStopped is what a person is told who tries to stop a session that is CutOff.
const NotStopped = "Not stopped: its host is out of reach"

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
	Answer  string // the agent's last message of the turn, in Markdown
	Recap   string // the adapter's own line for that answer, if it gave one
	// Unseen is when the answer or the failure came, until the person has looked at it, and otherwise zero.
	Unseen time.Time

	lastActivity                time.Time // when its last turn.started arrived
	startedAt, endedAt, recapAt eventTime
	stoppedAt                   eventTime // zero unless a stop is pending
}

// Stopping reports whether the person has stopped the turn, and the harness has yet to end it.
func (t *Turn) Stopping() bool { return t.stoppedAt != 0 }

func (h *Hub) startTurn(s *Session, m protocol.TurnStarted) {
	if m.Fresh && !h.isLate(m.At, s.stoppedAt) {
		s.stoppedAt = 0
	}
	if h.isLate(m.At, max(s.startedAt, s.endedAt)) {
		return
	}
	h.endWaitsAtActivity(s, m)
	if m.Prompt != "" {
		if h.keepText(&s.Prompt, m.Prompt); h.nameByTask(s) {
			h.changed(SessionDescribed, s, nil)
		}
	}
	change := TurnWorking
	if s.Working && m.Fresh {
		change = TurnRestarted
	}
	s.startedAt, s.lastActivity = h.began(m.At), h.Now()
	if !s.Working || m.Fresh {
		s.Since = s.lastActivity
		h.forgetEnd(s)
	}
	if s.Working, s.Active = true, h.nextSerial(); !s.Stopping() {
		s.Activity = start(m.Text)
	}
	h.changed(change, s, nil)
	h.planProbe(s)
}

// forgetEnd clears what the last turn ended with, so that it cannot pass for the result of another.
func (h *Hub) forgetEnd(s *Session) {
	s.Unseen = time.Time{}
	h.setText(&s.Answer, "")
	s.Outcome, s.Failure, s.Recap = "", "", ""
}

// turnDone leaves the outcome of a turn that has already ended, since scripts send turn.done after a summary too.
func (h *Hub) turnDone(s *Session, m protocol.TurnDone) {
	outcome := protocol.OutcomeDone
	switch {
	case s.Stopping():
		outcome = protocol.OutcomeStopped
	case !s.Working && s.Outcome != "":
		outcome, m.Outcome = s.Outcome, ""
	}
	if m.Outcome == protocol.OutcomeFailed {
		h.turnError(s, protocol.TurnError{At: m.At})
	} else if h.endTurn(s, m.At, knownOr(m.Outcome, outcome)) {
		h.changed(TurnEnded, s, nil)
	}
}

func (h *Hub) turnError(s *Session, m protocol.TurnError) {
	if s.Stopping() { // A harness may report the stop itself as an error.
		h.turnDone(s, protocol.TurnDone{At: m.At})
	} else if h.endTurn(s, m.At, protocol.OutcomeFailed) {
		h.setText(&s.Answer, "")
		s.Failure, s.Recap, s.recapAt = start(m.Message), "", h.began(m.At)
		h.markUnseen(s)
		h.changed(TurnFailed, s, nil)
	}
}

func (h *Hub) summary(s *Session, m protocol.Summary) {
	answer, outcome := cmp.Or(m.Answer, m.Text), protocol.OutcomeDone
	if m.Outcome == protocol.OutcomeFailed {
		h.turnError(s, protocol.TurnError{Message: cmp.Or(m.Text, m.Answer), At: m.At})
		return
	}
	if protocol.ClosingQuestion(answer) != "" {
		outcome = protocol.OutcomeQuestion
	}
	if h.isLate(m.At, s.recapAt) || !h.endTurn(s, m.At, knownOr(m.Outcome, outcome)) {
		return
	}
	s.Failure, s.Recap, s.recapAt = "", start(m.Text), h.began(m.At)
	h.keepText(&s.Answer, answer)
	if m.Quiet && s.Outcome != protocol.OutcomeQuestion {
		h.changed(TurnAnsweredQuietly, s, nil)
		return
	}
	h.markUnseen(s)
	h.changed(TurnAnswered, s, nil)
}

// markUnseen passes over a session that waits for the person, who is going to look at it anyway.
func (h *Hub) markUnseen(s *Session) {
	if s.Need() > NeedsTerminal {
		s.Unseen = h.Now()
	}
}

// knownOr passes over an outcome that only a newer adapter knows.
func knownOr(outcome, otherwise protocol.Outcome) protocol.Outcome {
	if slices.Contains(protocol.Outcomes, outcome) {
		return outcome
	}
	return otherwise
}

// endTurn closes what the turn left open, and reports false if a newer turn has started since.
func (h *Hub) endTurn(s *Session, at int64, outcome protocol.Outcome) bool {
	h.closeTurnRequests(s, at)
	h.endWaitsAtTurnEnd(s, at, outcome)
	if h.isLate(at, s.startedAt) {
		return false
	}
	if !h.isLate(at, s.endedAt) {
		s.endedAt = h.began(at)
	}
	h.rest(s, outcome)
	return true
}

func (h *Hub) closeTurnRequests(s *Session, at int64) {
	h.handBackAll(s, protocol.ReasonClosed, func(r *Request) bool { return !r.Hold && !h.isLate(at, r.askedAt) })
}

func (h *Hub) rest(s *Session, outcome protocol.Outcome) {
	if s.Progress != nil {
		s.Progress = nil
		h.changed(SessionDescribed, s, nil)
	}
	s.Working, s.Outcome, s.Activity, s.stoppedAt, s.Active = false, outcome, "", 0, h.nextSerial()
}

// CanStop reports whether there is a turn to stop, and a way to its harness. A stop that cannot be delivered now is not
// kept for later, when another turn may run.
func (s *Session) CanStop() bool {
	return s.Working && !s.Stopping() && s.Can(protocol.CapStop) && !s.CutOff()
}

// Stop asks a session's harness to end its turn, which goes on until the harness says that it has. It reports false
// unless the session CanStop.
func (h *Hub) Stop(s *Session) bool {
	if !s.CanStop() {
		return false
	}
	s.Activity, s.stoppedAt, s.endedAt = stopping, h.began(0), h.began(0)
	for a := range s.adapters {
		a.peer.Send(protocol.TurnStop{ID: s.ID})
	}
	h.handBackAll(s, protocol.ReasonStopped, func(*Request) bool { return true })
	h.changed(TurnWorking, s, nil)
	return true
}

// Seen notes that the person has looked at a session's answer, on any screen.
func (h *Hub) Seen(s *Session) {
	if !s.Unseen.IsZero() {
		s.Unseen = time.Time{}
		h.changed(TurnSeen, s, nil)
	}
}
