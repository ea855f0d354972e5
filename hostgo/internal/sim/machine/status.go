package machine

// #include "port.h"
import "C"

import (
	"runtime"

	"agentdial/hostgo/internal/sim/frontend"
)

// Status returns the current status, which is the scene's only after a Tick.
func (d *Device) Status() frontend.Status {
	defer runtime.KeepAlive(d)
	dial := &d.port.machine.app.dial
	tally := C.dial_tally(dial)
	return frontend.Status{
		Connected:  bool(C.dial_is_connected(dial)),
		Sessions:   int(tally.sessions),
		Asking:     int(tally.in[C.DIAL_STATE_WAITING]),
		Requests:   int(tally.requests),
		Failed:     int(tally.in[C.DIAL_STATE_FAILED]),
		Questions:  int(tally.in[C.DIAL_STATE_QUESTION]),
		Done:       int(tally.in[C.DIAL_STATE_FINISHED]),
		Working:    int(tally.in[C.DIAL_STATE_WORKING]),
		Typing:     dial.keys != C.DIAL_KEYS_FREE,
		View:       uint32(dial.view),
		GuardBegan: uint32(dial.card.appeared),
	}
}

// Landed returns the pixel at which the firmware takes the last touch to have begun, after calibration.
func (d *Device) Landed() (x, y int) {
	defer runtime.KeepAlive(d)
	finger := &d.port.machine.app.dial.input.finger
	return int(finger.start_x), int(finger.start_y)
}

// TickTook tells the firmware how many milliseconds the last Tick spent drawing, as a board does.
func (d *Device) TickTook(ms uint32) {
	defer runtime.KeepAlive(d)
	app := &d.port.machine.app
	C.app_tick_took(app, C.uint32_t(ms))
}
