//go:build unix

package gemini_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

type fields = map[string]any

const theirSettings = `{
  // Gemini CLI reads comments.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false}
}
`

const dialog = "Allow once"

func startGemini(t *testing.T) *harnesstest.Agent {
	node, program := harnesstest.NeedNode(t), harnesstest.NeedPinned(t, "@google/gemini-cli/bundle/gemini.js")
	a := harnesstest.NewAgent(t)
	a.Env = append(a.Env, "GEMINI_API_KEY=made-up-key", "GOOGLE_GEMINI_BASE_URL="+a.Model.URL, "GEMINI_CLI_NO_RELAUNCH=true")
	trusted, err := json.Marshal(fields{a.Project: "TRUST_FOLDER"})
	require.NoError(t, err)
	harnesstest.WriteFile(t, filepath.Join(a.Home, ".gemini", "trustedFolders.json"), string(trusted), 0o600)
	harnesstest.WriteFile(t, filepath.Join(a.Home, ".gemini", "settings.json"), theirSettings, 0o600)
	a.Install("gemini")

	cmd := exec.Command(node, program, "-m", "gemini-2.5-flash")
	cmd.Env, cmd.Dir = a.Env, a.Project
	a.Terminal = harnesstest.OpenTerminal(t, cmd)
	a.Await("Type your message")
	tile := a.AwaitTile("idle")
	assert.Equal(t, "app", tile.Name)
	assert.Equal(t, []string{protocol.CapStop}, tile.Caps)
	return a
}

func shell(command string) modeltest.Reply {
	reply := modeltest.Use("run_shell_command", fields{"command": command})
	reply.Text = "Let me look."
	return reply
}

// prompt repeats Enter, which Gemini CLI takes for a pasted line break if it comes soon after other keys.
func prompt(a *harnesstest.Agent, cue string, replies ...modeltest.Reply) {
	a.T.Helper()
	a.Script(cue, replies...)
	a.Press(cue)
	a.Await(cue)
	a.PressUntil(harnesstest.Enter, func() bool { return strings.Contains(a.Model.Heard(), cue) })
}

func awaitActivity(a *harnesstest.Agent, line string) {
	a.T.Helper()
	a.AwaitOne("shows "+line, func(s protocol.SessionStatus) bool { return s.State == "working" && s.Activity == line })
}

func TestRealTurns(t *testing.T) {
	a := startGemini(t)

	prompt(a, "make-a-file", shell("TOKEN=made-up touch made"))
	a.AwaitWaiting("$ TOKEN=*** touch made")
	a.AwaitRequests(0)
	a.AllowAtTerminal(dialog, "made")
	a.AwaitRecap("make-a-file")
	a.AwaitRequests(0)

	prompt(a, "change-my-mind", shell("touch unwanted"))
	a.AwaitWaiting("touch unwanted")
	a.Await(dialog)
	a.PressUntil(harnesstest.Escape, func() bool { return a.Shows("Request cancelled") })
	a.AwaitOutcome(protocol.OutcomeStopped)

	gate := make(chan struct{})
	held := modeltest.Use("write_file", fields{"file_path": "unwanted", "content": ""})
	held.Gate = gate
	prompt(a, "think-first", held)
	awaitActivity(a, "think-first")
	a.PressStop()
	a.AwaitStopping()
	close(gate)
	a.Await("stopped by hook: Stopped from the dial")
	a.AwaitOutcome(protocol.OutcomeStopped)

	prompt(a, "run-slowly", shell("touch started; until test -e go; do sleep 0.1; done; echo over-$((1+1))"))
	a.AwaitWaiting("touch started")
	a.AllowAtTerminal(dialog, "started")
	a.AwaitTile("working")
	a.PressStop()
	a.AwaitStopping()
	harnesstest.WriteFile(t, a.File("go"), "", 0o600)
	a.Await("execution stopped: Stopped from the dial")
	assert.NotContains(t, a.Model.Heard(), "over-2")
	assert.Equal(t, "gemini-2.5-flash", a.AwaitOutcome(protocol.OutcomeStopped).Usage.Model)
	assert.NoFileExists(t, a.File("unwanted"))

	prompt(a, "go-wrong", modeltest.Fail(400, "out of order"))
	a.AwaitFailure("no answer")

	first := a.AwaitTile("idle").ID
	a.Press("/clear")
	a.Await("/clear")
	a.PressUntil(harnesstest.Enter, func() bool { return !a.Shows("go-wrong") })
	a.AwaitOne("is new", func(s protocol.SessionStatus) bool { return s.ID != first })
	a.Kill()
	a.AwaitSessions(0)
}

func TestRealWithoutTheDial(t *testing.T) {
	a := startGemini(t)
	a.KillHub()
	prompt(a, "hub-dead", shell("touch first"))
	a.AllowAtTerminal(dialog, "first")
	a.Await("Did hub-dead")

	a.DeleteBinary()
	prompt(a, "binary-gone", shell("touch second"))
	a.AllowAtTerminal(dialog, "second")
	a.Await("Did binary-gone")
	assert.False(t, a.Shows("No such file") || a.Shows("failed"))
	assert.NotContains(t, a.Model.Heard(), "agent-dial")
}

func TestInstallDoctorAndUninstall(t *testing.T) {
	rig, home := dialtest.New(t), t.TempDir()
	rig.Env = append(rig.Env, "GEMINI_CLI_HOME="+home, "PATH=", "AGENT_DIAL_NO_SPAWN=1")
	run := func(code int, args ...string) string {
		t.Helper()
		process := rig.Spawn(args...)
		require.Equal(t, code, process.Wait(), process.Stdout.String())
		return process.Stdout.String()
	}
	file := filepath.Join(home, ".gemini", "settings.json")
	harnesstest.WriteFile(t, file, theirSettings, 0o600)
	assert.Contains(t, run(1, "doctor"), "run `agent-dial install gemini`")

	assert.Contains(t, run(0, "install"), "only at its terminal")
	installed := harnesstest.ReadFile(t, file)
	assert.Regexp(t, `"timeout": ?10000\b`, installed)
	assert.Regexp(t, `Gemini CLI +installed, but its hooks have never fired`, run(0, "doctor"))
	run(0, "gemini", "SessionStart")
	assert.Contains(t, run(0, "install"), "already connected")
	assert.Regexp(t, `ok +Gemini CLI +connected`, run(0, "doctor"))

	harnesstest.WriteFile(t, file, `{"hooksConfig": {"enabled": false},`+installed[1:], 0o600)
	assert.Contains(t, run(1, "doctor"), "switched off")
	harnesstest.WriteFile(t, file, installed, 0o600)
	run(0, "uninstall")
	assert.Equal(t, theirSettings, harnesstest.ReadFile(t, file))
}
