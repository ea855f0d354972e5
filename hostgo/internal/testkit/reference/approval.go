package reference

import "agentdial/hostgo/internal/protocol/limits"

// Approval is one session's approvals under a finger and the pushers: which page is up, when Allow is offered, and
// which input counts. It has no layout, so it is told how many pages each request takes.
type Approval struct {
	Open, Pending bool // The card is up; the request has no answer yet.
	Page          int  // from 0
	// Read means that every page has been up, so Allow is offered.
	Read bool

	pages     int
	guardFrom Time
	locked    bool // It came up under a busy hand, so not even a page turns during the guard.
	inputAt   Time
	view      int
}

// Press is a finger or a pusher that has gone down.
type Press struct {
	view           int
	turns, decides bool
	allows         bool
}

// NewApproval returns a dial that has had no input for a while.
func NewApproval(now Time) *Approval {
	return &Approval{inputAt: now - Time(limits.Guard.Milliseconds())}
}

// Ask puts a new request in the place of any other, and opens it.
func (a *Approval) Ask(pages int, now Time) {
	a.Pending, a.Page, a.Read, a.pages = true, 0, false, pages
	a.Reopen(now)
}

// Reopen shows the card at the page where it was left.
func (a *Approval) Reopen(now Time) {
	a.Open, a.guardFrom, a.locked = true, now, now.since(a.inputAt) < limits.Guard
	a.arrive(now)
}

// arrive notes that a page has come up. Allow appears with the last, and gets a guard of its own.
func (a *Approval) arrive(now Time) {
	a.view++
	if a.Page == a.pages-1 && !a.Read {
		a.locked = a.locked && !a.armed(now)
		a.Read, a.guardFrom = true, now
	}
}

func (a *Approval) armed(now Time) bool { return now.since(a.guardFrom) >= limits.Guard }

// Begin starts a press. What it may do is settled now, and not when it ends.
func (a *Approval) Begin(now Time) Press {
	a.inputAt = now
	armed := a.Open && a.armed(now)
	return Press{view: a.view, turns: armed || a.Open && !a.locked, decides: armed, allows: armed && a.Read}
}

// Lift notes that a finger has left the panel.
func (a *Approval) Lift(now Time) { a.inputAt = now }

// Turn ends a press that turns the page forwards or back.
func (a *Approval) Turn(p Press, step int, now Time) {
	if page := a.Page + step; p.turns && p.view == a.view && page >= 0 && page < a.pages {
		a.Page = page
		a.arrive(now)
	}
}

// Decide ends a press on the place of "allow", "deny" or "close", and returns the decision that is sent, if any.
func (a *Approval) Decide(p Press, control string) string {
	if !p.decides || p.view != a.view || control == "allow" && !p.allows {
		return ""
	}
	a.Open, a.view = false, a.view+1
	if control == "close" {
		return ""
	}
	a.Pending = false
	return control
}
