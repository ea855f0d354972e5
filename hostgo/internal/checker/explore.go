package checker

import (
	"fmt"
	"slices"

	"agentdial/hostgo/internal/reference"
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
	s := search{Checker: c, actions: everyAction(slotIDs[:sessions]), states: []origin{{}}}
	s.seen = map[string]bool{shape(c.model.Dump()): true}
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
	actions []Step
	states  []origin // the first is the reset
	seen    map[string]bool
}

// origin says how a state was first reached. Keeping this, and no snapshot, lets millions of states fit in memory.
type origin struct {
	parent, action int
}

func (s *search) path(state int) []Step {
	var steps []Step
	for ; state != 0; state = s.states[state].parent {
		steps = append(steps, s.actions[s.states[state].action])
	}
	slices.Reverse(steps)
	return steps
}

func (s *search) expand(state int) error {
	path := s.path(state)
	rewinder, rewinds := s.dial.(Rewinder)
	var marked *reference.Dial
	for action, step := range s.actions {
		if marked != nil {
			rewinder.Rewind()
			s.model = marked.Clone()
		} else if err := s.Replay(Trace{Steps: path}); err != nil {
			return err
		} else if rewinds {
			rewinder.Mark()
			marked = s.model.Clone()
		}
		after, err := s.step(step)
		if err != nil {
			return locate(err, Trace{Steps: append(path, step)})
		}
		if key := shape(after.Dump); !s.seen[key] {
			s.seen[key] = true
			s.states = append(s.states, origin{state, action})
		}
	}
	return nil
}

// shape identifies a state without its ids and without the effects of the last step.
func shape(d reference.Dump) string {
	key := append([]byte(d.Screen), d.Voice...)
	key = append(key, bit(d.Connected), bit(d.Awake))
	for _, s := range d.Sessions {
		key = append(key, byte(s.Caps), bit(s.Working), bit(s.Asking), byte(slices.Index(d.Rows, s.ID)),
			bit(s.ID == d.Focus), bit(s.ID == d.VoiceTarget))
	}
	return string(key)
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

var (
	personActions = []string{
		"left", "right", "enter", "back", "tap", "answer", "confirm_yes", "confirm_no",
		"swipe_down_top", "swipe_up_bottom", "open_settings",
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

func everyAction(ids []string) []Step {
	var steps []Step
	for _, name := range slices.Concat(personActions, otherActions) {
		steps = append(steps, Act(reference.Action{Type: name}))
	}
	for _, id := range ids {
		for _, action := range sessionActions {
			action.ID = id
			steps = append(steps, Act(action))
		}
	}
	return steps
}
