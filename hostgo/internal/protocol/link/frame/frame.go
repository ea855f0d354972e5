// Package frame is the codec of the device link, as docs/contributing/device-link.md defines it.
package frame

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"agentdial/hostgo/internal/protocol/limits"
)

// Type says what a frame's payload holds.
type Type uint8

// The types that have a meaning. A decoder passes others up too.
const (
	JSON Type = 1
	PCM  Type = 2
	Log  Type = 4
	Shot Type = 5
)

const (
	magic0, magic1 = 0xA5, 0x45
	headerBytes    = 6
	// Overhead is how much longer a frame is than its payload.
	Overhead = headerBytes + 2
)

// Frame is one unit of the link.
type Frame struct {
	Type    Type
	Payload []byte
}

// Encode returns a frame's bytes, or an error if the payload is too long for one.
func Encode(t Type, payload []byte) ([]byte, error) {
	if len(payload) > limits.FramePayloadBytes {
		return nil, fmt.Errorf("a frame holds %d bytes at most, not %d", limits.FramePayloadBytes, len(payload))
	}
	out := append(make([]byte, 0, len(payload)+Overhead), magic0, magic1, limits.Proto, byte(t))
	out = binary.LittleEndian.AppendUint16(out, uint16(len(payload)))
	out = append(out, payload...)
	return binary.LittleEndian.AppendUint16(out, checksum(out[2:])), nil
}

// Decoder finds the frames in a byte stream. The zero value has seen nothing.
type Decoder struct {
	Discarded int // bytes that were in no good frame
	Corrupt   int // frames with a bad CRC
	// Stray, unless nil, gets each discarded byte. A chip's ROM and its crash handler write plain text.
	Stray func(byte)
	held  []byte
}

// Feed takes the next bytes and returns the frames that they complete, which the caller may keep. The result does
// not depend on how the stream is split.
func (d *Decoder) Feed(data []byte) []Frame {
	d.held = append(d.held, data...)
	return d.scan(false)
}

// Pending reports whether part of a frame is held. The caller should Abandon it after limits.FrameQuiet of quiet.
func (d *Decoder) Pending() bool { return len(d.held) > 0 }

// Abandon gives up on a partial frame, and returns any whole frames that it had swallowed.
func (d *Decoder) Abandon() []Frame { return d.scan(true) }

func (d *Decoder) scan(abandon bool) []Frame {
	var frames []Frame
	rest := d.held
	for len(rest) > 0 {
		size, plausible := frameSize(rest)
		whole := plausible && size <= len(rest)
		if plausible && !whole && !abandon {
			break
		}
		if whole && checksum(rest[2:size-2]) == binary.LittleEndian.Uint16(rest[size-2:]) {
			frames = append(frames, Frame{Type(rest[3]), bytes.Clone(rest[headerBytes : size-2])})
			rest = rest[size:]
			continue
		}
		if whole {
			d.Corrupt++
		}
		d.Discarded++
		if d.Stray != nil {
			d.Stray(rest[0])
		}
		rest = rest[1:]
	}
	d.held = append(d.held[:0], rest...)
	return frames
}

// frameSize returns the least size of a frame that starts with data, and whether any frame could.
func frameSize(data []byte) (size int, plausible bool) {
	if data[0] != magic0 || len(data) > 1 && data[1] != magic1 {
		return 0, false
	}
	if len(data) < headerBytes {
		return Overhead, true
	}
	length := int(binary.LittleEndian.Uint16(data[4:]))
	return length + Overhead, data[2] == limits.Proto && length <= limits.FramePayloadBytes
}

// checksum is CRC-16/CCITT-FALSE, a byte at a time without a table.
func checksum(data []byte) uint16 {
	crc := uint16(0xFFFF)
	for _, b := range data {
		x := crc>>8 ^ uint16(b)
		x ^= x >> 4
		crc = crc<<8 ^ x<<12 ^ x<<5 ^ x
	}
	return crc
}
