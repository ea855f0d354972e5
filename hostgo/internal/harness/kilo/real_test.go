//go:build unix

package kilo_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

// The package opencode tests the rest of the adapter.
func TestRealSession(t *testing.T) {
	a := harnesstest.NewAgent(t)
	kilo := a.SetUp("kilo")
	a.Env = append(a.Env, "KILO_FAST_BOOT=1", "KILO_TELEMETRY_LEVEL=off", "KILO_NO_DAEMON=1")
	a.Install("kilo")
	a.Open(kilo, "Ask anything")

	a.Type("on-the-dial", kilo.Shell("touch denied"), kilo.Shell("ls ."), kilo.Shell("ls .."), modeltest.Use("question", harnesstest.Question()))
	a.Reply("touch denied", harnesstest.DenyWith("not that one"))
	a.Reply("ls .", protocol.Reply{Decision: protocol.DecideAlways})
	a.Dial.WaitText("Which database?")
	a.Pick("SQLite")
	a.AwaitRecap("on-the-dial")
	assert.NoFileExists(t, a.File("denied"))
	assert.Contains(t, a.Model.Heard(), "not that one")
	assert.Contains(t, a.Model.Heard(), `="SQLite"`)
	tile := a.AwaitOutcome(protocol.OutcomeDone)
	assert.Equal(t, []string{"kilo", "mock-1"}, []string{tile.Harness, tile.Usage.Model})
	assert.NotNil(t, tile.Usage.ContextPercent)

	a.Prompt("go-wrong", modeltest.Fail(400, "out of order"))
	a.AwaitFailure("out of order")

	a.Prompt("run-long", kilo.Shell(harnesstest.LongCommand))
	a.Allow("echo $$")
	a.StopLongCommand()

	a.Script("spoken words")
	a.Dial.Say("spoken words")
	a.AwaitRecap("spoken words")
	a.Kill()
	a.AwaitSessions(0)
}
