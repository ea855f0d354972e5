//go:build unix

package goose_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/all"
	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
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

func TestRealRootAndSwitch(t *testing.T) {
	a := harnesstest.NewAgent(t)
	goose := a.SetUp("goose")
	root := t.TempDir()
	a.Env = append(a.Env, "GOOSE_PATH_ROOT="+root, "GOOSE_MODE=auto")
	fires := func() bool {
		harnesstest.WriteFile(t, harness.UnfiredMark(a.Client.Home, "goose"), "", 0o600)
		run := exec.Command(goose.Command[0], "run", "-t", "hello")
		run.Env, run.Dir = a.Env, a.Project
		require.Zero(t, dialtest.StartProcess(t, run).Wait())
		return !install.NeverFired(a.Client.Home, all.Named("goose"))
	}
	a.Install("goose")
	assert.True(t, fires())
	assert.Zero(t, a.Spawn("doctor").Wait())

	settings := filepath.Join(root, "config", "config.yaml") // goose has listed the plugin there.
	harnesstest.WriteFile(t, settings, strings.ReplaceAll(harnesstest.ReadFile(t, settings), "agent-dial:\n    enabled: true", "agent-dial:\n    enabled: false"), 0o600)
	assert.False(t, fires())
	doctor := a.Spawn("doctor")
	doctor.Wait()
	assert.Contains(t, doctor.Stdout.String(), "switched off by `plugins` in "+settings)
}
