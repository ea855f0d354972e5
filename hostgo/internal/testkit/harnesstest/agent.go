package harnesstest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/process"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

// LongCommand is a shell command that runs until it is stopped. See StopLongCommand.
const LongCommand = "sh -c 'echo $$ > pid; touch started; exec sleep 600'"

// An Agent is a real harness at a desk, with a scratch home, a project in it called app, and a mock model.
type Agent struct {
	Desk
	*Terminal
	Model         *modeltest.Model
	Home, Project string
}

// NewAgent returns one that is not yet configured or running. Only the test starts hubs.
func NewAgent(t *testing.T) *Agent {
	a := &Agent{Desk: NewDesk(t), Model: modeltest.Start(t)}
	var err error
	a.Home, err = filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	a.Project = filepath.Join(a.Home, "app")
	require.NoError(t, os.Mkdir(a.Project, 0o700))
	a.Env = append(a.Env, "HOME="+a.Home, "TMPDIR="+string(a.Client.Home), "AGENT_DIAL_NO_SPAWN=1",
		"PATH=/usr/bin:/bin", "TERM=xterm-256color", "SHELL=/bin/bash")
	return a
}

// Install connects a harness.
func (a *Agent) Install(name string) {
	a.T.Helper()
	require.Equal(a.T, 0, a.Spawn("install", name).Wait())
}

// DeleteBinary removes the program that Install pointed the harness at.
func (a *Agent) DeleteBinary() { require.NoError(a.T, os.Remove(install.Binary(a.Client.Home))) }

// File returns the path of a file in the project.
func (a *Agent) File(name string) string { return filepath.Join(a.Project, name) }

// Script makes the model give these replies to a cue, and then say the cue back.
func (a *Agent) Script(cue string, replies ...modeltest.Reply) {
	a.Model.On(cue, append(replies, modeltest.Reply{Text: "Did **" + cue + "**"})...)
}

// Prompt is Script, and then types the cue.
func (a *Agent) Prompt(cue string, replies ...modeltest.Reply) {
	a.T.Helper()
	a.Script(cue, replies...)
	a.Submit(cue)
}

// AwaitRecap waits until the turn of a cue has ended.
func (a *Agent) AwaitRecap(cue string) {
	a.T.Helper()
	a.AwaitOne("has the recap of "+cue, func(s protocol.SessionStatus) bool { return s.Recap == "Did "+cue && s.State == "idle" })
}

// AwaitHeard waits until the model has been sent this text.
func (a *Agent) AwaitHeard(text string) {
	a.T.Helper()
	require.Eventually(a.T, func() bool { return strings.Contains(a.Model.Heard(), text) }, dialtest.Patience, 20*time.Millisecond,
		"the model never heard %q", text)
}

// StopLongCommand waits until LongCommand runs, stops the turn on the dial, and waits until the command has ended.
func (a *Agent) StopLongCommand() {
	a.T.Helper()
	AwaitFile(a.T, a.File("started"))
	pid, err := strconv.Atoi(strings.TrimSpace(ReadFile(a.T, a.File("pid"))))
	require.NoError(a.T, err)
	runs := func() bool {
		_, running := process.Find(pid)
		return running
	}
	require.True(a.T, runs())
	a.AwaitTile("working")
	a.Stop()
	require.Eventually(a.T, func() bool { return !runs() }, dialtest.Patience, 20*time.Millisecond, "the command runs on")
	require.NoError(a.T, os.Remove(a.File("started")))
}

// RestartHub kills the hub under an open card, and waits until the next hub has that card.
func (a *Agent) RestartHub() {
	a.T.Helper()
	a.AwaitRequests(1)
	a.KillHub()
	a.StartHub()
	a.AwaitRequests(1)
	a.Dial.Reboot() // Otherwise it might still show the old hub's card.
	a.Dial.WaitConnected()
}
