package dialview

import (
	"cmp"
	"reflect"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol/link"
)

// tile is a session, with its text as a dial has it.
type tile struct {
	*hub.Session
	agent           link.Agent
	wholeName       string // what agent.Name was cut from
	activity, recap string
	place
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
	delete(v.tiles, s.ID)
	delete(v.names, s.agent.Name)
}

func (v *View) state(s *tile) link.AgentState {
	state := link.AgentState{ID: s.ID, Working: s.Working, Text: s.activity, Recap: s.recap, Asking: len(s.Requests) > 0, Outcome: s.Outcome}
	if s.Working {
		state.Elapsed = v.hub.Now().Sub(s.Since).Milliseconds()
	}
	return state
}

// waiting names the oldest request that waits at the terminal, if any does.
func (s *tile) waiting() string {
	if len(s.Waits) == 0 {
		return ""
	}
	return cmp.Or(glance(link.Preview, s.Waits[0].Line()), "A request")
}
