//go:build cgo

package sim

import (
	"time"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine"
)

// The microphone delivers one full PCM frame at a time.
const (
	micSamples = limits.PCMFrameBytes / 2
	micPeriod  = micSamples * time.Second / limits.PCMRateHz
)

// microphone plays a recording to the firmware, in real time, from the start of each recording.
type microphone struct {
	recording []int16
	live      bool      // Sound comes through Hear instead.
	began     time.Time // of the recording; zero between recordings
	blocks    int       // delivered in this recording
}

// feed delivers the blocks that have fallen due.
func (m *microphone) feed(to *machine.Device) {
	if m.live || !to.Listening() {
		m.began, m.blocks = time.Time{}, 0
		return
	}
	if m.began.IsZero() {
		m.began = time.Now()
	}
	for due := int(time.Since(m.began) / micPeriod); m.blocks < due; m.blocks++ {
		block := make([]int16, micSamples)
		copy(block, m.recording[min(m.blocks*micSamples, len(m.recording)):])
		to.Audio(block)
	}
}

func (d *Dial) hearing() bool { return d.mic.live && d.device.Listening() }

// Hear adds 16 kHz samples to the recording, if one wants them.
func (d *Dial) Hear(samples []int16) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.hearing() && len(samples) > 0 {
		d.device.Audio(samples)
		d.tick()
	}
}

// Deafen discards a recording that has lost its microphone, as Back does, so that half a sentence is never sent.
func (d *Dial) Deafen() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if hand := (&Hand{d}); d.hearing() && d.admit(hand, frontend.Seen{Look: d.state.Look}) {
		d.play(hand, gesture.Back())
	}
}
