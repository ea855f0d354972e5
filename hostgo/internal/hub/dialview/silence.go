package dialview

import (
	"encoding/binary"
	"slices"

	"agentdial/hostgo/internal/protocol/limits"
)

// isSilent reports whether a recording has under 60 ms of sound above -50 dBFS, which is less than any word and more
// than the click of a button. A microphone's steady offset is no sound.
func isSilent(pcm []byte) bool {
	const (
		samples      = limits.PCMRateHz / 50
		leastWindows = 3
		leastRMS     = 100
	)
	loud := 0
	for window := range slices.Chunk(pcm[:len(pcm)-len(pcm)%(2*samples)], 2*samples) {
		var sum, squares int64
		for i := 0; i < len(window); i += 2 {
			sample := int64(int16(binary.LittleEndian.Uint16(window[i:])))
			sum, squares = sum+sample, squares+sample*sample
		}
		if squares-sum*sum/samples >= leastRMS*leastRMS*samples {
			if loud++; loud == leastWindows {
				return false
			}
		}
	}
	return true
}
