// Package gesture spells out what a hand does to a dial, as the touch samples and pusher changes that hardware would
// report. The virtual dial's keyboard and the tests play these, so that they pass the same guards as a finger.
package gesture

import (
	"fmt"
	"time"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/scene"
)

// Part is what a step moves.
type Part string

// The finger on screen, the pushers or buttons under the names that diag.button gives them, and the keys.
const (
	Finger      Part = "finger"
	LeftPusher  Part = "a"
	RightPusher Part = "b"
	Keyboard    Part = "key"
)

// Step is one sample.
type Step struct {
	After time.Duration // since the step before
	Part  Part
	Down  bool
	X, Y  int // of the finger, in panel pixels
	Key   Key
}

// Diagnostic returns the JSON that injects the step over the device link.
func (s Step) Diagnostic() []byte {
	if s.Part == Keyboard {
		return fmt.Appendf(nil, `{"t":"diag.key","code":%d,"modifiers":%d,"down":%t}`, s.Key.Code(), s.Key.Modifiers(), s.Down)
	}
	if s.Part == Finger {
		return fmt.Appendf(nil, `{"t":"diag.touch","x":%d,"y":%d,"down":%t}`, s.X, s.Y, s.Down)
	}
	return fmt.Appendf(nil, `{"t":"diag.button","button":%q,"down":%t}`, s.Part, s.Down)
}

// Gesture is a run of steps that ends with nothing held.
type Gesture []Step

// margin keeps a chord clear of the grammar's thresholds.
const margin = 30 * time.Millisecond

// The middle of the panel.
const (
	middleX = scene.Width / 2
	middleY = scene.Height / 2
)

// Tap touches a point and lifts.
func Tap(x, y int) Gesture {
	return Gesture{{Part: Finger, Down: true, X: x, Y: y}, {Part: Finger, X: x, Y: y}}
}

// Drag moves a finger from one point to another and lifts.
func Drag(fromX, fromY, toX, toY int) Gesture {
	return Gesture{
		{Part: Finger, Down: true, X: fromX, Y: fromY},
		{Part: Finger, Down: true, X: (fromX + toX) / 2, Y: (fromY + toY) / 2},
		{Part: Finger, Down: true, X: toX, Y: toY},
		{Part: Finger, X: toX, Y: toY},
	}
}

// Swipe scrolls a list or turns a page. It starts above the middle of the panel, clear of the brightness slider.
func Swipe(dx, dy int) Gesture {
	const y = scene.Height * 2 / 5
	return Drag(middleX, y, middleX+dx, y+dy)
}

// SwipeDownFromTop opens the inbox.
func SwipeDownFromTop() Gesture { return Drag(middleX, limits.TopBandTilePx/4, middleX, middleY) }

// SwipeUpFromBottom goes between the Overview and the focused tile.
func SwipeUpFromBottom() Gesture {
	return Drag(middleX, (limits.BottomBandY+3*scene.Height)/4, middleX, middleY)
}

// Left clicks the left pusher.
func Left() Gesture { return click(LeftPusher) }

// Right clicks the right pusher.
func Right() Gesture { return click(RightPusher) }

// Enter presses both pushers briefly.
func Enter() Gesture { return chord(limits.ChordEnter + margin) }

// Back holds both pushers.
func Back() Gesture { return chord(limits.ChordBack + margin) }

func click(pusher Part) Gesture { return Gesture{{Part: pusher, Down: true}, {Part: pusher}} }

func chord(overlap time.Duration) Gesture {
	return Gesture{
		{Part: LeftPusher, Down: true},
		{Part: RightPusher, Down: true},
		{Part: LeftPusher, After: overlap},
		{Part: RightPusher},
	}
}
