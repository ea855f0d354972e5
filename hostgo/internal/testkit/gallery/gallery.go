// Package gallery lists sample screens, each as the frames and touches that bring it up. They work on any dial, linked
// or attached, and are the source of the pictures in the docs.
package gallery

import (
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/gesture"
)

// Dial is what a sample needs of a device.
type Dial interface {
	// Send delivers messages from the hub.
	Send(messages ...protocol.Message)
	// Ask opens a request and serves its card.
	Ask(question protocol.Question)
	// Advance lets time pass, which is never so long that the dial gives up on the hub.
	Advance(by time.Duration)
	// Play makes gestures.
	Play(gestures ...gesture.Gesture)
	// Tap taps the enabled control with this label.
	Tap(label string)
}

// A Step does something to a dial.
type Step func(Dial)

// Sample is one screen.
type Sample struct {
	Name  string // usable as a file's name
	Shows string // some of its text, by which to tell that it came up
	Steps []Step
}

// Show brings the screen up on a dial that has just been started or reset.
func (s Sample) Show(dial Dial) { all(s.Steps...)(dial) }

func all(steps ...Step) Step {
	return func(dial Dial) {
		for _, step := range steps {
			step(dial)
		}
	}
}

func send(messages ...protocol.Message) Step { return func(dial Dial) { dial.Send(messages...) } }

func play(gestures ...gesture.Gesture) Step { return func(dial Dial) { dial.Play(gestures...) } }

// settle waits out the guard on a card and the inbox's slide.
func settle(dial Dial) { dial.Advance(600 * time.Millisecond) }

func tap(label string) Step { return all(func(dial Dial) { dial.Tap(label) }, settle) }

func ask(id string, question protocol.Question) Step {
	question.ID, question.RequestID = id, "sample"
	return all(func(dial Dial) { dial.Ask(question) }, settle)
}
