//go:build cgo

// Package devicetest drives the linked firmware from a test, on a clock that only the test moves.
package devicetest

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/protocol/link/prose"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sim/scene"
)

// Message is a JSON frame that the firmware sent.
type Message map[string]any

// Dial is the firmware with a clock and the least that a hub must do. Each method leaves the scene up to date.
type Dial struct {
	*machine.Device
	Now   uint32
	Board scene.Board

	t       testing.TB
	decoder frame.Decoder
	sent    []Message
	cards   map[string]link.Card   // by request id
	answers map[string]link.Sheets // by session id
}

// New starts the firmware, not yet welcomed.
func New(t testing.TB, options machine.Options) *Dial {
	d := &Dial{Device: machine.New(options, 0), Board: options.Board, t: t, cards: map[string]link.Card{}, answers: map[string]link.Sheets{}}
	d.settle()
	return d
}

// Connected starts the Stopwatch's firmware and welcomes it.
func Connected(t testing.TB) *Dial { return ConnectedAs(t, scene.Stopwatch) }

// ConnectedAs starts a board's firmware and welcomes it.
func ConnectedAs(t testing.TB, board scene.Board) *Dial {
	d := New(t, machine.Options{Board: board})
	d.Send(link.Welcome{Proto: limits.Proto, App: link.Product})
	return d
}

// Send delivers messages from the hub.
func (d *Dial) Send(messages ...protocol.Message) {
	d.t.Helper()
	for _, message := range messages {
		d.SendJSON(string(protocol.Encode(message)))
	}
}

// SendJSON delivers one JSON frame as it is written.
func (d *Dial) SendJSON(text string) {
	d.t.Helper()
	encoded, err := frame.Encode(frame.JSON, []byte(text))
	require.NoError(d.t, err)
	d.Receive(encoded, d.Now)
	d.settle()
}

// Ask opens a request, which needs its ID and RequestID, and serves its card whenever the firmware pulls it.
func (d *Dial) Ask(question protocol.Question) {
	d.t.Helper()
	d.Offer(question, link.NewCard(question))
}

// Offer is Ask with a card of the test's own making.
func (d *Dial) Offer(question protocol.Question, card link.Card) {
	d.t.Helper()
	d.cards[question.RequestID] = card
	d.Send(card.Header(question))
}

// Serve gives a session a whole answer, which is sent whenever the firmware pulls it.
func (d *Dial) Serve(id, markdown string) { d.answers[id] = link.NewSheets(prose.Blocks(markdown)) }

// Advance moves the clock, and ticks whenever the firmware asked to be. The hub is silent meanwhile.
func (d *Dial) Advance(by time.Duration) {
	d.t.Helper()
	for left := uint32(by.Milliseconds()); left > 0; {
		step := min(left, max(d.settle(), 1))
		d.Now, left = d.Now+step, left-step
	}
	d.settle()
}

// Play makes gestures, one after another.
func (d *Dial) Play(gestures ...gesture.Gesture) {
	d.t.Helper()
	for _, steps := range gestures {
		for _, step := range steps {
			d.Advance(step.After)
			d.Move(step, d.Now)
		}
		d.settle()
	}
}

// Tap taps the enabled control with this label, and fails the test if there is none. A card's controls are enabled
// only after Advance(limits.Guard).
func (d *Dial) Tap(label string) {
	d.t.Helper()
	d.passGuard()
	control, ok := d.Scene().Control(label)
	require.True(d.t, ok, "no control %q in %v", label, d.Scene())
	d.Play(gesture.Tap(control.Center()))
}

// passGuard waits until the screen after a card has its controls.
func (d *Dial) passGuard() {
	if shown := d.Scene(); shown.Screen != "question" && len(shown.Controls()) == 0 {
		d.Advance(limits.Guard)
	}
}

// Take returns the messages with this "t" that were sent since it was last taken.
func (d *Dial) Take(t string) []Message {
	var taken, rest []Message
	for _, message := range d.sent {
		if message["t"] == t {
			taken = append(taken, message)
		} else {
			rest = append(rest, message)
		}
	}
	d.sent = rest
	return taken
}

// settle ticks, collects what was sent and serves cards. It returns the milliseconds until the next tick is due.
func (d *Dial) settle() uint32 {
	d.t.Helper()
	due := d.Tick(d.Now)
	for _, sent := range d.decoder.Feed(d.Drain(nil)) {
		if sent.Type != frame.JSON {
			continue
		}
		var message Message
		require.NoError(d.t, json.Unmarshal(sent.Payload, &message))
		d.sent = append(d.sent, message)
		d.requireInContract(sent.Payload, message)

		var read link.TextGet
		if message["t"] == read.Type() && json.Unmarshal(sent.Payload, &read) == nil && d.answers[read.ID] != nil {
			d.Send(d.answers[read.ID].Part(read))
			due = d.Tick(d.Now)
		}
		var get link.CardGet
		if message["t"] == get.Type() && json.Unmarshal(sent.Payload, &get) == nil {
			if part, ok := d.cards[get.RequestID].Part(get); ok {
				d.Send(part)
				due = d.Tick(d.Now)
			}
		}
	}
	return due
}

// requireInContract fails the test if the firmware sent a message or a field that a hub does not know, or left out a
// field that is not optional.
func (d *Dial) requireInContract(payload []byte, sent Message) {
	d.t.Helper()
	if strings.HasPrefix(sent["t"].(string), "diag.") {
		return
	}
	typed, err := link.FromDial.Decode(payload)
	require.NoError(d.t, err)
	var known Message
	require.NoError(d.t, json.Unmarshal(protocol.Encode(typed), &known))
	for key, value := range sent {
		// A hub's own encoding leaves out an optional field that is empty.
		if _, ok := known[key]; !ok && assert.ObjectsAreEqual(value, []any{}) {
			known[key] = value
		}
	}
	require.Equal(d.t, known, sent)
}
