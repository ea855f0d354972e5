package checker

import (
	"fmt"
	"slices"

	"github.com/google/go-cmp/cmp"

	"agentdial/hostgo/internal/testkit/reference"
)

// Explored is the size of an exploration.
type Explored struct {
	States, Steps int
}

// Explore tries every scenario action in every state that so many sessions, at most three, can reach. States that
// differ only in what their sessions and requests are called count as one. The search is breadth first, so no fewer
// steps show a [*Difference] that it returns.
func (c *Checker) Explore(sessions int) (Explored, error) {
	if sessions < 1 || sessions > len(slotIDs) {
		return Explored{}, fmt.Errorf("cannot explore %d sessions: give 1 to %d", sessions, len(slotIDs))
	}
	if err := c.reset(0); err != nil {
		return Explored{}, err
	}
	s := newSearch(c, everyAction(slotIDs[:sessions]))
	for state := 0; state < len(s.states); state++ {
		if err := s.expand(state); err != nil {
			return Explored{}, err
		}
	}
	return Explored{States: len(s.states), Steps: len(s.states) * len(s.actions)}, nil
}

var slotIDs = []string{"a", "b", "c"}

type search struct {
	*Checker
	core    Core // nil if the dial has only its link
	actions []reference.Action
	steps   []Step
	states  []origin // the first is the reset
	seen    map[shape]bool

	trial     reference.Dial
	want, got []reference.Outline // after each action
}

// origin says how a state was first reached. Keeping this, and no snapshot, lets millions of states fit in memory.
type origin struct {
	parent, action int
}

func newSearch(c *Checker, actions []reference.Action) *search {
	s := &search{Checker: c, actions: actions, states: []origin{{}}}
	s.seen = map[shape]bool{shapeOf(reference.New(0).Perform(reference.Action{})): true}
	s.want, s.got = make([]reference.Outline, len(actions)), make([]reference.Outline, len(actions))
	for _, action := range actions {
		s.steps = append(s.steps, Act(action))
	}
	if dial, ok := c.dial.(Opener); ok {
		s.core = dial.Core(actions)
	}
	return s
}

// path returns the actions that lead to a state.
func (s *search) path(state int) []int {
	var actions []int
	for ; state != 0; state = s.states[state].parent {
		actions = append(actions, s.states[state].action)
	}
	slices.Reverse(actions)
	return actions
}

func (s *search) trace(path []int) Trace {
	var trace Trace
	for _, action := range path {
		trace.Steps = append(trace.Steps, s.steps[action])
	}
	return trace
}

func (s *search) expand(state int) error {
	compare, path := s.compareOverLink, s.path(state)
	if s.core != nil {
		compare = s.compareCore
	}
	if err := compare(path); err != nil {
		return err
	}
	for action, outline := range s.want {
		if key := shapeOf(outline); !s.seen[key] {
			s.seen[key] = true
			s.states = append(s.states, origin{state, action})
		}
	}
	return nil
}

// predict notes what the reference makes of each action in its present state.
func (s *search) predict() {
	for i, action := range s.actions {
		s.trial.CopyFrom(s.model)
		s.want[i] = s.trial.Perform(action)
	}
}

func (s *search) compareOverLink(path []int) error {
	for action := range s.actions {
		if err := s.Replay(s.trace(append(path, action))); err != nil {
			return err
		}
	}
	err := s.Replay(s.trace(path))
	s.predict()
	return err
}

// compareCore takes only the path's last step over the link, where the replies, the digest and the scene are made.
func (s *search) compareCore(path []int) error {
	s.core.Reset()
	s.model = reference.New(0)
	for i, action := range path {
		if i < len(path)-1 {
			s.core.Perform(action)
			s.model.Perform(s.actions[action])
		} else if _, err := s.step(s.steps[action]); err != nil {
			return locate(err, s.trace(path))
		}
	}
	s.predict()
	s.core.Try(s.got)
	for action := range s.actions {
		if s.want[action] != s.got[action] {
			return &Difference{Trace: s.trace(append(path, action)), Diff: cmp.Diff(s.want[action], s.got[action])}
		}
	}
	return nil
}

// shape identifies a state without its ids and without the effects of the last step.
type shape struct {
	screen   byte // Their names all start differently.
	dial     uint8
	sessions [reference.OutlineSessions]uint16
}

func shapeOf(o reference.Outline) shape {
	key := shape{screen: o.Screen[0], dial: o.Voice<<2 | bit(o.Connected)<<1 | bit(o.Awake)}
	for i, s := range o.Sessions {
		flags := s.Row<<4 | bit(s.Working)<<3 | bit(s.Asking)<<2 | bit(s.Focused)<<1 | bit(s.Targeted)
		key.sessions[i] = uint16(s.Caps)<<8 | uint16(flags)
	}
	return key
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

var (
	personActions = []string{
		"left", "right", "enter", "back", "tap", "answer", "confirm_yes", "confirm_no",
		"swipe_down_top", "swipe_up_bottom", "open_settings", "next",
	}
	otherActions   = []string{"welcome", "silence_15s", "voice_error", "idle_5m", "advance_60s"}
	sessionActions = []reference.Action{
		{Type: "agent"}, {Type: "agent", Stop: true}, {Type: "agent", Prompt: true},
		{Type: "agent", Stop: true, Prompt: true}, {Type: "gone"},
		{Type: "turn_started"}, {Type: "turn_done"}, {Type: "turn_error"},
		{Type: "summary"}, {Type: "summary", Quiet: true},
		{Type: "question"}, {Type: "question_close"}, {Type: "transcript"}, {Type: "open_row"},
	}
)

func everyAction(ids []string) []reference.Action {
	var actions []reference.Action
	for _, name := range slices.Concat(personActions, otherActions) {
		actions = append(actions, reference.Action{Type: name})
	}
	for _, id := range ids {
		for _, action := range sessionActions {
			action.ID = id
			actions = append(actions, action)
		}
	}
	return actions
}
