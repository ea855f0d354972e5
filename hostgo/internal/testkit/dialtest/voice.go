package dialtest

import (
	"os"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
)

// Say speaks into the tile that is on show, once it has a Voice button, or from the Overview into the session that
// was last active. It stores a transcriber that hears exactly these words, and returns as the take ends.
func (d *Dial) Say(words string) {
	d.t.Helper()
	folder := d.rig.Client.Home
	require.NoError(d.t, os.WriteFile(folder.Path("said.txt"), []byte(words), 0o600))
	require.NoError(d.t, folder.SaveVoice([]string{"cat", folder.Path("said.txt")}))
	d.BeginTake()
	d.EndTake()
}

// BeginTake taps Voice and waits until the dial records.
func (d *Dial) BeginTake() {
	d.t.Helper()
	d.Tap("Voice")
	d.WaitFor("a take", func(s scene.Scene) bool { return s.Shows("Tap to send") })
}

// EndTake sends the take that is being recorded.
func (d *Dial) EndTake() {
	d.t.Helper()
	d.Play(gesture.Enter())
}
