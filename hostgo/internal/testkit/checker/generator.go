package checker

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/testkit/reference"
)

// generator makes up one episode. It looks at the dial's state, so that most steps do something and some just miss.
type generator struct {
	*rand.Rand
	timed    bool
	ids      []string
	dial     reference.Dump
	requests int
}

// move is a kind of thing to do, and how often.
type move struct {
	weight int
	steps  func(*generator) []Step
}

var (
	untimedMoves = []move{{12, (*generator).person}, {10, (*generator).sessionAct}, {1, (*generator).otherAct}}
	timedMoves   = append([]move{
		{12, (*generator).person}, {22, (*generator).sessionMessage}, {5, (*generator).linkMessage},
		{1, (*generator).roster}, {3, (*generator).pusher}, {3, (*generator).chord}, {6, (*generator).pause},
		{1, (*generator).linger},
	}, untimedMoves...)
)

func newGenerator(seed, episode uint64, timed bool) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, episode)), timed: timed, dial: reference.New(0).Dump()}
	// The odd ids are there to be escaped, to be as long as can be, and to start like another.
	ids := append(slices.Clone(slotIDs), `cli:"quoted\"`, strings.Repeat("x", limits.IDBytes), "a ")
	for len(ids) <= limits.Sessions {
		ids = append(ids, fmt.Sprintf("pi:%d", len(ids)))
	}
	g.ids = ids[:oneOf(g, 1, 2, 2, 3, 3, 4, 6, limits.Sessions, limits.Sessions+1)]
	return g
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// start returns a clock reading shortly before it wraps, as an unsigned or as a signed number.
func (g *generator) start() uint32 {
	return oneOf[uint32](g, 0, 0, 1<<31) - g.Uint32N(ms(limits.Recording))
}

func (g *generator) next() []Step {
	if !g.dial.Connected && g.oneIn(3) {
		steps := []Step{Act(reference.Action{Type: "welcome"})}
		if g.timed {
			steps = append([]Step{g.welcome()}, g.roster()...)
		}
		return steps
	}
	moves := untimedMoves
	if g.timed {
		moves = timedMoves
	}
	total := 0
	for _, m := range moves {
		total += m.weight
	}
	roll := g.IntN(total)
	for roll >= moves[0].weight {
		roll, moves = roll-moves[0].weight, moves[1:]
	}
	return moves[0].steps(g)
}

// id returns a session's id, often the focused one's.
func (g *generator) id() string {
	if g.dial.Focus != "" && g.oneIn(3) {
		return g.dial.Focus
	}
	return oneOf(g, g.ids...)
}

func (g *generator) person() []Step {
	if g.timed && g.dial.Voice == "routing" && g.oneIn(3) {
		words := g.hub("voice.transcript", object{"id": g.id(), "text": g.text(), "preview": true})
		return []Step{words, g.around(limits.Guard, limits.Transcript, limits.TranscriptMost), message("diag.state", nil)}
	}
	if g.dial.Screen == reference.Inbox && len(g.dial.Rows) > 0 && g.oneIn(2) {
		return []Step{Act(reference.Action{Type: "open_row", ID: oneOf(g, g.dial.Rows...)})}
	}
	name := oneOf(g, personActions...)
	if g.oneIn(4) {
		name = oneOf(g, "back", "enter", "answer")
	}
	return []Step{Act(reference.Action{Type: name})}
}

func (g *generator) sessionAct() []Step {
	action := oneOf(g, sessionActions...)
	action.ID = g.id()
	return []Step{Act(action)}
}

func (g *generator) otherAct() []Step {
	return []Step{Act(reference.Action{Type: oneOf(g, otherActions...)})}
}

func ms(d time.Duration) uint32 { return uint32(d.Milliseconds()) }

// around returns a wait of one of these limits, or of a millisecond more or less.
func (g *generator) around(limits ...time.Duration) Step {
	return Step{Wait: ms(oneOf(g, limits...)) + g.Uint32N(3) - 1}
}

func (g *generator) pause() []Step {
	switch {
	case g.oneIn(40):
		return []Step{g.around(limits.HubSilence, limits.HubSilence, limits.Sleep, limits.Recording)}
	case g.oneIn(10):
		// Looking at the state is not hearing from the hub.
		return []Step{g.around(limits.HubSilence/2, limits.Toast), message("diag.state", nil)}
	case g.oneIn(2):
		return []Step{g.around(limits.ChordJoin, limits.Guard, limits.ChordBack)}
	default:
		return []Step{{Wait: g.Uint32N(3000)}}
	}
}

// linger lets a long limit run out, with pings to keep the hub. It looks just before the limit and just at it.
func (g *generator) linger() []Step {
	if g.dial.Voice == "off" && !g.oneIn(4) {
		return nil
	}
	limit := map[string]time.Duration{"off": limits.Sleep, "recording": limits.Recording, "routing": limits.Routing}[g.dial.Voice]
	ping := message("ping", nil)
	var steps []Step
	for left := ms(limit) - 1; left > 0; {
		wait := min(left, ms(limits.HubSilence)-1)
		steps, left = append(steps, Step{Wait: wait}, ping), left-wait
	}
	return append(steps, Step{Wait: 1}, oneOf(g, ping, message("diag.state", nil)))
}

func button(name string, down bool) Step {
	return message("diag.button", object{"button": name, "down": down})
}

// pusher is a click, a hold, or a single change that leaves a pusher down while other things happen.
func (g *generator) pusher() []Step {
	name := oneOf(g, "a", "b")
	if g.oneIn(3) {
		return []Step{button(name, g.oneIn(2))}
	}
	return []Step{button(name, true), g.around(time.Millisecond, limits.ChordJoin, limits.Click), button(name, false)}
}

func (g *generator) chord() []Step {
	first, second := "a", "b"
	if g.oneIn(2) {
		first, second = second, first
	}
	steps := []Step{
		button(first, true), g.around(time.Millisecond, limits.ChordJoin),
		button(second, true), g.around(time.Millisecond, limits.ChordEnter, limits.ChordBack),
	}
	if g.oneIn(3) {
		steps = append(steps, g.sessionMessage()...)
	}
	if g.oneIn(2) {
		first, second = second, first
	}
	return append(steps, button(first, false), g.around(time.Millisecond, limits.Click), button(second, false))
}
