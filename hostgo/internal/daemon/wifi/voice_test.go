//go:build cgo && unix

package wifi_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/speech"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/dialtest"
)

func awaitMessage[M protocol.Message](t *testing.T, from <-chan protocol.Message) M {
	t.Helper()
	for late := time.After(dialtest.Patience); ; {
		select {
		case m := <-from:
			if wanted, ok := m.(M); ok {
				return wanted
			}
		case <-late:
			require.FailNow(t, "no such message came", "%T", *new(M))
		}
	}
}

func TestAPromptAndAReasonAreSpokenOverWiFi(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.StartOnWiFi(t)
	folder := rig.Client.Home
	require.NoError(t, folder.SaveVoice([]string{"sh", "-c", `cp "$0" "$1" && cat "$2"`, "{wav}", folder.Path("heard.wav"), folder.Path("said.txt")}))
	spoken := voiced(limits.PCMRateHz * 7 / 10) // The dial can hold this much, however slow the hub is.
	finish := func(words string) {
		t.Helper()
		require.NoError(t, os.WriteFile(folder.Path("said.txt"), []byte(words), 0o600))
		dial.Hear(spoken)
		dial.WaitFor("the recording's end", func(s scene.Scene) bool { // A tap within the guard does nothing.
			recording := s.Shows("Tap to send")
			if recording {
				dial.Play(gesture.Tap(scene.Width/2, scene.Height/2))
			}
			return !recording
		})
	}
	requireHeard := func() {
		t.Helper()
		heard, err := os.ReadFile(folder.Path("heard.wav"))
		require.NoError(t, err)
		require.Greater(t, signalToNoise(t, spoken, samplesOf(heard[len(speech.WAV(nil)):])), 25.0)
	}
	commands := make(chan protocol.Message, 16)
	keeper := rig.Client.Keep(func(m protocol.Message) { commands <- m })
	t.Cleanup(keeper.Close)
	keeper.Send(hello("cli:a"))

	dial.BeginRecording()
	finish("Water the tomatoes")
	require.Equal(t, "Water the tomatoes", awaitMessage[protocol.TurnSend](t, commands).Text)
	requireHeard()

	question := approval("1", "rm -r beds")
	question.TakesText = true
	keeper.Send(protocol.TurnStarted{ID: "cli:a"}, question)
	dial.Tap("Reply")
	dial.Tap("Deny and say why")
	dial.WaitText("Tap to send")
	finish("Keep the beds")
	dial.WaitText("Keep the beds")
	requireHeard()
	dial.Tap("Send")
	answer := awaitMessage[protocol.Answer](t, commands)
	require.Equal(t, map[string]string{"decision": "Deny"}, answer.Answers)
	require.Equal(t, "Keep the beds", answer.Text)
}
