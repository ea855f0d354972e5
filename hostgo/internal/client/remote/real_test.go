//go:build cgo && unix

package remote_test

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/harnesstest/claudetest"
	"agentdial/hostgo/internal/testkit/modeltest"
	"agentdial/hostgo/internal/testkit/testenv"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

func TestRealClaudeCodeWhileItsTunnelIsAway(t *testing.T) {
	a := harnesstest.NewAgent(t)
	program, env := claudetest.Setup(t, a.Home, a.Project, a.Model.URL)
	h := newHost(t, "")
	tunnel := h.ssh(a.Rig, linger)
	socket := tunnel.FirstLine()
	away := func(noticed bool, meanwhile func()) {
		h.cut(noticed)
		require.Equal(t, 255, tunnel.Wait())
		meanwhile()
		tunnel = h.ssh(a.Rig, linger)
		tunnel.FirstLine()
	}

	// It runs on the host and outside any session, as under tmux.
	env = append(env, "TERM=xterm-256color", "SHELL=/bin/bash", "TMPDIR="+h.folder, "AGENT_DIAL_SOCKET="+socket, client.DistantVariable+"=1")
	install, claude := exec.Command(testenv.Binary(t), "install", "claude"), exec.Command(program)
	install.Env, claude.Env, claude.Dir = env, env, a.Project
	require.NoError(t, install.Run())
	a.Terminal = harnesstest.OpenTerminal(t, claude)
	a.Await("❯")
	a.AwaitTile("idle")

	a.Model.On("go-ahead", modeltest.Use("Bash", map[string]any{"command": "touch made"}), modeltest.Reply{Text: "Shall I deploy it?"})
	a.Submit("go-ahead")
	a.AwaitRequests(1)
	away(true, func() {
		a.AwaitWaiting("touch made")
		time.Sleep(30 * time.Second)
	})
	a.AwaitWaiting("touch made")
	a.Dial.WaitText("touch made")

	away(false, func() {
		a.AllowAtTerminal("Do you want to proceed?", "made")
		a.Await("Shall I deploy it?")
	})
	require.Equal(t, "Shall I deploy it?", a.AwaitOutcome(protocol.OutcomeQuestion).Recap)
}
