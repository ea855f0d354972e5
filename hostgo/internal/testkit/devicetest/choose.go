//go:build cgo

package devicetest

import (
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
)

// Choose works the control with this label as a person would on this board: by a tap, or else by moving the highlight
// there and pressing. More is turned to and not pressed.
func (d *Dial) Choose(label string) {
	d.t.Helper()
	if !d.Board.Compact() {
		d.Tap(label)
		return
	}
	d.passGuard()
	require.Contains(d.t, d.Scene().Labels(), label)
	onward, press := gesture.Press(gesture.KeyRight), gesture.Press(gesture.KeyEnter)
	if d.Board == scene.StickS3 {
		onward, press = gesture.B(), gesture.A()
	}
	if label == "More" {
		d.turnPage()
		return
	}
	if d.Scene().Highlight() == "" && d.Board == scene.StickS3 {
		d.Play(gesture.A()) // This goes to the buttons without turning a page.
	}
	for moves := 0; d.Scene().Highlight() != label; moves++ {
		require.Less(d.t, moves, 50, "the highlight never reached %q in %v", label, d.Scene())
		before := d.Scene().Highlight()
		if d.Play(onward); d.Scene().Highlight() == before {
			onward = gesture.Press(gesture.KeyLeft)
		}
	}
	d.Play(press)
}

// turnPage goes past any options to the next page, on which nothing is highlighted.
func (d *Dial) turnPage() {
	down := gesture.Press(gesture.KeyDown)
	if d.Board == scene.StickS3 {
		down = gesture.B()
	}
	for d.Play(down); d.Scene().Highlight() != ""; {
		d.Play(down)
	}
}
