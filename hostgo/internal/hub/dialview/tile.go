package dialview

import (
	"cmp"
	"reflect"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
)

// tile is a session, with its text as a dial has it.
type tile struct {
	*hub.Session
	agent           link.Agent
	wholeName       string // what agent.Name was cut from
	activity, recap string
	place

	// What it adds to the overview.
	countedIn *int
	quotas    []protocol.Quota
	hasSample bool
}

func (v *View) describe(session *hub.Session) {
	s := v.tiles[session.ID]
	if s == nil {
		s = &tile{Session: session}
		s.succeeds, v.newest = s.Order <= v.newest, max(v.newest, s.Order)
		v.tiles[s.ID] = s
	}
	before := s.agent
	if s.wholeName != s.Name { // Two names that differ may be cut to the same one.
		delete(v.names, s.agent.Name)
		s.wholeName, s.agent.Name = s.Name, v.names.Claim(s.Name, link.Name)
	}
	s.agent.ID, s.agent.Harness, s.agent.Caps = s.ID, link.Harness.Cut(s.Harness), s.Caps
	s.agent = s.agent.WithDetails(s.Details)
	v.noteDetails(s)
	if s.shown && !reflect.DeepEqual(s.agent, before) {
		v.broadcast(s.agent)
	}
	v.publish(s)
}

func (v *View) remove(s *tile) {
	v.unlist(s)
	for _, r := range s.Requests {
		delete(v.cards, r)
	}
	if v.recount(s); s.hasSample {
		v.overview.samples--
	}
	delete(v.tiles, s.ID)
	delete(v.names, s.agent.Name)
}

func (v *View) state(s *tile) link.AgentState {
	state := link.AgentState{ID: s.ID, Recap: s.recap, Asking: s.Need() <= hub.NeedsTerminal, Outcome: s.Outcome}
	if s.Stopping() {
		state.Outcome = link.OutcomeStopping
	} else if s.Working {
		state.Working, state.Text, state.Elapsed = true, s.activity, v.hub.Now().Sub(s.Since).Milliseconds()
	}
	return state
}

// blocker returns the message that tells a dial what a session waits for, or nil. A request that can be answered there
// comes before one at the terminal.
func (v *View) blocker(s *tile, quiet bool) protocol.Message {
	switch s.Need() {
	case hub.NeedsDecision:
		return v.header(s)
	case hub.NeedsTerminal:
		age := v.hub.Now().Sub(s.Waits[0].Opened).Milliseconds()
		return link.Waiting{ID: s.ID, Text: s.waiting(), Age: age, More: len(s.Waits) - 1, Quiet: quiet}
	}
	return nil
}

// waiting names the oldest request that waits at the terminal, if any does.
func (s *tile) waiting() string {
	if len(s.Waits) == 0 {
		return ""
	}
	return cmp.Or(glance(link.Preview, s.Waits[0].Line()), "A request")
}

// Recap returns the line that a session's tile has for its last answer, so that a desk says the same.
func (v *View) Recap(id string) string {
	if s := v.tiles[id]; s != nil {
		return s.recap
	}
	return ""
}
