//go:build cgo

package sim

import (
	"time"

	"agentdial/hostgo/internal/device"
	"agentdial/hostgo/internal/limits"
)

// The microphone delivers one full PCM frame at a time.
const (
	micSamples = limits.PCMFrameBytes / 2
	micPeriod  = micSamples * time.Second / limits.PCMRateHz
)

// microphone plays a recording to the firmware, in real time, from the start of each take.
type microphone struct {
	recording []int16
	began     time.Time // of the take; zero between takes
	blocks    int       // delivered in this take
}

// feed delivers the blocks that have fallen due.
func (m *microphone) feed(to *device.Device) {
	if !to.Listening() {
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
