package machine

/*
#cgo CFLAGS: -std=c11 -Wall -Wextra -Wno-unused-parameter
#cgo CPPFLAGS: -I${SRCDIR}/../../../../firmware/components/core
#cgo CPPFLAGS: -I${SRCDIR}/../../../../firmware/components/core/base/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../firmware/components/core/dial/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../firmware/components/core/scene/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../firmware/components/core/app/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../firmware/components/core/exchange/include

#include <stdlib.h>

#include "port.h"
*/
import "C"

import (
	"cmp"
	"runtime"
	"runtime/cgo"
	"unsafe"

	_ "agentdial/firmware" // An edit to the C sources must rebuild this package.
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
)

// StateBytes is the size of the firmware's whole state on this machine.
const StateBytes = int(C.sizeof_app_t)

// VirtualMAC is a locally administered address.
const VirtualMAC = "02:00:00:00:00:01"

// Button is one of the two pushers.
type Button int

// The pushers.
const (
	Left  Button = C.APP_BUTTON_A
	Right Button = C.APP_BUTTON_B
)

// Cue is the reason for a beep.
type Cue uint8

// The cues.
const (
	CueDone     Cue = C.APP_CUE_DONE
	CueQuestion Cue = C.APP_CUE_QUESTION
)

var forms = map[scene.Board]C.dial_form_t{scene.Cardputer: C.DIAL_FORM_KEYBOARD, scene.StickS3: C.DIAL_FORM_BUTTONS}

// Options describes the port to the firmware. The zero value works.
type Options struct {
	Board    scene.Board
	Version  string // "dev" if empty
	Hardware string // "virtual" if empty
	MAC      string // VirtualMAC if empty
	Window   uint16 // bytes that the link can hold unread; 0 if it has back-pressure
	Flash    Flash  // an empty MemoryFlash if nil
	Radio    *Radio // none if nil
}

// Device is one running copy of the firmware. Use it from one goroutine at a time. Times are milliseconds that may
// wrap. Input changes the state at once, but the scene follows only at the next Tick.
type Device struct {
	// The port is C memory that is freed with the Device, so a method that uses it must keep the Device alive.
	port *C.port_t
}

// New starts the firmware.
func New(options Options, now uint32) *Device {
	if options.Flash == nil {
		options.Flash = MemoryFlash{}
	}
	port := (*C.port_t)(C.malloc(C.sizeof_port_t))
	*port = C.port_t{
		version:  C.CString(cmp.Or(options.Version, "dev")),
		hardware: C.CString(cmp.Or(options.Hardware, "virtual")),
		mac:      C.CString(cmp.Or(options.MAC, VirtualMAC)),
		form:     forms[options.Board],
		window:   C.uint16_t(options.Window),
		flash:    C.uintptr_t(cgo.NewHandle(options.Flash)),
	}
	if radio := options.Radio; radio != nil {
		port.exchange = (*C.exchange_t)(C.malloc(C.sizeof_exchange_t))
		port.certificate, port.ip, port.tcp_port = C.CString(radio.Certificate), C.CString(radio.IP), C.uint16_t(radio.Port)
	}
	d := &Device{port}
	runtime.AddCleanup(d, free, port)
	d.Reboot(now)
	return d
}

func free(port *C.port_t) {
	cgo.Handle(port.flash).Delete()
	for _, text := range []*C.char{port.version, port.hardware, port.mac, port.certificate, port.ip} {
		C.free(unsafe.Pointer(text))
	}
	C.free(unsafe.Pointer(port.exchange))
	C.free(unsafe.Pointer(port.output))
	C.free(unsafe.Pointer(port))
}

func (d *Device) app() *C.app_t { return &d.port.machine.app }

// Reboot restarts the firmware, which keeps only its flash.
func (d *Device) Reboot(now uint32) {
	defer runtime.KeepAlive(d)
	C.port_boot(d.port, C.uint32_t(now))
}

// Receive gives the firmware bytes from the USB link.
func (d *Device) Receive(bytes []byte, now uint32) {
	defer runtime.KeepAlive(d)
	C.app_receive(d.app(), (*C.uint8_t)(unsafe.SliceData(bytes)), C.size_t(len(bytes)), C.uint32_t(now))
}

// Touch gives the firmware a touch sample in panel pixels: the finger going down, moving or lifting.
func (d *Device) Touch(x, y int, down bool, now uint32) {
	defer runtime.KeepAlive(d)
	C.app_touch(d.app(), C.int(x), C.int(y), C.bool(down), C.uint32_t(now))
}

// Button presses or releases a pusher.
func (d *Device) Button(button Button, down bool, now uint32) {
	defer runtime.KeepAlive(d)
	C.app_button(d.app(), C.app_button_t(button), C.bool(down), C.uint32_t(now))
}

// Key presses or releases a key.
func (d *Device) Key(key gesture.Key, down bool, now uint32) {
	defer runtime.KeepAlive(d)
	change := C.board_key_t{code: C.uint8_t(key.Code()), modifiers: C.uint8_t(key.Modifiers()), down: C.bool(down)}
	C.app_key(d.app(), change, C.uint32_t(now))
}

// Move gives the firmware one step of a gesture. The caller keeps the step's time.
func (d *Device) Move(step gesture.Step, now uint32) {
	switch step.Part {
	case gesture.Finger:
		d.Touch(step.X, step.Y, step.Down, now)
	case gesture.LeftPusher:
		d.Button(Left, step.Down, now)
	case gesture.RightPusher:
		d.Button(Right, step.Down, now)
	case gesture.Keyboard:
		d.Key(step.Key, step.Down, now)
	}
}

// Release makes the firmware forget the finger, the pushers and the keys, with no tap, swipe or click.
func (d *Device) Release() {
	defer runtime.KeepAlive(d)
	C.app_release(d.app())
}

// Audio gives the firmware microphone samples, which it drops unless it is recording.
func (d *Device) Audio(samples []int16) {
	defer runtime.KeepAlive(d)
	C.app_audio(d.app(), (*C.int16_t)(unsafe.SliceData(samples)), C.size_t(len(samples)))
}

// Battery gives the firmware the battery's charge.
func (d *Device) Battery(percent int, charging bool) {
	defer runtime.KeepAlive(d)
	C.app_battery(d.app(), C.int(percent), C.bool(charging), C.bool(charging))
}

// Tick runs the timers and presents the scene if it changed. It returns the milliseconds within which to call again.
func (d *Device) Tick(now uint32) uint32 {
	defer runtime.KeepAlive(d)
	return uint32(C.port_tick(d.port, C.uint32_t(now)))
}

// Drain appends to buffer the bytes that the firmware has sent since the last call.
func (d *Device) Drain(buffer []byte) []byte {
	defer runtime.KeepAlive(d)
	buffer = append(buffer, unsafe.Slice((*byte)(d.port.output), d.port.output_size)...)
	d.port.output_size = 0
	return buffer
}

// Cues returns the first 16 beeps since the last call.
func (d *Device) Cues() []Cue {
	defer runtime.KeepAlive(d)
	var cues []Cue
	for _, cue := range d.port.cues[:d.port.cue_count] {
		cues = append(cues, Cue(cue))
	}
	d.port.cue_count = 0
	return cues
}

// Tone returns the pitch that the speaker holds, in Hz, or 0.
func (d *Device) Tone() int {
	defer runtime.KeepAlive(d)
	return int(d.port.machine.tone)
}

// Light returns the panel's brightness in percent, which is 0 while it sleeps.
func (d *Device) Light() int {
	defer runtime.KeepAlive(d)
	return int(d.port.machine.light)
}

// Listening reports whether the microphone is on.
func (d *Device) Listening() bool {
	defer runtime.KeepAlive(d)
	return bool(d.port.machine.listening)
}

// App returns the firmware's app_t, for another package's C code to attach to. It is good while the Device is.
func (d *Device) App() unsafe.Pointer { return unsafe.Pointer(d.app()) }
