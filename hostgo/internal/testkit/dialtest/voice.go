package dialtest

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/speech"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
)

// Say speaks into the tile that is on show, once it has a Voice button, or from the Overview into the session that
// was last active. It stores a transcriber that hears exactly these words, and returns as the recording ends.
func (d *Dial) Say(words string) {
	d.t.Helper()
	folder := d.rig.Client.Home
	require.NoError(d.t, os.WriteFile(folder.Path("said.txt"), []byte(words), 0o600))
	require.NoError(d.t, folder.SaveVoice([]string{"cat", folder.Path("said.txt")}))
	d.BeginRecording()
	d.EndRecording()
}

// BeginRecording taps Voice, and waits until the dial has recorded more than silence.
func (d *Dial) BeginRecording() {
	d.t.Helper()
	// The dial refuses until the hub has noticed a transcriber that was only just stored.
	d.WaitFor("a recording", func(s scene.Scene) bool {
		if voice, ok := s.Control("Voice"); ok {
			d.Play(gesture.Tap(voice.Center()))
		}
		return s.Shows("Tap to send")
	})
	time.Sleep(200 * time.Millisecond)
}

// EndRecording has the recording transcribed.
func (d *Dial) EndRecording() {
	d.t.Helper()
	d.Play(gesture.Enter())
}

// toneFile writes a second of a tone as a WAV file, for a dial's microphone to hear.
func toneFile(t testing.TB) string {
	pcm := bytes.Repeat([]byte{0, 16, 0, 240}, limits.PCMRateHz/2)
	path := filepath.Join(t.TempDir(), "tone.wav")
	require.NoError(t, os.WriteFile(path, speech.WAV(pcm), 0o600))
	return path
}
