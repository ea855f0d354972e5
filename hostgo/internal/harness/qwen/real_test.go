//go:build unix

package qwen_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

func TestRealSession(t *testing.T) {
	a := harnesstest.NewAgent(t)
	qwen := a.SetUp("qwen")
	a.Install("qwen")
	a.Open(qwen, "Type your message")
	assert.Equal(t, protocol.Usage{Model: "mock-1", Mode: "default"}, a.AwaitTile("idle").Usage)

	question := modeltest.Use("ask_user_question", harnesstest.Question())
	a.Type("on-the-dial", qwen.Shell("touch allowed"), qwen.Shell("touch denied"), qwen.Shell("touch handed-back"),
		question, question, question)
	a.Allow("touch allowed")
	a.Reply("touch denied", harnesstest.DenyWith("not that one"))
	a.Dial.WaitText("touch handed-back")
	a.Dial.Tap("At terminal")
	a.AwaitWaiting("touch handed-back")
	a.AllowAtTerminal("allow once", "handed-back")
	a.Dial.WaitText("Which database?")
	a.Pick("SQLite")
	a.AwaitHeard(`"Which database?": "SQLite"`)
	a.Reply("Which database?", harnesstest.OwnWords("DuckDB"))
	a.AwaitHeard(`"Which database?": "DuckDB"`)
	a.Reply("Which database?", protocol.Reply{Decision: protocol.DecideTerminal})
	a.AwaitWaiting("Which database?")
	// The two that were declined have left the dialog's words on the screen, so only the model can tell of its end.
	a.PressUntil(harnesstest.Enter, func() bool { return strings.Contains(a.Model.Heard(), "**Store**: Postgres") })
	a.AwaitRecap("on-the-dial")
	assert.FileExists(t, a.File("allowed"))
	assert.NoFileExists(t, a.File("denied"))
	assert.Contains(t, a.Model.Heard(), "not that one")
	assert.NotNil(t, a.AwaitOutcome(protocol.OutcomeDone).Usage.ContextPercent)

	a.Type("go-wrong", modeltest.Fail(400, "out of order"))
	a.AwaitFailure("out of order")

	a.Type("stop-me", qwen.Shell("touch unwanted"), qwen.Shell("touch never-asked"))
	a.AwaitRequests(1)
	a.Stop()
	a.Await("Stopped from the dial")
	assert.NoFileExists(t, a.File("unwanted"))
	assert.NotContains(t, a.Model.Heard(), "Stopped from the dial", "the turn went on")

	a.Type("take-long", modeltest.Hang("Let me think"))
	a.AwaitActivity("take-long")
	a.PressUntil(harnesstest.Escape, func() bool { return a.Shows("Request cancelled") })
	a.AwaitOutcome(protocol.OutcomeStopped)
	a.Press("\x15") // Esc has put the prompt back.

	a.KillHub()
	a.DeleteBinary()
	a.Type("alone", qwen.Shell("touch without"))
	a.AllowAtTerminal("allow once", "without")
	a.Await("Did alone")
	assert.False(t, a.Shows("agent-dial"))
}
