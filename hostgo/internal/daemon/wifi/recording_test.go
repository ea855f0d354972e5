//go:build cgo

package wifi_test

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/wifi"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
)

// listener is a hub on Wi-Fi that takes sound.
type listener struct {
	*caller
	deliver func([]json.RawMessage, wifi.Receiver)
	heard   []int16
	types   []string // of the messages about voice, and "sound" once for each run of it
}

func (l *listener) Refused(err error) { require.NoError(l.t, err) }

func (l *listener) Message(m protocol.Message) {
	if strings.HasPrefix(m.Type(), "voice.") {
		l.types = append(l.types, m.Type())
	}
}

func (l *listener) Audio(pcm []byte) {
	l.heard = append(l.heard, samplesOf(pcm)...)
	if l.types[len(l.types)-1] != "sound" {
		l.types = append(l.types, "sound")
	}
}

func (l *listener) request(wait time.Duration, messages ...protocol.Message) string {
	return `{"sound":1,` + l.body(wait, messages...)[1:]
}

func (l *listener) poll(messages ...protocol.Message) {
	_, body := l.post(l.token, l.request(0, messages...))
	var reply struct{ Commands []json.RawMessage }
	require.NoError(l.t, json.Unmarshal([]byte(body), &reply))
	l.deliver(reply.Commands, l)
}

var promptable = link.Agent{ID: "pi:a", Name: "garden", Caps: []string{protocol.CapPrompt}}

func startRecording(t *testing.T) *listener {
	l := &listener{caller: newDesk(t).hub(tokenA), deliver: wifi.NewDeliverer()}
	l.poll(welcome, promptable)
	l.Play(gesture.Enter())
	require.True(t, l.Listening(), l.Scene())
	return l
}

// voiced has a pitch, two higher resonances and four syllables a second.
func voiced(count int) []int16 {
	samples := make([]int16, count)
	for i := range samples {
		wave := func(hz float64) float64 { return math.Sin(2 * math.Pi * hz * float64(i) / limits.PCMRateHz) }
		samples[i] = int16(wave(2) * (6000*wave(140) + 3000*wave(700) + 800*wave(2300)))
	}
	return samples
}

func samplesOf(pcm []byte) (samples []int16) {
	for ; len(pcm) > 0; pcm = pcm[2:] {
		samples = append(samples, int16(binary.LittleEndian.Uint16(pcm)))
	}
	return samples
}

// signalToNoise is in dB.
func signalToNoise(t *testing.T, spoken, heard []int16) float64 {
	t.Helper()
	require.Len(t, heard, len(spoken))
	var signal, noise float64
	for i, sample := range spoken {
		signal, noise = signal+math.Pow(float64(sample), 2), noise+math.Pow(float64(sample)-float64(heard[i]), 2)
	}
	return 10 * math.Log10(signal/noise)
}

func TestARecordingReachesAHubOnWiFi(t *testing.T) {
	l, spoken := startRecording(t), voiced(333*100)
	for at := 0; at < len(spoken); at += 333 {
		l.Dial.Audio(spoken[at:][:333])
		if at%7 == 0 {
			l.poll()
		}
	}
	l.Play(gesture.Enter())
	l.poll()
	require.Equal(t, []string{"voice.begin", "sound", "voice.end"}, l.types)
	assert.Greater(t, signalToNoise(t, spoken, l.heard), 25.0)

	other := l.hub(tokenB)
	other.say(welcome, promptable, link.VoiceTranscript{ID: "pi:a", Text: "Not mine", Preview: true})
	l.poll(link.VoiceTranscript{ID: "pi:a", Text: "Water it", Preview: true})
	require.True(t, l.Scene().Shows("Water it"), l.Scene())
	l.Advance(limits.TranscriptMost)
	l.poll()
	assert.Equal(t, "voice.send", l.types[len(l.types)-1])
}

func TestSoundEndsAPoll(t *testing.T) {
	l := startRecording(t)
	l.poll()
	call := l.begin(l.token, l.request(limits.ExchangeWait))
	require.Positive(t, l.Timeout(call))
	l.Dial.Audio(voiced(limits.PCMRateHz / 10))
	assert.Zero(t, l.Timeout(call))
}

func TestPartOfARecordingIsNeverTranscribed(t *testing.T) {
	stalled := startRecording(t)
	for range 10 {
		stalled.Dial.Audio(voiced(limits.PCMRateHz / 10))
	}
	stalled.poll()
	assert.Equal(t, []string{"voice.begin", "voice.abort"}, stalled.types)
	assert.True(t, stalled.Scene().Shows("Wi-Fi fell behind"))
	assert.False(t, stalled.Listening())

	lossy := startRecording(t)
	lossy.poll()
	lossy.Dial.Audio(voiced(1000))
	lossy.post(lossy.token, lossy.request(0)) // This reply never arrives.
	lossy.Dial.Audio(voiced(1000))
	lossy.poll()
	assert.Equal(t, []string{"voice.begin", "voice.abort"}, lossy.types)
}

func TestOnlyAHubThatAsksForSoundGetsIt(t *testing.T) {
	d := newDesk(t)
	d.hub(tokenA).say(welcome, promptable)
	d.Play(gesture.Enter())
	assert.False(t, d.Listening())
}

func TestInjectedInputCannotSpeakToAHubOnWiFi(t *testing.T) {
	l := &listener{caller: newDesk(t).hub(tokenA), deliver: wifi.NewDeliverer()}
	l.poll(welcome, promptable)
	button, found := l.Scene().Control("Voice")
	require.True(t, found, l.Scene())
	for _, step := range gesture.Tap(button.Center()) {
		l.SendJSON(string(step.Diagnostic()))
	}
	assert.False(t, l.Listening())
	l.Tap("Voice")
	assert.True(t, l.Listening())
}
