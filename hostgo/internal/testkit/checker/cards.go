package checker

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	wire "agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/reference"
)

// Cards compares the round dial, which must be a [Clock], with [reference.Approval] over so many seeded moves: taps
// where Allow, Deny and the cross are or would be, page turns, waits to either side of the guard, and new requests,
// also under a finger that is down. It returns how often each decision was sent.
func (c *Checker) Cards(seed uint64, moves int) (map[string]int, error) {
	r := &reader{Checker: c, Rand: rand.New(rand.NewPCG(seed, 0)), places: map[string]scene.Rect{}, decided: map[string]int{}}
	r.start()
	for _, q := range sampleApprovals() {
		r.samples = append(r.samples, r.survey(q))
	}
	r.start()
	for move := 0; move < moves && r.err == nil; move++ {
		if move%100 == 99 {
			r.start() // This keeps a failure's trace short.
		}
		r.move()
	}
	return r.decided, r.err
}

func sampleApprovals() []protocol.Question {
	lines := func(prefix string, count int) (text string) {
		for i := range count {
			text += fmt.Sprintf("%sline%02d\n", prefix, i)
		}
		return strings.TrimSuffix(text, "\n")
	}
	run := protocol.Approval("Run")
	return []protocol.Question{
		{Questions: run, Detail: lines("", 1)},
		{Questions: run, Detail: lines("", 14)},
		{Questions: run, Detail: "a.go", Diff: lines("+", 30)},
	}
}

// sample is a request, and the first numbered line on each of its pages.
type sample struct {
	card  wire.Card
	marks []string
}

// reader plays the hub and a person. After its first error it does nothing.
type reader struct {
	*Checker
	*rand.Rand
	err   error
	trace Trace

	samples []sample
	places  map[string]scene.Rect // of the controls, by label
	asked   int
	current sample
	want    *reference.Approval
	sent    string // the decision in the current move
	decided map[string]int
}

func (r *reader) time() reference.Time { return reference.Time(r.now) }

func (r *reader) send(payload []byte) (seen observation) {
	if r.err == nil {
		r.trace.Steps = append(r.trace.Steps, Step{JSON: string(payload)})
		seen, r.err = r.link.exchange(string(payload))
	}
	for _, m := range seen.Reply.Messages {
		r.sent += m.Decision
	}
	return seen
}

func (r *reader) wait(ms uint32) {
	r.trace.Steps = append(r.trace.Steps, Step{Wait: ms})
	r.setClock(r.now + ms)
	r.send(protocol.Encode(wire.Ping{}))
}

func (r *reader) look() scene.Scene { return r.send([]byte(`{"t":"diag.scene"}`)).Scene }

func (r *reader) start() {
	if r.err == nil {
		r.trace, r.want = Trace{Start: r.now}, reference.NewApproval(r.time())
		r.err = r.reset(r.now)
	}
	r.send(protocol.Encode(wire.Welcome{Proto: limits.Proto, App: wire.Product}))
	r.send(protocol.Encode(wire.Agent{ID: "a", Name: "a"}))
}

func (r *reader) ask(card wire.Card) {
	r.asked++
	id := fmt.Sprint("r", r.asked)
	part, _ := card.Part(wire.CardGet{ID: "a", RequestID: id})
	r.send(protocol.Encode(card.Header(protocol.Question{ID: "a", RequestID: id})))
	r.send(protocol.Encode(part))
}

func (r *reader) play(steps gesture.Gesture) {
	for _, step := range steps {
		r.send(step.Diagnostic())
	}
}

var numberedLine = regexp.MustCompile(`line\d\d`)

func markOf(shown scene.Scene) string {
	return numberedLine.FindString(strings.Join(shown.Texts(), " "))
}

// survey reads a request slowly, to learn its pages and where the controls are.
func (r *reader) survey(q protocol.Question) sample {
	s := sample{card: wire.NewCard(q)}
	r.ask(s.card)
	for more := true; more && r.err == nil; r.play(gesture.Right()) {
		r.wait(ms(limits.Guard))
		shown := r.look()
		for _, control := range shown.Controls() {
			r.places[control.Tap] = control.Rect
		}
		s.marks, more = append(s.marks, markOf(shown)), slices.Contains(shown.Labels(), "More")
	}
	return s
}

func (r *reader) askAny() {
	r.current = r.samples[r.IntN(len(r.samples))]
	r.ask(r.current.card)
	r.want.Ask(len(r.current.marks), r.time())
}

func (r *reader) pause() {
	guard := ms(limits.Guard)
	r.wait([]uint32{0, 0, 1, guard / 2, guard - 1, guard, guard}[r.IntN(7)])
}

// press makes a gesture, and lets time pass or another request come before its last step.
func (r *reader) press(steps gesture.Gesture) reference.Press {
	press := r.want.Begin(r.time())
	r.play(steps[:len(steps)-1])
	if r.IntN(3) == 0 {
		r.pause()
	}
	if r.IntN(12) == 0 {
		r.askAny()
	}
	if r.play(steps[len(steps)-1:]); steps[0].Part == gesture.Finger {
		r.want.Lift(r.time())
	}
	return press
}

func (r *reader) move() {
	decision := ""
	r.sent = ""
	r.pause()
	switch roll := r.IntN(12); {
	case !r.want.Pending || roll == 0:
		r.askAny()
	case !r.want.Open:
		r.wait(ms(limits.Guard))
		review, _ := r.look().Control("Review")
		r.want.Begin(r.time())
		r.play(gesture.Tap(review.Center()))
		r.want.Reopen(r.time())
	case roll <= 4:
		onward := []gesture.Gesture{gesture.Right(), gesture.Swipe(-100, 0)}[roll%2]
		r.want.Turn(r.press(onward), 1, r.time())
	case roll == 5:
		r.want.Turn(r.press(gesture.Left()), -1, r.time())
	default:
		label := []string{"Deny", "Close", "Allow", "Allow", "Allow", "Allow"}[roll-6]
		decision = r.want.Decide(r.press(gesture.Tap(r.places[label].Center())), strings.ToLower(label))
	}
	r.compare(decision)
}

func (r *reader) compare(decision string) {
	type state struct {
		Decision, Page string
		Open, Allow    bool
	}
	shown := r.look()
	want, got := state{Decision: decision, Open: r.want.Open}, state{Decision: r.sent, Open: shown.Screen == "question"}
	if want.Open && got.Open {
		want.Page, want.Allow = r.current.marks[r.want.Page], r.want.Read
		got.Page, got.Allow = markOf(shown), slices.Contains(shown.Texts(), "Allow")
	}
	if r.decided[decision]++; r.err == nil && want != got {
		r.err = &Difference{Trace: r.trace, Diff: cmp.Diff(want, got)}
	}
}
