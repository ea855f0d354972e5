//go:build unix

package claude_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/dialtest"
	"agentdial/hostgo/internal/harness/harnesstest"
	"agentdial/hostgo/internal/harness/mockmodel"
	"agentdial/hostgo/internal/protocol"
)

// A realClaude is the pinned Claude Code with the hooks that `agent-dial install` gave it.
type realClaude struct {
	harnesstest.Desk
	*harnesstest.Terminal
	model         *mockmodel.Model
	program       string
	user, project string
}

func newRealClaude(t *testing.T) *realClaude {
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	program := harnesstest.NeedPinned(t, "@anthropic-ai/claude-code-"+platform+"/claude")
	user, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	c := &realClaude{Desk: harnesstest.NewDesk(t), model: mockmodel.Start(t), program: program, user: user, project: filepath.Join(user, "app")}

	const key = "made-up-key"
	c.Env = append(c.Env, "HOME="+user, "TMPDIR="+string(c.Client.Home), "PATH="+filepath.Dir(program)+":/usr/bin:/bin",
		"TERM=xterm-256color", "SHELL=/bin/bash", "ANTHROPIC_BASE_URL="+c.model.URL, "ANTHROPIC_API_KEY="+key,
		"DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "DISABLE_ERROR_REPORTING=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	state, err := json.Marshal(fields{
		"hasCompletedOnboarding": true, "hasSeenAutoDefaultNudge": true, "customApiKeyResponses": fields{"approved": []string{key}},
		"projects": fields{c.project: fields{"hasTrustDialogAccepted": true}},
	})
	require.NoError(t, err)
	harnesstest.WriteFile(t, filepath.Join(user, ".claude.json"), string(state), 0o600)
	harnesstest.WriteFile(t, filepath.Join(user, ".claude", "settings.json"), `{"permissions": {"defaultMode": "default"}}`, 0o600)
	require.NoError(t, os.Mkdir(c.project, 0o700))
	require.Equal(t, 0, c.Spawn("install", "claude").Wait())
	return c
}

func (c *realClaude) command(args ...string) *exec.Cmd {
	cmd := exec.Command(c.program, args...)
	cmd.Env, cmd.Dir = c.Env, c.project
	return cmd
}

func startInteractive(t *testing.T, args ...string) *realClaude {
	c := newRealClaude(t)
	c.Terminal = harnesstest.OpenTerminal(t, c.command(args...))
	c.Await("❯")
	assert.Equal(t, "app", c.AwaitTile("idle").Name)
	return c
}

// prompt starts a turn in which the model gives these replies, and then says the cue back.
func (c *realClaude) prompt(cue string, replies ...mockmodel.Reply) {
	c.T.Helper()
	c.model.On(cue, append(replies, mockmodel.Reply{Text: "Did **" + cue + "**"})...)
	c.Submit(cue)
}

func (c *realClaude) awaitRecap(cue string) {
	c.T.Helper()
	c.WaitStatus("the recap of "+cue, func(s protocol.Status) bool {
		return len(s.Sessions) == 1 && s.Sessions[0].Recap == "Did "+cue && s.Sessions[0].State == "idle"
	})
}

func (c *realClaude) awaitFile(name string) {
	c.T.Helper()
	require.EventuallyWithT(c.T, func(t *assert.CollectT) { assert.FileExists(t, c.file(name)) }, dialtest.Patience, 20*time.Millisecond)
}

func (c *realClaude) file(name string) string { return filepath.Join(c.project, name) }

func bash(command string) mockmodel.Reply { return mockmodel.Use("Bash", fields{"command": command}) }

func TestRealAllowCreatesAFileAndDenyDoesNot(t *testing.T) {
	c := newRealClaude(t)
	c.model.On("two-files", bash("touch allowed"), bash("touch denied"))
	run := dialtest.StartProcess(t, c.command("-p", "two-files"))
	c.Dial.WaitText("touch allowed")
	c.Dial.WaitControl("Allow")
	assert.NoFileExists(t, c.file("allowed"))
	c.Dial.Tap("Allow")
	c.Dial.WaitText("touch denied")
	c.Dial.Tap("Deny")

	assert.Contains(t, printed(t, run), mockmodel.Finished)
	assert.FileExists(t, c.file("allowed"))
	assert.NoFileExists(t, c.file("denied"))
	assert.Contains(t, c.model.Heard(), "Denied on the dial")
	assert.NotContains(t, c.model.Heard(), "agent-dial")
	c.AwaitSessions(0)
}

func TestRealAnswersOnTheDial(t *testing.T) {
	c := startInteractive(t)

	c.prompt("make-twice", bash("make one"), bash("make one"))
	c.Dial.Tap("Always")
	c.Dial.WaitText("Bash(make one")
	c.Dial.Tap("Yes")
	c.awaitRecap("make-twice")
	assert.Contains(t, harnesstest.ReadFile(t, c.file(".claude/settings.local.json")), "Bash(make one")

	var captured struct {
		Input fields `json:"tool_input"`
	}
	require.NoError(t, json.Unmarshal([]byte(harnesstest.ReadFile(t, "testdata/PermissionRequest.ask-multi.json")), &captured))
	c.prompt("ask-me", mockmodel.Use("AskUserQuestion", captured.Input))
	for _, control := range []string{"SQLite", "Lint", "E2E", "Done"} {
		c.Pick(control)
	}
	c.awaitRecap("ask-me")
	assert.Contains(t, c.model.Heard(), `"Which database should we use?"="SQLite"`)
	assert.Contains(t, c.model.Heard(), `"Which checks should run in CI?"="Lint, E2E"`)

	c.prompt("write-notes", mockmodel.Use("Write", fields{"file_path": c.file("notes"), "content": "a\nb\n"}))
	c.Dial.WaitText("+2 -0")
	c.ReadToAllow()
	c.Dial.Tap("Allow")
	c.awaitRecap("write-notes")
	assert.Equal(t, "a\nb\n", harnesstest.ReadFile(t, c.file("notes")))

	c.model.On("sub-task", bash("touch sub"))
	c.prompt("hand-over", mockmodel.Use("Agent", fields{"description": "Touch", "prompt": "sub-task"}))
	c.Dial.WaitText("subagent")
	c.ReadToAllow()
	c.Dial.Tap("Allow")
	c.awaitFile("sub")
	c.AwaitTile("idle")
}

func TestRealPlanApproval(t *testing.T) {
	c := startInteractive(t, "--permission-mode", "plan")
	c.prompt("Look around")
	c.awaitRecap("Look around")
	planFile := regexp.MustCompile(`/\S+/plans/\S+\.md`).FindString(c.model.Heard())
	harnesstest.WriteFile(t, planFile, "Add the flag.", 0o600)

	c.prompt("propose-it", mockmodel.Use("ExitPlanMode", fields{}), bash("touch planned"))
	c.Dial.WaitText("Add the flag.")
	c.ReadToAllow()
	c.Dial.Tap("Allow")
	c.Dial.WaitText("touch planned") // Approving a plan does not approve its commands.
	assert.Contains(t, c.model.Heard(), "approved your plan")
}

func TestRealAnswersAtTheTerminal(t *testing.T) {
	c := startInteractive(t)

	c.prompt("slow-step", bash("touch started; until test -e go; do sleep 0.1; done"), bash("touch second"))
	c.Dial.WaitControl("Deny")
	c.Await("Do you want to proceed?")
	c.Press(harnesstest.Enter)
	c.awaitFile("started")
	c.AwaitTile("working")
	harnesstest.WriteFile(t, c.file("go"), "", 0o600)

	c.Dial.WaitText("touch second")
	c.Dial.WaitControl("Deny")
	c.Press(harnesstest.Escape)
	c.AwaitTile("idle")
	assert.NoFileExists(t, c.file("second"))

	c.prompt("think-forever", mockmodel.Reply{Gate: make(chan struct{})})
	c.AwaitTile("working")
	c.Press(harnesstest.Escape)
	c.AwaitTile("idle")
}

func TestRealStop(t *testing.T) {
	c := startInteractive(t)

	gate := make(chan struct{})
	held := bash("touch unwanted")
	held.Gate = gate
	c.prompt("think-first", held)
	c.AwaitTile("working")
	c.Stop()
	close(gate)
	c.Await("Stopped from the dial")
	c.AwaitTile("idle")

	c.prompt("ask-first", bash("touch unwanted"))
	c.Stop()
	c.Await("Interrupted")

	c.prompt("carry-on", bash("ls"))
	c.awaitRecap("carry-on")
	assert.NoFileExists(t, c.file("unwanted"))
}

func TestRealStopReachesASubagent(t *testing.T) {
	c := startInteractive(t)
	gate := make(chan struct{})
	held := bash("touch unwanted")
	held.Gate = gate
	c.model.On("sub-task", held)
	c.prompt("hand-over", mockmodel.Use("Agent", fields{"description": "Touch", "prompt": "sub-task"}))
	c.WaitStatus("the end of the main turn", func(s protocol.Status) bool {
		return s.Sessions[0].Activity == "Waiting for subagents"
	})
	c.Stop()
	close(gate)
	require.Eventually(t, func() bool { return strings.Contains(c.model.Heard(), "</task-id>") }, dialtest.Patience, 20*time.Millisecond)
	c.AwaitTile("idle")
	assert.NoFileExists(t, c.file("unwanted"))
}

func TestRealParallelRequests(t *testing.T) {
	c := startInteractive(t)
	var reads mockmodel.Reply
	for _, name := range []string{"first", "second", "third"} {
		path := filepath.Join(t.TempDir(), name)
		harnesstest.WriteFile(t, path, "inside "+name, 0o600)
		reads.Calls = append(reads.Calls, mockmodel.Call{Tool: "Read", Input: fields{"file_path": path}})
	}
	c.prompt("read-three", reads)
	c.AwaitRequests(3)
	c.Await("Do you want to proceed?")
	c.Dial.WaitControl("Deny")
	c.Press(harnesstest.Enter)
	for _, left := range []int{2, 1} {
		name := strings.TrimPrefix(c.AwaitRequests(left)[0].Text, "Reading ")
		c.Dial.WaitText(name)
		c.Dial.Tap("Deny")
		c.AwaitRequests(left - 1)
		assert.NotContains(t, c.model.Heard(), "inside "+name)
	}
	c.awaitRecap("read-three")
	assert.Equal(t, 1, strings.Count(c.model.Heard(), "\tinside "))
}

func TestRealLifecycle(t *testing.T) {
	c := startInteractive(t)
	first := c.AwaitTile("idle").ID

	c.prompt("say-hello")
	c.awaitRecap("say-hello")
	c.Submit("/compact")
	c.Await("Compacted")
	assert.Equal(t, first, c.AwaitTile("idle").ID)

	c.Submit("/clear")
	c.WaitStatus("a new session in the old one's place", func(s protocol.Status) bool {
		return len(s.Sessions) == 1 && s.Sessions[0].ID != first
	})

	c.prompt("go-wrong", mockmodel.Reply{Refusal: "out of order"})
	c.Dial.WaitText("out of order")
	c.AwaitTile("idle")

	c.prompt("last-words", bash("touch never"))
	c.AwaitRequests(1)
	c.Kill()
	c.AwaitSessions(0)
	c.AwaitRequests(0)
}
