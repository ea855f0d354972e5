//go:build unix && cgo

package soak

import (
	"slices"
	"strings"
	"time"

	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
)

const glanceGap = 2 * time.Millisecond

// attend is one look at the dial, and what the person does about it. Nothing of the hub's arrives in between, so the
// card that they read is the card that they answer.
func (d *desk) attend() {
	acted := false
	d.dial.Hold(func() {
		if shown := d.dial.Scene(); shown.Screen == "question" {
			acted = d.read(shown)
		} else {
			d.openWaitingCard()
		}
	})
	if !acted {
		time.Sleep(glanceGap)
	}
}

func (d *desk) tiles() []Tile {
	var dump struct{ Sessions []Tile }
	d.dial.Diag("diag.dump", &dump)
	return dump.Sessions
}

func (d *desk) openWaitingCard() {
	asking := slices.DeleteFunc(d.tiles(), func(tile Tile) bool { return !tile.Asking })
	if len(asking) > 0 {
		d.dial.Act("swipe_down_top", "")
		d.dial.Act("open_row", asking[d.random.IntN(len(asking))].ID)
	}
}

// read reports false while the card is not ready for what the person wants to do.
func (d *desk) read(shown scene.Scene) bool {
	number := jobIn(strings.Join(shown.Texts(), ""))
	if number == 0 {
		return false
	}
	j := d.jobs[number]
	d.ledger.Saw(number)
	j.see()
	switch j.fate {
	case withdrawn:
		d.dial.Act("back", "")
	case touched:
		return d.touch(j, shown)
	default:
		d.ledger.Gave(number, j.choices[0])
		d.dial.Act("answer", "")
	}
	return true
}

// touch never takes the first choice, which is the one that hurried answers take.
func (d *desk) touch(j *job, shown scene.Scene) bool {
	controls := slices.DeleteFunc(shown.Controls(), func(control scene.Node) bool {
		return control.Tap != atTerminal && !slices.Contains(j.choices[1:], control.Tap)
	})
	if len(controls) == 0 {
		return false
	}
	control := controls[d.random.IntN(len(controls))]
	d.ledger.Gave(j.number, control.Tap)
	d.dial.Play(gesture.Tap(control.Center()))
	d.counts["taps"]++
	return true
}
