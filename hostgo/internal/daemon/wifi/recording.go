package wifi

import (
	"encoding/binary"
	"encoding/json"
	"math"

	"agentdial/hostgo/internal/protocol/link"
)

// A recording decodes the sound in a dial's replies, which is Yamaha's 4-bit ADPCM with the low half of a byte first.
type recording struct {
	at, predicted, step int
}

const leastStep, mostStep = 127, 24576

// sound is a piece of a recording. At counts the bytes before it.
type sound struct {
	T    string
	At   int
	Data []byte
}

// deliver passes a reply's commands on. A recording with a piece missing is aborted, since its words could differ.
func (r *recording) deliver(commands []json.RawMessage, to Receiver) {
	for _, command := range commands {
		var piece sound
		if err := json.Unmarshal(command, &piece); piece.T == "voice.sound" {
			if err != nil || piece.At != r.at {
				to.Message(link.VoiceAbort{})
			} else {
				to.Audio(r.decode(piece.Data))
			}
			continue
		}
		m, err := link.FromDial.Decode(command)
		if err != nil {
			to.Refused(err)
			continue
		}
		if _, begins := m.(link.VoiceBegin); begins {
			*r = recording{step: leastStep}
		}
		to.Message(m)
	}
}

func (r *recording) decode(data []byte) (pcm []byte) {
	scales := [8]int{230, 230, 230, 230, 307, 409, 512, 614}
	r.at += len(data)
	for _, pair := range data {
		for _, code := range [2]int{int(pair & 15), int(pair >> 4)} {
			change := r.step * (2*(code&7) + 1) / 8
			if code&8 != 0 {
				change = -change
			}
			r.predicted = min(max(r.predicted+change, math.MinInt16), math.MaxInt16)
			r.step = min(max(r.step*scales[code&7]/256, leastStep), mostStep)
			pcm = binary.LittleEndian.AppendUint16(pcm, uint16(r.predicted))
		}
	}
	return pcm
}
