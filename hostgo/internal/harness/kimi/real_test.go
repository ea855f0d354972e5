//go:build unix

package kimi_test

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
	kimi := a.SetUp("kimi")
	a.Install("kimi")
	a.Open(kimi, "Trust this project?")
	a.Dismiss("Trust this project?", harnesstest.Enter)
	a.Await("context:")

	answered := make(chan struct{})
	a.Type("ask-me", kimi.Shell("touch made; until test -e go; do sleep 0.1; done"), modeltest.Use("AskUserQuestion", harnesstest.Question()),
		modeltest.Reply{Text: "Did ask-me", Gate: answered})
	a.AwaitWaiting("$ touch made")
	a.AllowAtTerminal("Approve", "made")
	assert.Empty(t, a.AwaitTile("working").Caps)
	harnesstest.WriteFile(t, a.File("go"), "", 0o600)
	a.AwaitWaiting("Which database?")
	a.Await("Large")
	a.PressUntil(harnesstest.Enter, func() bool { return strings.Contains(a.Model.Heard(), "Postgres") })
	a.AwaitTile("working")
	close(answered)
	a.AwaitRecap("ask-me")
	assert.Equal(t, "mock", a.AwaitOutcome(protocol.OutcomeDone).Usage.Model)

	a.Type("go-wrong", modeltest.Fail(400, "out of order"))
	a.AwaitFailure("out of order")

	a.Type("take-long", modeltest.Hang("Let me think"))
	a.AwaitActivity("take-long")
	a.PressUntil(harnesstest.Escape, func() bool { return a.Shows("Interrupted") })
	a.AwaitOutcome(protocol.OutcomeStopped)

	a.DeleteBinary()
	a.Type("alone", kimi.Shell("touch without"))
	a.AllowAtTerminal("Approve", "without")
	a.Await("Did alone")
	assert.NotContains(t, a.Model.Heard(), "agent-dial")
	a.Kill()
	a.AwaitSessions(0)
}
