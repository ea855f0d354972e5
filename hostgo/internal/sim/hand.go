//go:build cgo

package sim

import (
	"time"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/gesture"
)

// Hand is one source of input, such as one page. A Dial has one panel, so a hand that presses takes over from any
// other, whose input then comes to nothing.
type Hand struct{ dial *Dial }

// Hand returns a new source of input.
func (d *Dial) Hand() frontend.Hand { return &Hand{d} }

// Press puts the finger or a pusher down, unless the dial has moved on from what was seen.
func (h *Hand) Press(step gesture.Step, seen frontend.Seen) {
	d := h.dial
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.admit(h, seen) {
		d.move(step)
	}
}

// Continue moves or lifts what this hand has pressed. It does nothing to anything else.
func (h *Hand) Continue(step gesture.Step) {
	d := h.dial
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.holder == h && d.held[step.Part] {
		d.move(step)
	}
}

// Release lets go of whatever this hand holds, with no tap, swipe or click.
func (h *Hand) Release() {
	d := h.dial
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.holder == h {
		d.release()
	}
}

// Play begins a whole gesture with a hand of its own, unless the dial has moved on from what was seen. The gesture
// is timed here and not by the page, where a stall could stretch Enter into Back.
func (d *Dial) Play(steps gesture.Gesture, seen frontend.Seen) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if hand := (&Hand{d}); len(steps) > 0 && d.admit(hand, seen) {
		d.play(hand, steps)
	}
}

// Type presses and releases a key at once, since a stall could stretch it into a repeat. One that cannot work a card
// is taken however far the page lags: the firmware must hear of every letter, if only to drop it.
func (d *Dial) Type(key gesture.Key, seen frontend.Seen) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.tick()
	if d.state.Scene.Screen != "question" || d.state.Typing || !key.Navigates() || d.admit(&Hand{d}, seen) {
		for _, step := range gesture.Press(key) {
			d.move(step)
		}
	}
}

// play makes the first step now, and each of the others when it is due.
func (d *Dial) play(hand *Hand, steps gesture.Gesture) {
	for i, step := range steps {
		if i > 0 && step.After > 0 {
			time.AfterFunc(step.After, func() {
				d.mu.Lock()
				defer d.mu.Unlock()
				if d.holder == hand {
					d.play(hand, steps[i:])
				}
			})
			return
		}
		d.move(step)
	}
}

// admit makes a hand the holder if its owner saw what the dial now shows, and on a card saw it for the guard's time.
func (d *Dial) admit(hand *Hand, seen frontend.Seen) bool {
	d.tick()
	if seen.Look != d.state.Look || d.state.Scene.Screen == "question" && seen.For < limits.Guard {
		return false
	}
	if d.holder != hand {
		d.release()
		d.holder = hand
	}
	return true
}

func (d *Dial) move(step gesture.Step) {
	if step.Part == gesture.Finger && d.state.Scene.Compact {
		return // That panel has no touch.
	}
	if step.Down {
		d.held[step.Part] = true
	} else {
		delete(d.held, step.Part)
	}
	d.device.Move(step, d.now())
	d.tick()
}

func (d *Dial) release() {
	d.holder = nil
	clear(d.held)
	d.device.Release()
	d.tick()
}
