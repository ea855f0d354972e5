package device

/*
#cgo CFLAGS: -std=c11 -Wall -Wextra -Wno-unused-parameter
#cgo CPPFLAGS: -I${SRCDIR}/../../../firmware/components
#cgo CPPFLAGS: -I${SRCDIR}/../../../firmware/components/wire/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../firmware/components/dial/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../firmware/components/scene/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../firmware/components/app/include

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
	"agentdial/hostgo/internal/gesture"
)

// StateBytes is the size of the firmware's whole state on this machine.
const StateBytes = int(C.sizeof_app_t)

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

// Options describes the port to the firmware. The zero value works.
type Options struct {
	Version  string // "dev" if empty
	Hardware string // "virtual" if empty
	MAC      string // a fixed, locally administered address if empty
	Window   uint16 // bytes that the link can hold unread; 0 if it has back-pressure
	Flash    Flash  // an empty MemoryFlash if nil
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
		mac:      C.CString(cmp.Or(options.MAC, "02:00:00:00:00:01")),
		window:   C.uint16_t(options.Window),
		flash:    C.uintptr_t(cgo.NewHandle(options.Flash)),
	}
	d := &Device{port}
	runtime.AddCleanup(d, free, port)
	d.Reboot(now)
	return d
}

func free(port *C.port_t) {
	cgo.Handle(port.flash).Delete()
	for _, text := range []*C.char{port.version, port.hardware, port.mac} {
		C.free(unsafe.Pointer(text))
	}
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

// Move gives the firmware one step of a gesture. The caller keeps the step's time.
func (d *Device) Move(step gesture.Step, now uint32) {
	switch step.Part {
	case gesture.Finger:
		d.Touch(step.X, step.Y, step.Down, now)
	case gesture.LeftPusher:
		d.Button(Left, step.Down, now)
	case gesture.RightPusher:
		d.Button(Right, step.Down, now)
	}
}

// Release makes the firmware forget the finger and the pushers, with no tap, swipe or click.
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
	C.app_battery(d.app(), C.int(percent), C.bool(charging))
}

// Tick runs the timers and presents the scene if it changed. It returns the milliseconds within which to call again.
func (d *Device) Tick(now uint32) uint32 {
	defer runtime.KeepAlive(d)
	return uint32(C.app_tick(d.app(), C.uint32_t(now)))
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

// Snapshot is a Device's memory, scene, light and microphone at one moment. It leaves out the flash.
type Snapshot struct {
	of      *Device
	machine C.port_machine_t
}

// Snapshot overwrites into with the present state, so that a search can reuse its snapshots.
func (d *Device) Snapshot(into *Snapshot) {
	into.of, into.machine = d, d.port.machine
}

// Restore returns to a snapshot, and drops output and cues that were not collected. The firmware's state names its
// port, so only the Device that took a snapshot can restore it.
func (d *Device) Restore(from *Snapshot) {
	if from.of != d {
		panic("device: restoring another device's snapshot")
	}
	defer runtime.KeepAlive(d)
	d.port.machine = from.machine
	d.port.output_size, d.port.cue_count = 0, 0
	d.port.presented++
}

// App returns the firmware's app_t, for another package's C code to attach to. It is good while the Device is.
func (d *Device) App() unsafe.Pointer { return unsafe.Pointer(d.app()) }
