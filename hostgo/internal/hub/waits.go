package hub

import (
	"slices"
	"time"

	"agentdial/hostgo/internal/protocol"
)

const (
	// mostWaits bounds a session's Waits. Harnesses show one dialog at a time, so the oldest are the likeliest to be over.
	mostWaits = 16
	// tunnelSkew is how far apart the end of a tunnel and the end of the connections through it may be noticed.
	tunnelSkew = 5 * time.Second
)

// Need is what a session needs of a person. A lower one is more urgent.
type Need int

// The needs.
const (
	NeedsDecision Need = iota // A request is open.
	NeedsTerminal             // A request waits at its terminal.
	NeedsRepair               // Its turn failed, and nobody has looked.
	NeedsReply                // Its answer ends on a question, and nobody has looked.
	NeedsReading              // It has finished, and nobody has looked.
	NeedsNothing
)

// Need returns the most urgent thing that the session needs.
func (s *Session) Need() Need {
	switch {
	case len(s.Requests) > 0:
		return NeedsDecision
	case len(s.Waits) > 0:
		return NeedsTerminal
	case s.Unseen.IsZero():
		return NeedsNothing
	case s.Outcome == protocol.OutcomeFailed:
		return NeedsRepair
	case s.Outcome == protocol.OutcomeQuestion:
		return NeedsReply
	}
	return NeedsReading
}

// State returns asking if the harness is blocked on a person, wherever it waits, and otherwise working or idle.
func (s *Session) State() string {
	switch {
	case s.Need() <= NeedsTerminal:
		return "asking"
	case s.Working:
		return "working"
	}
	return "idle"
}

// goesToTerminal reports whether a request that is handed back for this reason still blocks its harness.
func (r *Request) goesToTerminal(why protocol.Reason) bool {
	switch why {
	case protocol.ReasonTerminal, protocol.ReasonTimeout, protocol.ReasonNoDial:
		return !r.NoTerminal
	case protocol.ReasonClosed:
		scope := r.Session.scope
		return !r.NoTerminal && !r.askerLeft.IsZero() && scope != nil && !scope.lost.IsZero() &&
			scope.lost.Sub(r.askerLeft).Abs() < tunnelSkew
	}
	return false
}

// addWait reports whether the wait is new. The caller tells the views.
func (h *Hub) addWait(r *Request) bool {
	s, wait := r.Session, *r
	if slices.ContainsFunc(s.Waits, r.sameRequest) {
		return false
	}
	wait.Question, wait.asker = r.WithoutText(), nil
	wait.waitsFrom = h.began(0)
	if r.AtTerminal {
		wait.waitsFrom = r.askedAt
	}
	s.Waits, s.Unseen = appendNewest(s.Waits, &wait, mostWaits), time.Time{}
	slices.SortFunc(s.Waits, OldestFirst)
	h.planProbe(s)
	return true
}

func (h *Hub) startWait(r *Request) {
	if h.addWait(r) {
		h.changed(WaitStarted, r.Session, r)
	}
}

// sameRequest goes by names alone, since the asker of a request that waits may have hung up and come back.
func (r *Request) sameRequest(other *Request) bool {
	return r.RequestID == other.RequestID || r.Tag != "" && r.Tag == other.Tag
}

func (h *Hub) endWaits(s *Session, match func(*Request) bool) {
	before := len(s.Waits)
	if s.Waits = slices.DeleteFunc(s.Waits, match); len(s.Waits) < before {
		h.changed(WaitEnded, s, nil)
	}
}

// endWaitsAtActivity takes new activity as the sign that the harness has moved on. A request with a tag may wait while
// other work goes on, so only a new turn tells anything about that.
func (h *Hub) endWaitsAtActivity(s *Session, m protocol.TurnStarted) {
	h.endWaits(s, func(wait *Request) bool { return (m.Fresh || wait.Tag == "") && !h.isLate(m.At, wait.waitsFrom) })
}

// endWaitsAtTurnEnd spares a tagged request with Hold, such as a subagent's, unless all the session's work has ended.
func (h *Hub) endWaitsAtTurnEnd(s *Session, at int64, outcome protocol.Outcome) {
	brokeOff := outcome == protocol.OutcomeStopped || outcome == protocol.OutcomeFailed
	h.endWaits(s, func(wait *Request) bool {
		return (brokeOff || !wait.Hold || wait.Tag == "") && !h.isLate(at, wait.askedAt)
	})
}
