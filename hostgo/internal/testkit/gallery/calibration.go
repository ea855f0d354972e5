package gallery

import (
	"math"
	"time"

	"agentdial/hostgo/internal/sim/gesture"
)

var (
	calibrating = all(settings, tap("Calibrate touch"))
	dragged     = all(calibrating, play(dragToRing(0), dragToRing(0.5), dragToRing(0.75), dragToRing(0.25)))
)

// onRing returns a finger on the calibration's outer ring, some turns clockwise from the top.
func onRing(turns float64) gesture.Step {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return gesture.Step{Part: gesture.Finger, Down: true, X: 234 + int(math.Round(170*sin)), Y: 233 - int(math.Round(170*cos))}
}

func lifted(step gesture.Step, after time.Duration) gesture.Step {
	step.Down, step.After = false, after
	return step
}

func dragToRing(turns float64) gesture.Gesture {
	return gesture.Gesture{{Part: gesture.Finger, Down: true, X: 234, Y: 233}, onRing(turns), lifted(onRing(turns), time.Second)}
}

func traceRing(turns float64) (trace gesture.Gesture) {
	for at := 0.0; at < turns; at += 0.01 {
		trace = append(trace, onRing(at))
	}
	return append(trace, lifted(onRing(turns), 0))
}
