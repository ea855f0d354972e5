//go:build cgo && unix

package speech_test

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/speech"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/process"
	"agentdial/hostgo/internal/testkit/dialtest"
)

// listen opens a session that takes prompts, and shows its tile.
func listen(t *testing.T, rig *dialtest.Rig, dial *dialtest.Dial) (prompts chan string, send func(...protocol.Message)) {
	t.Helper()
	prompts = make(chan string, 4)
	keeper := rig.Client.Keep(func(m protocol.Message) {
		if prompt, ok := m.(protocol.TurnSend); ok {
			prompts <- prompt.Text
		}
	})
	t.Cleanup(keeper.Close)
	keeper.Send(protocol.Hello{ID: "pi:a", Name: "garden", Caps: []string{protocol.CapPrompt}})
	dial.WaitControl("Voice")
	dial.Play(gesture.Right())
	dial.WaitScreen("agent")
	return prompts, keeper.Send
}

func next(t *testing.T, prompts chan string) string {
	t.Helper()
	select {
	case prompt := <-prompts:
		return prompt
	case <-time.After(dialtest.Patience):
		require.FailNow(t, "no prompt came")
		return ""
	}
}

func TestTheDialShowsTheWordsAndThenTheTile(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	prompts, send := listen(t, rig, dial)
	dial.Say("Water the tomatoes")
	require.True(t, dial.WaitText("Water the tomatoes").Shows("garden"))
	require.Equal(t, "Water the tomatoes", next(t, prompts))
	send(protocol.TurnStarted{ID: "pi:a", Text: "Watering"})
	require.Equal(t, "agent", dial.WaitText("Watering").Screen)
}

func TestBackDiscardsTheWords(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	prompts, _ := listen(t, rig, dial)
	dial.Say("Drop the table")
	dial.Tap("Discard")
	dial.Say("Keep the table")
	dial.Tap("Send")
	require.Equal(t, "Keep the table", next(t, prompts))
}

func TestTheVariableReachesAHubThatAnAdapterStarted(t *testing.T) {
	t.Parallel()
	rig := dialtest.New(t)
	rig.Env = append(rig.Env, speech.Variable+`=sh -c 'echo "$0" $(head -c4 "$1") \; $2' {lang} {wav} "$HOME"x`)
	require.Zero(t, rig.Spawn("event", "turn.done", "--ttl", "1s").Wait())
	rig.WaitStatus("the event's tile to go", func(s protocol.Status) bool { return len(s.Sessions) == 0 })
	dial := rig.AttachDial()
	prompts, _ := listen(t, rig, dial)
	dial.BeginRecording()
	dial.EndRecording()
	require.Regexp(t, `^en RIFF ; /.*x$`, next(t, prompts))
}

func TestAKilledHubLeavesNoAudioAndNoTranscriber(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	folder := rig.Client.Home
	listen(t, rig, dial)
	require.NoError(t, folder.SaveVoice([]string{"sh", "-c", `sleep 600 & echo $! >"$0"; wait`, folder.Path("child")}))
	dial.BeginRecording()
	dial.EndRecording()
	var child process.ID
	require.Eventually(t, func() (running bool) {
		text, _ := os.ReadFile(folder.Path("child"))
		pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
		child, running = process.Find(pid)
		return running
	}, dialtest.Patience, 10*time.Millisecond)

	rig.KillHub()
	require.Eventually(t, func() bool {
		left, err := os.ReadDir(folder.Path("takes"))
		return err == nil && len(left) == 0 && !child.Running()
	}, dialtest.Patience, 10*time.Millisecond)

	require.NoError(t, os.WriteFile(folder.Path("takes", "from a power cut"), nil, 0o600))
	rig.StartHub()
	require.NoDirExists(t, folder.Path("takes"))
}

func TestAFaultIsSeenWhileTheTargetWorksOn(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	_, send := listen(t, rig, dial)
	gate := rig.Client.Home.Path("gate")
	script := `until [ -e "$0" ]; do sleep 0.05; done; echo no model >&2; exit 1`
	require.NoError(t, rig.Client.Home.SaveVoice([]string{"sh", "-c", script, gate}))
	dial.BeginRecording()
	dial.EndRecording()
	send(protocol.TurnStarted{ID: "pi:a", Text: "Digging"})
	dial.WaitFor("the turn", func(scene.Scene) bool {
		var dump struct{ Sessions []struct{ Working bool } }
		dial.Diag("diag.dump", &dump)
		return dump.Sessions[0].Working
	})
	require.Equal(t, "voice", dial.Scene().Screen)
	require.NoError(t, os.WriteFile(gate, nil, 0o600))
	require.True(t, dial.WaitText("sh failed: no model").Shows("Digging"))
}

func TestADenialIsSpokenToACardAndTheAnswerReadWhole(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	require.NoError(t, rig.Client.Home.SaveVoice([]string{"echo", "Use the other folder"}))
	answers := make(chan protocol.Reply, 1)
	keeper := rig.Client.Keep(func(m protocol.Message) {
		if answer, ok := m.(protocol.Answer); ok {
			answers <- answer.Reply
		}
	})
	defer keeper.Close()
	keeper.Send(protocol.Hello{ID: "pi:a", Caps: []string{protocol.CapApprove}, Details: protocol.Details{Branch: "fix/tax"}},
		protocol.Question{ID: "pi:a", RequestID: "r", Kind: protocol.RequestCommand, Title: "Run", Detail: "make", Folder: "/a", TakesText: true})
	require.True(t, dial.WaitControl("Reply").Shows("fix/tax"))
	dial.Tap("Reply")
	dial.Tap("Deny and say why")
	dial.WaitText("Tap to send")
	time.Sleep(limits.Guard + 100*time.Millisecond)
	dial.EndRecording()
	dial.WaitText("Use the other folder")
	require.Empty(t, answers)
	dial.Tap("Send")
	require.Equal(t, protocol.Reply{Decision: protocol.DecideDeny, Text: "Use the other folder"}, <-answers)

	keeper.Send(protocol.Summary{ID: "pi:a", Answer: "Moved it.\n\n" + strings.Repeat("And **checked** it. ", 10) + "THE MIDDLE.\n\nPush now?"})
	require.False(t, dial.WaitText("Push now?").Shows("THE MIDDLE"))
	dial.Tap("Read")
	dial.WaitText("checked it. THE MIDDLE.")
}

func TestAStoredLanguageTakesThePlaceOfTheDials(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	listen(t, rig, dial)
	require.NoError(t, rig.Client.Home.SaveVoiceSetup(home.Voice{Language: "yue"}))
	require.NoError(t, rig.Client.Home.SaveVoice([]string{"echo", "heard in", "{lang}"}))
	dial.BeginRecording()
	dial.EndRecording()
	dial.WaitText("heard in yue")
}

func TestTheWordsForASessionThatEndedCanBeReadLater(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	_, send := listen(t, rig, dial)
	require.NoError(t, rig.Client.Home.SaveVoice([]string{"echo", "Water the tomatoes"}))
	// The take and the goodbye reach the hub on different sockets, and the take must be first.
	monitor := rig.Spawn("monitor")
	dial.WaitFor("the monitor", func(scene.Scene) bool {
		send(protocol.TurnDone{ID: "pi:a"})
		return strings.Contains(monitor.Stdout.String(), "turn.done")
	})
	dial.BeginRecording()
	dial.WaitFor("the take at the hub", func(scene.Scene) bool { return strings.Contains(monitor.Stdout.String(), "voice.begin") })
	send(protocol.Bye{ID: "pi:a"})
	require.True(t, dial.WaitText("No agent to send that to").Shows("Water the"))
	voice := rig.Spawn("voice")
	require.Zero(t, voice.Wait())
	require.Contains(t, voice.Stdout.String(), "  Water the tomatoes\n")
}
