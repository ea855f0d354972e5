//go:build unix

package goose_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

func TestRealSession(t *testing.T) {
	a := harnesstest.NewAgent(t)
	goose := a.SetUp("goose")
	a.Env = append(a.Env, "GOOSE_MODE=auto", "GOOSE_PROVIDER_SKIP_BACKOFF=true")
	a.Install("goose")
	a.Open(goose, "goose is ready", "session")
	assert.Equal(t, "app", a.AwaitTile("idle").Name)

	a.Await("Enter to send")
	a.Prompt("run-a-tool", goose.Shell("until test -e go; do sleep 0.1; done"))
	a.AwaitActivity("$ until test -e go; do sleep 0.1; done")
	harnesstest.WriteFile(t, a.File("go"), "", 0o600)
	a.AwaitRecap("run-a-tool")
	assert.Empty(t, a.AwaitOutcome(protocol.OutcomeDone).Caps)

	a.Await("Enter to send")
	a.Prompt("go-wrong", modeltest.Fail(400, "out of order"))
	a.AwaitFailure("no answer")

	a.DeleteBinary()
	a.Await("Enter to send")
	a.Prompt("no-binary", goose.Shell("touch without"))
	a.Await("Did **no-binary")
	assert.FileExists(t, a.File("without"))
	a.Kill()
	a.AwaitSessions(0)
}
