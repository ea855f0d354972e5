package hub

import (
	"slices"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// A View shows the hub to a person. It reads sessions and requests, and changes them only through the hub's methods.
type View interface {
	// Show is called after each change, and must not block.
	Show(Change)
	// Tick runs the view's timers, which it plans with TickBy and Due.
	Tick()
	// Screens counts those that a person could answer on now, and those that are plugged in but yet to be heard from.
	// The view calls ScreensChanged when the first number changes.
	Screens() (attached, expected int)
}

// Change says what has just happened.
type Change struct {
	Kind    ChangeKind
	Session *Session // nil for AnswerWasLate
	Request *Request // for RequestOpened, RequestClosed and WaitStarted
}

// ChangeKind is one of the constants below.
type ChangeKind int

// The kinds of change.
const (
	SessionDescribed ChangeKind = iota // It is new, or has said hello again.
	SessionEnded                       // Its requests, which it still lists, end with it.
	TurnWorking                        // A turn has started, or has a new activity line.
	TurnRestarted                      // A turn has started before the last one ended.
	TurnEnded                          // It ended with nothing to say.
	TurnFailed
	TurnAnswered
	TurnAnsweredQuietly
	TurnSeen // The person has looked at its answer.
	RequestOpened
	RequestClosed // If it went back to the terminal, it is among the Waits already.
	WaitStarted   // A request waits at the terminal, and was never open.
	WaitEnded
	AnswerWasLate // The harness had settled a request before the person's answer reached it.
)

// AddView is called before the first session arrives.
func (h *Hub) AddView(view View) { h.views = append(h.views, view) }

// changed saves a session that is being kept for the next hub, and tells the views.
func (h *Hub) changed(kind ChangeKind, s *Session, r *Request) {
	if s != nil && s.saved != nil && kind != SessionEnded {
		h.save(s)
	}
	for _, view := range h.views {
		view.Show(Change{kind, s, r})
	}
}

func (h *Hub) screens() (attached, expected int) {
	for _, view := range h.views {
		a, e := view.Screens()
		attached, expected = attached+a, expected+e
	}
	return attached, expected
}

// ScreensChanged gives the requests that need a screen a while for one to return, if the last has left.
func (h *Hub) ScreensChanged() {
	h.noteLeaving()
	var deadline time.Time
	if attached, _ := h.screens(); attached == 0 {
		deadline = h.Now().Add(limits.DialReturn)
	}
	for _, r := range h.requests {
		if r.Wait != nil {
			r.screenDeadline = deadline
			h.TickBy(deadline)
		}
	}
}

// Session returns the session with this id, or nil.
func (h *Hub) Session(id string) *Session { return h.sessions[id] }

// Request returns the open request with this ID, or nil.
func (h *Hub) Request(id string) *Request { return h.requests[id] }

// Can reports whether the session has declared a capability.
func (s *Session) Can(capability string) bool { return slices.Contains(s.Caps, capability) }

// TakesPrompts reports whether SendPrompt would reach the session's harness.
func (s *Session) TakesPrompts() bool { return s.Can(protocol.CapPrompt) && len(s.adapters) > 0 }

// SendPrompt gives a session that TakesPrompts the text of its next turn.
func (s *Session) SendPrompt(text string) {
	for a := range s.adapters {
		a.peer.Send(protocol.TurnSend{ID: s.ID, Text: text})
	}
}
