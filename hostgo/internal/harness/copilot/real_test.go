//go:build unix

package copilot_test

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/claude"
	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

type fields = map[string]any

const dialog = "Do you want to"

var form = modeltest.Use("ask_user", fields{
	"message":         "Which database?",
	"requestedSchema": fields{"properties": fields{"store": fields{"type": "string", "enum": []string{"Postgres", "SQLite"}}}},
})

// start also gives the project the dial's hooks for Claude Code, which Copilot runs. Every wait for one tile shows
// that they make no second.
func start(t *testing.T) (*harnesstest.Agent, harnesstest.Pinned) {
	a := harnesstest.NewAgent(t)
	copilot := a.SetUp("copilot")
	a.Install("copilot")
	hooks, err := claude.HooksJSON(install.Binary(a.Client.Home))
	require.NoError(t, err)
	harnesstest.WriteFile(t, a.File(".claude/settings.json"), string(hooks), 0o600)
	return a, copilot
}

func TestRealExtension(t *testing.T) {
	a, copilot := start(t)
	a.Open(copilot, "wants elevated permissions", "--experimental")
	a.Dismiss("wants elevated permissions", harnesstest.Enter)
	assert.Equal(t, "app", a.AwaitTile("idle").Name)

	a.Type("on-the-dial", copilot.Shell("touch denied"), copilot.Shell("mkdir one"), copilot.Shell("mkdir two"),
		modeltest.Use("create", fields{"path": a.File("notes"), "file_text": "a\nb\n"}), copilot.Shell("touch here"), form)
	a.Reply("touch denied", harnesstest.DenyWith("not that one"))
	a.Reply("mkdir one", protocol.Reply{Decision: protocol.DecideAlways})
	a.Allow("+2 -0")
	a.Dial.WaitText("touch here")
	a.AllowAtTerminal("touch here", "here")
	a.Dial.WaitText("Which database?")
	a.Pick("SQLite")
	a.AwaitRecap("on-the-dial")
	assert.NoFileExists(t, a.File("denied"))
	assert.DirExists(t, a.File("two"))
	assert.Equal(t, "a\nb\n", harnesstest.ReadFile(t, a.File("notes")))
	assert.Contains(t, a.Model.Heard(), "not that one")
	assert.Contains(t, a.Model.Heard(), "User responded: SQLite")
	usage := a.AwaitOutcome(protocol.OutcomeDone).Usage
	assert.True(t, usage.Model == "mock-1" && usage.ContextPercent != nil, usage)

	a.Type("go-wrong", modeltest.Fail(400, "out of order"))
	a.AwaitFailure("out of order")

	a.Type("go-no-further", copilot.Shell("touch denied"))
	a.Await(dialog)
	a.Reply("touch denied", harnesstest.DenyAndStop())
	a.AwaitGone(dialog) // Until then it would take the next keys.
	a.AwaitOutcome(protocol.OutcomeStopped)

	a.Model.On("sub-task", copilot.Shell(harnesstest.LongCommand))
	a.Type("hand-over", modeltest.Use("task", fields{"name": "worker", "description": "Work", "prompt": "sub-task", "agent_type": "general-purpose"}))
	a.Allow("echo $$")
	assert.Equal(t, new(1), a.AwaitTile("working").Usage.Subagents)
	a.StopLongCommand()

	a.Script("spoken words")
	a.Dial.Say("spoken words")
	a.AwaitRecap("spoken words")
	a.PressUntil("\x03", func() bool { status, _ := a.Client.Status(t.Context()); return len(status.Sessions) == 0 })
}

func TestRealHooks(t *testing.T) {
	a, copilot := start(t)
	a.Open(copilot, "? help")

	a.Model.On("sub-task", copilot.Shell("ls"))
	a.Type("wait-for-me", modeltest.Use("task", fields{"name": "worker", "description": "Work", "prompt": "sub-task", "agent_type": "general-purpose"}),
		copilot.Shell("env > variables"))
	a.AwaitWaiting("env > variables")
	a.AllowAtTerminal(dialog, "variables")
	a.AwaitRecap("wait-for-me")
	assert.NotContains(t, harnesstest.ReadFile(t, a.File("variables")), "COPILOT_PROJECT_DIR", "a Claude Code that it starts would have no tile")

	a.Type("go-wrong", modeltest.Fail(400, "out of order"))
	a.AwaitFailure("out of order")

	a.Type("ask-me", form)
	a.AwaitWaiting("Information requested")
	a.Dismiss("Other (type your answer)", harnesstest.Enter)
	a.AwaitRecap("ask-me")

	a.Type("run-slowly", copilot.Shell("touch started; until test -e 'go on'; do sleep 0.1; done"))
	a.AwaitWaiting("touch started")
	a.AllowAtTerminal(dialog, "started")
	a.AwaitTile("working")
	harnesstest.WriteFile(t, a.File("go on"), "", 0o600)
	a.AwaitRecap("run-slowly")

	a.KillHub()
	a.Type("no-hub", copilot.Shell("touch unheard"))
	require.Eventually(t, func() bool {
		kept, _ := exec.Command("grep", "-r", "A request", a.Client.Home.Path("postponed")).Output()
		return len(kept) > 0
	}, dialtest.Patience, 50*time.Millisecond, "no hook kept the request for the next hub")
	a.StartHub()
	a.AwaitWaiting("A request")
	a.AllowAtTerminal(dialog, "unheard")
	a.AwaitRecap("no-hub")

	a.Type("stop-me", copilot.Shell("touch unwanted"))
	a.AwaitWaiting("touch unwanted")
	a.Dismiss(dialog, harnesstest.Escape)
	a.AwaitOutcome(protocol.OutcomeStopped)

	a.DeleteBinary()
	a.Type("alone", copilot.Shell("touch without"))
	a.AllowAtTerminal(dialog, "without")
	a.Await("Did alone")
}

func TestRealHooksApproveWhenAskedTo(t *testing.T) {
	a, copilot := start(t)
	a.Env = append(a.Env, "AGENT_DIAL_APPROVE=1")
	a.Open(copilot, "? help")
	a.Type("on-the-dial", modeltest.Use("create", fields{"path": a.File("notes"), "file_text": "a\nb\n"}), copilot.Shell("touch denied"))
	a.Allow("+2 -0")
	a.Reply("touch denied", harnesstest.DenyWith("not that one"))
	a.AwaitRecap("on-the-dial")
	assert.FileExists(t, a.File("notes"))
	assert.NoFileExists(t, a.File("denied"))
	assert.Contains(t, a.Model.Heard(), "not that one")
}
