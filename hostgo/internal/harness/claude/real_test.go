//go:build unix

package claude_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/harnesstest/claudetest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

// A realClaude is the pinned Claude Code with the plugin that `agent-dial install` gave it.
type realClaude struct {
	*harnesstest.Agent
	program string
}

func newRealClaude(t *testing.T) realClaude {
	a := harnesstest.NewAgent(t)
	program, env := claudetest.Setup(t, a.Home, a.Project, a.Model.URL)
	a.Env = append(a.Env, env...)
	a.Install("claude")
	return realClaude{a, program}
}

func (c realClaude) command(args ...string) *exec.Cmd {
	cmd := exec.Command(c.program, args...)
	cmd.Env, cmd.Dir = c.Env, c.Project
	return cmd
}

func (c realClaude) interact(args ...string) realClaude {
	c.Terminal = harnesstest.OpenTerminal(c.T, c.command(args...))
	c.Await("❯")
	assert.Equal(c.T, "app", c.AwaitTile("idle").Name)
	return c
}

func bash(command string) modeltest.Reply { return modeltest.Use("Bash", fields{"command": command}) }

func delegate() modeltest.Reply {
	return modeltest.Use("Agent", fields{"description": "Work", "prompt": "sub-task"})
}

func TestRealAllowCreatesAFileAndDenyDoesNot(t *testing.T) {
	c := newRealClaude(t)
	c.Model.On("two-files", bash("touch allowed"), bash("touch denied"))
	// Hooks that the person also keeps in settings of their own must not ask a second time.
	byHand := strings.ReplaceAll(printed(t, c.Spawn("install-claude")), " 'agent-dial'", " "+install.Binary(c.Client.Home))
	run := dialtest.StartProcess(t, c.command("--settings", byHand, "-p", "two-files"))
	c.Dial.WaitText("touch allowed")
	c.Dial.WaitControl("Allow")
	c.AwaitRequests(1)
	assert.NoFileExists(t, c.File("allowed"))
	c.Dial.Tap("Allow")
	c.Dial.WaitText("touch denied")
	c.Dial.Tap("Deny")

	assert.Contains(t, printed(t, run), modeltest.Finished)
	assert.FileExists(t, c.File("allowed"))
	assert.NoFileExists(t, c.File("denied"))
	assert.Contains(t, c.Model.Heard(), "Denied on the dial")
	assert.NotContains(t, c.Model.Heard(), "agent-dial")
	c.AwaitSessions(0)
}

func TestRealAnswersOnTheDial(t *testing.T) {
	c := newRealClaude(t).interact()

	c.Prompt("make-twice", bash("make one"), bash("make one"))
	c.Dial.Tap("Always")
	c.Dial.WaitText("Bash(make one")
	c.Dial.Tap("Yes")
	c.AwaitRecap("make-twice")
	assert.Contains(t, harnesstest.ReadFile(t, c.File(".claude/settings.local.json")), "Bash(make one")

	var captured struct {
		Input fields `json:"tool_input"`
	}
	require.NoError(t, json.Unmarshal([]byte(harnesstest.ReadFile(t, "testdata/PermissionRequest.ask-multi.json")), &captured))
	c.Prompt("ask-me", modeltest.Use("AskUserQuestion", captured.Input))
	for _, control := range []string{"SQLite", "Lint", "E2E", "Done"} {
		c.Pick(control)
	}
	c.AwaitRecap("ask-me")
	assert.Contains(t, c.Model.Heard(), `"Which database should we use?"="SQLite"`)
	assert.Contains(t, c.Model.Heard(), `"Which checks should run in CI?"="Lint, E2E"`)

	c.Prompt("write-notes", modeltest.Use("Write", fields{"file_path": c.File("notes"), "content": "a\nb\n"}))
	c.Dial.WaitText("+2 -0")
	c.ReadToAllow()
	c.Dial.Tap("Allow")
	c.AwaitRecap("write-notes")
	assert.Equal(t, "a\nb\n", harnesstest.ReadFile(t, c.File("notes")))

	c.Model.On("sub-task", bash("touch sub"))
	c.Prompt("hand-over", delegate())
	c.Dial.WaitText("subagent")
	c.ReadToAllow()
	c.Dial.Tap("Allow")
	harnesstest.AwaitFile(t, c.File("sub"))
	c.AwaitTile("idle")
}

func TestRealPlanApproval(t *testing.T) {
	c := newRealClaude(t).interact("--permission-mode", "plan")
	c.Prompt("Look around")
	c.AwaitRecap("Look around")
	planFile := regexp.MustCompile(`/\S+/plans/\S+\.md`).FindString(c.Model.Heard())
	harnesstest.WriteFile(t, planFile, "Add the flag.", 0o600)

	c.Prompt("propose-it", modeltest.Use("ExitPlanMode", fields{}), modeltest.Use("ExitPlanMode", fields{}), bash("touch planned"))
	c.Dial.WaitText("Add the flag.")
	c.Reply("plan", harnesstest.DenyWith("Also add a test"))
	c.AwaitHeard("The user says: Also add a test")
	c.AwaitRequests(1)
	c.ReadToAllow()
	c.Dial.Tap("Allow")
	c.Dial.WaitText("touch planned") // Approving a plan does not approve its commands.
	assert.Contains(t, c.Model.Heard(), "approved your plan")
}

func TestRealAnswersAtTheTerminal(t *testing.T) {
	c := newRealClaude(t).interact()

	c.Prompt("slow-step", bash("touch started; until test -e go; do sleep 0.1; done"), bash("touch second"))
	c.Dial.WaitControl("Deny")
	c.Dismiss("Do you want to proceed?", harnesstest.Enter)
	harnesstest.AwaitFile(t, c.File("started"))
	c.AwaitTile("working")
	harnesstest.WriteFile(t, c.File("go"), "", 0o600)

	c.Dial.WaitText("touch second")
	c.Dial.WaitControl("Deny")
	c.Dismiss("Do you want to proceed?", harnesstest.Escape)
	c.AwaitTile("idle")
	assert.NoFileExists(t, c.File("second"))

	c.Prompt("think-forever", modeltest.Reply{Gate: make(chan struct{})})
	c.AwaitTile("working")
	c.Press(harnesstest.Escape)
	c.AwaitTile("idle")
}

func TestRealStopAndPrompt(t *testing.T) {
	c := newRealClaude(t).interact("--allowedTools", "Bash(sh *)")
	assert.Contains(t, c.AwaitTile("idle").Caps, protocol.CapPrompt)

	c.Prompt("run-long", bash(harnesstest.LongCommand), bash("touch unwanted"))
	c.StopLongCommand()

	c.Prompt("ask-first", bash("touch unwanted"))
	c.AwaitRequests(1)
	c.Stop()
	c.Await("Interrupted")

	c.Model.On("sub-task", bash(harnesstest.LongCommand), bash("touch unwanted"))
	c.Prompt("hand-over", delegate())
	c.Await("Did hand-over")
	c.Model.On("</task-id>", bash("sh -c 'touch unwanted'"))
	c.StopLongCommand()
	c.Await("was stopped")

	c.Script("spoken words", bash("touch spoken"))
	c.Dial.Say("spoken words")
	c.RestartHub()
	c.Allow("touch spoken")
	c.AwaitRecap("spoken words")
	assert.Contains(t, c.Model.Heard(), "\nspoken words\n")
	assert.NotContains(t, c.Model.Heard(), "agent-dial")
	assert.NoFileExists(t, c.File("unwanted"))
}

func TestRealAModuleThatDoesNotLoadLeavesApprovals(t *testing.T) {
	c := newRealClaude(t)
	// Naming one event that the release lacks is enough for that.
	module := filepath.Join(c.Home, ".claude", pluginFolder, "hooks", "module.ts")
	harnesstest.WriteFile(t, module, strings.Replace(harnesstest.ReadFile(t, module), "turn.start", "turn.unheard", 1), 0o600)
	c.interact()
	c.Prompt("carry-on", bash("touch wanted"))
	assert.ElementsMatch(t, []string{"answer", "approve"}, c.AwaitTile("asking").Caps)
	c.Allow("touch wanted")
	c.AwaitRecap("carry-on")
	assert.FileExists(t, c.File("wanted"))
}

func TestRealHooksAloneStopAtTheNextTool(t *testing.T) {
	c := newRealClaude(t)
	// Install is told of a release without modules, and writes the plugin for that.
	older := t.TempDir()
	harnesstest.WriteFile(t, filepath.Join(older, "claude"), "#!/bin/sh\necho '2.1.199 (Claude Code)'\n", 0o700)
	command := c.Command("install", "claude")
	command.Env = append(slices.Clone(c.Env), "PATH="+older)
	require.NoError(t, command.Run())
	c.interact()
	held := func() (modeltest.Reply, func()) {
		gate, reply := make(chan struct{}), bash("true") // Claude Code runs it before the reply has ended.
		reply.Gate = gate
		return reply, func() { close(gate) }
	}

	reply, release := held()
	c.Prompt("think-first", reply, bash("touch unwanted"))
	assert.ElementsMatch(t, []string{"answer", "approve", "stop"}, c.AwaitTile("working").Caps)
	c.PressStop()
	c.AwaitStopping()
	release()
	c.Await("Stopped from the dial")
	c.AwaitOutcome(protocol.OutcomeStopped)

	c.Prompt("carry-on", bash("touch wanted"), bash("touch started; until test -e 'go on'; do sleep 0.1; done"))
	c.Allow("touch wanted")
	c.Dial.WaitText("touch started")
	c.Dial.Tap("At terminal")
	c.AwaitWaiting("touch started")
	c.AllowAtTerminal(proceed, "started")
	c.AwaitTile("working")
	harnesstest.WriteFile(t, c.File("go on"), "", 0o600)
	c.AwaitRecap("carry-on")

	reply, release = held()
	c.Model.On("sub-task", reply, bash("touch unwanted"))
	c.Prompt("hand-over", delegate())
	c.AwaitOne("has ended its own turn", func(s protocol.SessionStatus) bool { return s.Activity == "Waiting for subagents" })
	c.PressStop()
	c.AwaitStopping()
	release()
	c.AwaitHeard("</task-id>")
	c.AwaitTile("idle")
	assert.NoFileExists(t, c.File("unwanted"))
}

func TestRealWorksAloneAndStartsALastingHub(t *testing.T) {
	c := newRealClaude(t)
	c.Script("list-files", bash("ls"))
	runs := func() {
		t.Helper()
		run := dialtest.StartProcess(t, c.command("-p", "list-files"))
		assert.Equal(t, "Did **list-files**\n", printed(t, run))
		assert.Empty(t, run.Stderr.String())
	}
	// Claude Code checks the module against its own declarations, of which claude-code.d.ts is a sketch.
	report := printed(t, dialtest.StartProcess(t, c.command("plugin", "validate", filepath.Join(c.Home, ".claude", pluginFolder))))
	assert.Contains(t, report, "Validation passed")
	assert.NotContains(t, report, "error TS")

	c.KillHub()
	runs()
	c.Env = append(c.Env, "AGENT_DIAL_NO_SPAWN=")
	runs()
	c.AwaitSessions(0)
	c.DeleteBinary()
	runs()
	assert.NotContains(t, c.Model.Heard(), "agent-dial")
}

func TestRealParallelRequests(t *testing.T) {
	c := newRealClaude(t).interact()
	var reads modeltest.Reply
	for _, name := range []string{"first", "second", "third"} {
		path := filepath.Join(t.TempDir(), name)
		harnesstest.WriteFile(t, path, "inside "+name, 0o600)
		reads.Calls = append(reads.Calls, modeltest.Use("Read", fields{"file_path": path}).Calls...)
	}
	c.Prompt("read-three", reads)
	c.AwaitRequests(3)
	c.Dial.WaitControl("Deny")
	c.Dismiss("1 of 3", harnesstest.Enter)
	for _, left := range []int{2, 1} {
		name := strings.TrimPrefix(c.AwaitRequests(left)[0].Text, "Reading ")
		c.Dial.WaitText(name)
		c.Dial.Tap("Deny")
		c.AwaitRequests(left - 1)
		assert.NotContains(t, c.Model.Heard(), "inside "+name)
	}
	c.AwaitRecap("read-three")
	assert.Equal(t, 1, strings.Count(c.Model.Heard(), "\tinside "))
}

func TestRealLifecycle(t *testing.T) {
	c := newRealClaude(t).interact()
	first := c.AwaitTile("idle").ID

	c.Prompt("say-hello")
	c.AwaitRecap("say-hello")
	c.Submit("/compact")
	c.Await("Compacted")
	assert.Equal(t, first, c.AwaitTile("idle").ID)

	c.Submit("/clear")
	c.WaitStatus("a new session in the old one's place", func(s protocol.Status) bool {
		return len(s.Sessions) == 1 && s.Sessions[0].ID != first
	})

	c.Prompt("go-wrong", modeltest.Fail(400, "out of order"))
	c.AwaitFailure("out of order")

	c.Prompt("last-words", bash("touch never"))
	c.AwaitRequests(1)
	c.Kill()
	c.AwaitSessions(0)
	c.AwaitRequests(0)

	require.Equal(t, 0, c.Spawn("uninstall").Wait())
	assert.NoDirExists(t, filepath.Join(c.Home, ".claude", "skills"))
}
