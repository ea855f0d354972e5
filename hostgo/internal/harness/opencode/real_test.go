//go:build unix

package opencode_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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

// A realOpenCode is the pinned OpenCode with the plugin that `agent-dial install` gave it.
type realOpenCode struct {
	*harnesstest.Agent
	program string
}

func newRealOpenCode(t *testing.T) realOpenCode {
	program := harnesstest.NeedPinned(t, "opencode-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1)+"/bin/opencode")
	a := harnesstest.NewAgent(t)
	a.Env = append(a.Env, "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"npm_config_offline=true")
	harnesstest.WriteFile(t, filepath.Join(a.Home, ".config", "opencode", "opencode.json"), `{
		"model": "mock/mock-1", "permission": {"bash": {"*": "ask", "mkdir *": "allow"}, "edit": "ask"},
		"provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "models": {"mock-1": {"limit": {"context": 100000, "output": 1000}}},
			"options": {"baseURL": "`+a.Model.URL+`/v1", "apiKey": "made-up"}}}}`, 0o600)
	a.Install("opencode")
	return realOpenCode{a, program}
}

func (o realOpenCode) command(args ...string) *exec.Cmd {
	cmd := exec.Command(o.program, args...)
	cmd.Env, cmd.Dir = o.Env, o.Project
	return cmd
}

func bash(command string) modeltest.Reply { return modeltest.Use("bash", fields{"command": command}) }

// OpenCode is slow to start, so one run goes through every step.
func TestRealSession(t *testing.T) {
	o := newRealOpenCode(t)
	o.Terminal = harnesstest.OpenTerminal(t, o.command())
	o.Await("Ask anything")
	o.approve()
	o.answer()
	o.reply()
	o.answerAtTheTerminalAndStop()
	o.promptInPlanMode()

	first := o.AwaitTile("idle").ID
	o.Submit("/new")
	o.Await("Ask anything")
	o.Prompt("go-wrong", modeltest.Fail(400, "out of order"))
	o.AwaitFailure("out of order")
	assert.NotEqual(t, first, o.AwaitOutcome(protocol.OutcomeFailed).ID)
	o.Kill()
	o.AwaitSessions(0)
}

func (o realOpenCode) approve() {
	require.NoError(o.T, os.Mkdir(o.File("below"), 0o700))
	o.Prompt("on-the-dial",
		modeltest.Use("bash", fields{"command": "touch allowed", "workdir": "below"}), bash("touch denied"),
		bash("ls one"), bash("ls two"), modeltest.Use("write", fields{"filePath": o.File("notes"), "content": "a\nb\n"}))
	o.RestartHub()
	assert.Equal(o.T, "app", o.AwaitTile("asking").Name)
	o.Allow("~/app/below")
	o.Dial.WaitText("touch denied")
	o.Dial.Tap("Deny")
	o.Dial.WaitText("ls one")
	o.Dial.Tap("Always")
	o.Dial.WaitText("bash: ls *")
	o.Dial.Tap("Yes")
	o.Allow("+2 -0")
	o.AwaitRecap("on-the-dial")
	assert.FileExists(o.T, o.File("below/allowed"))
	assert.NoFileExists(o.T, o.File("denied"))
	assert.Equal(o.T, "a\nb\n", harnesstest.ReadFile(o.T, o.File("notes")))
	assert.Contains(o.T, o.Model.Heard(), "Denied on the dial")
}

func (o realOpenCode) answer() {
	question := func(text string, multiple bool, labels ...string) fields {
		var options []fields
		for _, label := range labels {
			options = append(options, fields{"label": label, "description": ""})
		}
		return fields{"question": text, "header": "Choose", "multiple": multiple, "options": options}
	}
	o.Prompt("ask-me", modeltest.Use("question", fields{"questions": []fields{
		question("Which database?", false, "Postgres", "SQLite"), question("Which checks?", true, "Lint, strictly", "Unit", "E2E"),
	}}))
	for _, control := range []string{"SQLite", "Lint", "E2E", "Done"} {
		o.Pick(control)
	}
	o.AwaitRecap("ask-me")
	assert.Contains(o.T, o.Model.Heard(), `"Which database?"="SQLite", "Which checks?"="Lint, strictly, E2E"`)
}

func (o realOpenCode) reply() {
	options := []fields{{"label": "Redis", "description": ""}, {"label": "None", "description": ""}}
	o.Prompt("own-words", bash("touch unwanted"),
		modeltest.Use("question", fields{"questions": []fields{{"question": "Which cache?", "header": "Cache", "options": options}}}))
	o.Reply("touch unwanted", harnesstest.DenyWith("Use the other folder"))
	o.Reply("Which cache?", harnesstest.OwnWords("Valkey, please"))
	o.AwaitRecap("own-words")
	assert.Contains(o.T, o.Model.Heard(), "The user says: Use the other folder")
	assert.Contains(o.T, o.Model.Heard(), `"Which cache?"="Valkey, please"`)
	usage := o.AwaitTile("idle").Usage
	assert.Equal(o.T, []string{"mock-1", "build"}, []string{usage.Model, usage.Mode})
	require.NotNil(o.T, usage.ContextPercent)
	assert.InDelta(o.T, (modeltest.InputTokens+modeltest.OutputTokens)/1000.0, *usage.ContextPercent, 0.1)

	o.Prompt("go-too-far", bash("touch unwanted"), bash("mkdir further"))
	o.Reply("touch unwanted", harnesstest.DenyAndStop())
	o.AwaitOutcome(protocol.OutcomeStopped)
	assert.NoDirExists(o.T, o.File("further"))
}

func (o realOpenCode) answerAtTheTerminalAndStop() {
	o.Model.On("sub-task", bash(harnesstest.LongCommand), bash("mkdir unwanted"))
	o.Prompt("hand-over", modeltest.Use("task", fields{"description": "Work", "prompt": "sub-task", "subagent_type": "general"}))
	o.Dial.WaitText("(subagent)")
	o.Reply("sleep", protocol.Reply{Decision: protocol.DecideTerminal})
	o.AwaitWaiting("echo")
	assert.Equal(o.T, 1, *o.AwaitTile("asking").Usage.Subagents)
	o.Dismiss("Allow once", harnesstest.Enter)
	o.StopLongCommand()
	o.Await("interrupted")
	assert.NoDirExists(o.T, o.File("unwanted"))
}

// promptInPlanMode shows that spoken words keep the agent that the person chose.
func (o realOpenCode) promptInPlanMode() {
	o.Press("\t")
	o.Await("Plan")
	o.Prompt("look-around")
	o.AwaitRecap("look-around")
	o.Script("spoken words")
	o.Dial.Say("spoken words")
	o.AwaitRecap("spoken words")
	o.Await("Did spoken words ▣ Plan")
}

func TestRealWorksAlone(t *testing.T) {
	o := newRealOpenCode(t)
	o.KillHub()
	for _, cue := range []string{"no-hub", "no-binary"} {
		o.Script(cue, bash("mkdir "+cue))
		run := dialtest.StartProcess(t, o.command("run", cue))
		require.Equal(t, 0, run.Wait())
		assert.Contains(t, run.Stdout.String(), "Did **"+cue)
		assert.NotContains(t, run.Stderr.String(), "agent-dial")
		assert.DirExists(t, o.File(cue))
		if cue == "no-hub" {
			o.DeleteBinary()
		}
	}
}
