//go:build unix

package acp_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/modeltest"
	"agentdial/hostgo/internal/testkit/testenv"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

type fields = map[string]any

// An editor is a client on ACP's own SDK, with a real agent behind the proxy.
type editor struct {
	*harnesstest.Agent
	harnesstest.Pinned
	process *dialtest.Process
	input   io.Writer
}

// openEditor also installs the agent's own hooks, so every wait for one tile shows that there are not two.
func openEditor(t *testing.T, name string) editor {
	node, script := harnesstest.NeedNode(t), harnesstest.NeedPinned(t, "../editor.ts")
	harnesstest.NeedPinned(t, "@agentclientprotocol/sdk")
	e := editor{Agent: harnesstest.NewAgent(t)}
	e.Pinned = e.SetUp(name)
	e.Install(name)
	cmd := exec.Command(node, slices.Concat([]string{script, testenv.Binary(t), "acp", "--"}, e.Command, []string{e.ACP})...)
	cmd.Env, cmd.Dir = e.Agent.Env, e.Project
	var err error
	e.input, err = cmd.StdinPipe()
	require.NoError(t, err)
	e.process = dialtest.StartProcess(t, cmd)
	e.await("ready", 1)
	return e
}

func (e editor) await(line string, times int) {
	e.T.Helper()
	require.EventuallyWithT(e.T, func(t *assert.CollectT) {
		shown := e.process.Stdout.String()
		assert.Equal(t, times, strings.Count(shown, line), "%q in:\n%s", line, shown)
	}, dialtest.Patience, 20*time.Millisecond)
}

func (e editor) prompt(cue string, replies ...modeltest.Reply) {
	e.Script(cue, replies...)
	fmt.Fprintln(e.input, "prompt", cue)
}

func TestRealAgents(t *testing.T) {
	for name, agent := range map[string]struct{ write, path, content, question string }{
		"gemini":  {"write_file", "file_path", "content", ""},
		"qwen":    {"write_file", "file_path", "content", "ask_user_question"},
		"copilot": {"create", "path", "file_text", ""},
		"kimi":    {"", "", "", "AskUserQuestion"},
		"goose":   {},
	} {
		t.Run(name, func(t *testing.T) {
			e := openEditor(t, name)
			tile := e.AwaitTile("idle")
			assert.Equal(t, []string{"app", name}, []string{tile.Name, tile.Harness})
			e.approve()
			if agent.write != "" {
				e.prompt("write-it", modeltest.Use(agent.write, fields{agent.path: e.File("notes"), agent.content: "a\nb\n"}))
				e.Allow("+2 -0")
				e.AwaitRecap("write-it")
				assert.Equal(t, "a\nb\n", harnesstest.ReadFile(t, e.File("notes")))
			}
			if agent.question != "" {
				e.prompt("ask-me", modeltest.Use(agent.question, harnesstest.Question()))
				e.Pick("SQLite")
				e.AwaitRecap("ask-me")
				assert.Contains(t, e.Model.Heard(), "SQLite")
			}
			if name != "goose" { // It takes 7 s to give up.
				e.prompt("go-wrong", modeltest.Fail(400, "out of order"))
				e.AwaitOne("failed", func(s protocol.SessionStatus) bool { return s.Outcome == protocol.OutcomeFailed })
			}
			e.stopAndSpeak()
			assert.Equal(t, name != "qwen", e.AwaitTile("idle").Usage.ContextPercent != nil)

			e.KillHub()
			opened := strings.Count(e.process.Stdout.String(), "dialog opened")
			e.prompt("no-hub", e.Shell("touch alone"))
			e.await("dialog opened", opened+1)
			fmt.Fprintln(e.input, "pick allow_once")
			e.await("no-hub ended: end_turn", 1)
			assert.FileExists(t, e.File("alone"))
		})
	}
}

func (e editor) approve() {
	e.prompt("first-wins", e.Shell("touch on-dial"), e.Shell("touch in-editor"), e.Shell("touch denied"))
	e.Allow("touch on-dial")
	e.await("dialog withdrawn", 1)
	e.await("dialog opened", 2)
	e.Dial.WaitText("touch in-editor")
	fmt.Fprintln(e.input, "pick allow_once")
	e.Dial.WaitText("touch denied")
	e.Dial.Tap("Deny")
	e.await("first-wins ended: end_turn", 1)
	e.AwaitTile("idle")
	e.AwaitRequests(0)
	assert.FileExists(e.T, e.File("on-dial"))
	assert.FileExists(e.T, e.File("in-editor"))
	assert.NoFileExists(e.T, e.File("denied"))
}

func (e editor) stopAndSpeak() {
	e.prompt("run-long", e.Shell(harnesstest.LongCommand))
	e.Allow("echo $$")
	e.StopLongCommand()
	e.await("run-long ended: cancelled", 1)
	assert.Equal(e.T, protocol.OutcomeStopped, e.AwaitTile("idle").Outcome)

	e.Script("spoken words")
	e.Dial.Say("spoken words")
	e.AwaitRecap("spoken words")
	e.await("user said spoken words", 1)
}
