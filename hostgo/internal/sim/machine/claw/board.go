package claw

// #include "port.h"
import "C"

import (
	"sync/atomic"
	"time"
	"unsafe"
)

// Board is what is wired to the agent's pins.
type Board interface {
	// Pins returns a bit for each pin that is free.
	Pins() uint64
	Drive(pin int, high bool)
	Level(pin int) bool
	// Transfer writes to an I2C device and then fills read. It returns false if nothing answers.
	Transfer(address int, write, read []byte) bool
	// Pulses returns the widths, in microseconds, of the high pulses that follow a low start signal.
	Pulses(pin int, start time.Duration) []byte
}

// VirtualBoard has the pins 1 to 4, which keep the level that they were given, and nothing wired to them.
type VirtualBoard struct{ levels atomic.Uint64 }

// Pins implements Board.
func (*VirtualBoard) Pins() uint64 { return 0b11110 }

// Drive implements Board.
func (v *VirtualBoard) Drive(pin int, high bool) {
	if high {
		v.levels.Or(1 << pin)
	} else {
		v.levels.And(^uint64(1 << pin))
	}
}

// Level implements Board.
func (v *VirtualBoard) Level(pin int) bool { return v.levels.Load()>>pin&1 == 1 }

// Transfer implements Board.
func (*VirtualBoard) Transfer(int, []byte, []byte) bool { return false }

// Pulses implements Board.
func (*VirtualBoard) Pulses(int, time.Duration) []byte { return nil }

func boardOf(handle C.uintptr_t) Board { return agentOf(handle).options.Board }

//export clawGPIOWrite
func clawGPIOWrite(handle C.uintptr_t, pin C.uint8_t, high C.bool) C.claw_status_t {
	boardOf(handle).Drive(int(pin), bool(high))
	return C.CLAW_OK
}

//export clawGPIORead
func clawGPIORead(handle C.uintptr_t, pin C.uint8_t, high *C.bool) C.claw_status_t {
	*high = C.bool(boardOf(handle).Level(int(pin)))
	return C.CLAW_OK
}

//export clawI2C
func clawI2C(handle C.uintptr_t, t *C.claw_i2c_t) C.claw_status_t {
	write, read := bytesAt(unsafe.Pointer(t.write), t.write_size), bytesAt(unsafe.Pointer(t.read), t.read_size)
	if !boardOf(handle).Transfer(int(t.address), write, read) {
		return C.CLAW_ABSENT
	}
	return C.CLAW_OK
}

//export clawPulses
func clawPulses(handle C.uintptr_t, pin C.uint8_t, start C.uint32_t, widths *C.uint8_t, count *C.size_t) C.claw_status_t {
	pulses := boardOf(handle).Pulses(int(pin), time.Duration(start)*time.Microsecond)
	*count = C.size_t(copy(bytesAt(unsafe.Pointer(widths), *count), pulses))
	return C.CLAW_OK
}
