//go:build cgo

package checker

import (
	"bytes"

	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sim/scene"
)

// Firmware is the C firmware, linked into this process, as a byte stream that is also a [Clock] and an [Opener].
type Firmware struct {
	device *machine.Device
	now    uint32
	unread bytes.Buffer
}

// NewFirmware starts the Stopwatch's firmware.
func NewFirmware() *Firmware { return NewFirmwareOf(scene.Stopwatch) }

// NewFirmwareOf starts a board's firmware.
func NewFirmwareOf(board scene.Board) *Firmware {
	return &Firmware{device: machine.New(machine.Options{Board: board}, 0)}
}

// Write returns when the firmware has dealt with the bytes and presented its scene.
func (f *Firmware) Write(p []byte) (int, error) {
	f.device.Receive(p, f.now)
	f.device.Tick(f.now)
	f.unread.Write(f.device.Drain(f.unread.AvailableBuffer()))
	return len(p), nil
}

// Read returns io.EOF when the firmware has nothing more to say.
func (f *Firmware) Read(p []byte) (int, error) { return f.unread.Read(p) }

// Scene returns the scene that was last presented, with the colours that diag.scene leaves out.
func (f *Firmware) Scene() scene.Scene { return f.device.Scene() }

// SetClock implements [Clock].
func (f *Firmware) SetClock(now uint32) { f.now = now }
