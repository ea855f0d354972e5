package main

import (
	"fmt"
	"slices"
	"time"

	"agentdial/hostgo/internal/board"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/gallery"
)

// batchSteps is how many steps of a gesture go in one write, which a dial's window must hold.
const batchSteps = 8

// guardTries is how many more guards a tap waits for its control.
const guardTries = 6

// showSeconds is how long a sample's last step, such as a command in the terminal, may take a slow board.
const showSeconds = 30

// A hand plays the hub and the person for a [gallery.Sample]. After its first error it does nothing.
type hand struct {
	dial  *dial
	cards map[string]link.Card // by request id
	err   error
}

// show resets a dial and brings a sample up on it.
func (d *dial) show(sample gallery.Sample) error {
	h := &hand{dial: d, cards: map[string]link.Card{}}
	h.deliver(board.Diag("reset"))
	sample.Show(h)
	shown := h.scene()
	for i := 0; i < showSeconds && h.err == nil && !shown.Shows(sample.Shows); i++ {
		h.Advance(time.Second)
		shown = h.scene()
	}
	if h.err == nil && !shown.Shows(sample.Shows) {
		h.err = fmt.Errorf("the dial does not show %q, but %v", sample.Shows, shown)
	}
	if h.err != nil {
		return fmt.Errorf("%s: %w", sample.Name, h.err)
	}
	return nil
}

func (h *hand) deliver(payloads ...[]byte) {
	if h.err == nil {
		_, h.err = h.dial.Exchange(payloads...)
	}
	for h.err == nil && len(h.dial.Pulls) > 0 {
		get := h.dial.Pulls[0]
		h.dial.Pulls = h.dial.Pulls[1:]
		if part, ok := h.cards[get.RequestID].Part(get); ok {
			_, h.err = h.dial.Exchange(protocol.Encode(part))
		}
	}
}

func (h *hand) scene() (shown scene.Scene) {
	if h.err == nil {
		h.err = h.dial.Ask("scene", "scene", &shown)
	}
	return shown
}

func (h *hand) Send(messages ...protocol.Message) {
	for _, message := range messages {
		h.deliver(protocol.Encode(message))
	}
}

func (h *hand) Ask(question protocol.Question) {
	card := link.NewCard(question)
	h.cards[question.RequestID] = card
	h.Send(card.Header(question))
	h.deliver() // A dial may pull the card only at its next tick.
	h.scene()   // The guard runs from when the card is drawn.
}

func (h *hand) Advance(by time.Duration) {
	if h.err == nil {
		h.err = h.dial.Pass(by)
	}
	h.deliver()
}

// Play sends steps with no time between them together, so that a stall cannot part the two pushers of a chord.
func (h *hand) Play(gestures ...gesture.Gesture) {
	var batch [][]byte
	for _, step := range slices.Concat(gestures...) {
		if step.After > 0 || len(batch) == batchSteps {
			h.deliver(batch...)
			h.Advance(step.After)
			batch = nil
		}
		batch = append(batch, step.Diagnostic())
	}
	h.deliver(batch...)
}

func (h *hand) Tap(label string) {
	shown := h.scene()
	control, ok := shown.Control(label)
	// A board's guard also lasts for as long as the card took to draw.
	for i := 0; i < guardTries && !ok && h.err == nil; i++ {
		h.Advance(limits.Guard)
		shown = h.scene()
		control, ok = shown.Control(label)
	}
	if h.err == nil && !ok {
		h.err = fmt.Errorf("no control %q in %v", label, shown)
	}
	h.Play(gesture.Tap(control.Center()))
}
