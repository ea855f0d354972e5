// Package checker compares a dial with the Go reference. Both get the same frames, and after each one their state
// and their outgoing messages must agree.
//
// The dial is any byte stream that speaks the device link, be it a board's serial port or the firmware in this
// process. One that is also a [Clock] is checked against the timers as well, and one that is an [Opener] is explored
// faster.
package checker

import (
	"fmt"
	"io"
	"slices"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/reference"
)

// Clock is a dial whose time stands still until it is set.
type Clock interface {
	SetClock(now uint32)
}

// Opener is a dial whose reducer can be reached without its link.
type Opener interface {
	Core(actions []reference.Action) Core
}

// Core is a dial's reducer. It knows each action by its index in the list that it was made for.
type Core interface {
	Reset()
	Perform(action int)
	// Try fills in what each action makes of the current state, which stays as it is.
	Try(outlines []reference.Outline)
}

// Checker drives one dial and one reference in step.
type Checker struct {
	dial  io.ReadWriter
	link  *link
	model *reference.Dial
	now   uint32
}

// New returns a checker of the dial at the other end of a stream. The checker waits for as long as a read does, so a
// stream that can stall needs a deadline of its own.
func New(dial io.ReadWriter) *Checker {
	return &Checker{dial: dial, link: newLink(dial)}
}

// observation is all that is compared after a frame.
type observation struct {
	Reply reference.Reply
	Dump  reference.Dump
	Scene scene.Scene // only in reply to diag.scene
}

// whole spares go-cmp a walk through every field, which would take longer than the rest of a step.
var whole = cmp.Comparer(func(a, b *observation) bool {
	return a.Reply.Slots == b.Reply.Slots && slices.Equal(a.Reply.Messages, b.Reply.Messages) &&
		a.Dump.Status == b.Dump.Status && a.Dump.Digest == b.Dump.Digest &&
		slices.Equal(a.Dump.Sessions, b.Dump.Sessions) && slices.Equal(a.Dump.Rows, b.Dump.Rows)
})

// Replay resets both sides and runs a trace. It returns a [*Difference] if they part.
func (c *Checker) Replay(trace Trace) error {
	if err := c.reset(trace.Start); err != nil {
		return err
	}
	for i, step := range trace.Steps {
		if _, err := c.step(step); err != nil {
			return locate(err, Trace{trace.Start, trace.Steps[:i+1]})
		}
	}
	return nil
}

func (c *Checker) reset(now uint32) error {
	c.setClock(now)
	c.model = reference.New(reference.Time(now))
	_, err := c.link.exchange(`{"t":"diag.reset"}`)
	return err
}

func (c *Checker) setClock(now uint32) {
	c.now = now
	if clock, ok := c.dial.(Clock); ok {
		clock.SetClock(now)
	}
}

// step gives both sides one step, and returns what they agree on. A wait shows nothing until the next frame.
func (c *Checker) step(step Step) (observation, error) {
	if step.JSON == "" {
		c.setClock(c.now + step.Wait)
		return observation{}, nil
	}
	got, err := c.link.exchange(step.JSON)
	if err != nil {
		return observation{}, err
	}
	want := observation{Reply: c.model.Receive([]byte(step.JSON), reference.Time(c.now))}
	want.Dump = c.model.Dump()
	if !cmp.Equal(&want, &got, whole) {
		return observation{}, &Difference{Diff: cmp.Diff(want, got, cmpopts.EquateEmpty())}
	}
	return want, nil
}

// locate adds to an error the steps that led to it.
func locate(err error, trace Trace) error {
	if difference, ok := asDifference(err); ok {
		return &Difference{Trace: trace, Diff: difference.Diff}
	}
	return fmt.Errorf("%w\n%s", err, trace)
}
