// Package dialtest is the rig for end-to-end tests: a scratch hub folder, a real hub process and the real firmware.
//
//	rig, dial := dialtest.Start(t)
//	ask := rig.Spawn("ask", "Ship it?", "Yes", "No")
//	dial.WaitText("Ship it?")
//	dial.Tap("Yes")
//	require.Equal(t, 0, ask.Wait())
//
// Every wait has a generous deadline, and says what the dial showed when it fails. Every process ends with the test.
package dialtest

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/testkit/testenv"
)

// Patience is how long any wait lasts before it fails the test.
const Patience = 45 * time.Second

const pollPeriod = 15 * time.Millisecond

// Rig is one user's computer.
type Rig struct {
	// Client reaches the rig's hub, and never starts one.
	Client client.Client
	// Env is the whole environment of the rig's commands. A later entry overrides an earlier one.
	Env []string

	t   testing.TB
	hub *Process
}

// Start returns a rig whose hub is running, and a dial that is attached to it.
func Start(t testing.TB) (*Rig, *Dial) {
	t.Helper()
	rig := New(t)
	rig.StartHub()
	return rig, rig.AttachDial()
}

// New returns a rig with no hub yet. It has a scratch HOME and looks at no serial port.
func New(t testing.TB) *Rig {
	t.Helper()
	folder, user := testenv.ShortDir(t), t.TempDir()
	rig := &Rig{
		t:      t,
		Client: client.Client{Home: home.Dir(folder), Timeout: Patience},
		Env:    []string{"AGENT_DIAL_HOME=" + folder, "AGENT_DIAL_PORT=none", "HOME=" + user, "PATH=" + os.Getenv("PATH")},
	}
	// This runs after the rig's processes have ended, for a hub that one of them started.
	t.Cleanup(func() {
		_ = rig.Client.Quit(context.Background()) // Usually there is none.
		endStrays(t, folder, filepath.Dir(user))
		if log, err := os.ReadFile(rig.Client.Home.Log()); err == nil && t.Failed() {
			t.Logf("hub log:\n%s", log)
		}
	})
	return rig
}

// Command returns an agent-dial command in the rig's environment, for the caller to run.
func (r *Rig) Command(args ...string) *exec.Cmd {
	r.t.Helper()
	command := exec.Command(testenv.Binary(r.t), args...)
	command.Env = r.Env
	return command
}

// Spawn starts an agent-dial command in the background.
func (r *Rig) Spawn(args ...string) *Process {
	r.t.Helper()
	return StartProcess(r.t, r.Command(args...))
}

// StartHub runs a hub and waits until it listens.
func (r *Rig) StartHub() {
	r.t.Helper()
	r.hub = r.Spawn("hub")
	r.WaitStatus("a hub", func(protocol.Status) bool { return true })
}

// KillHub ends the hub that StartHub ran, as a crash would.
func (r *Rig) KillHub() { r.hub.Kill() }

// RefuseAdaptersUntil stands in for a killed hub, and hangs up on each adapter, until one has sent this text.
func (r *Rig) RefuseAdaptersUntil(text string) {
	r.t.Helper()
	socket := r.Client.Home.AdapterSocket()
	require.NoError(r.t, os.Remove(socket))
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	require.NoError(r.t, err)
	defer listener.Close()
	require.NoError(r.t, listener.SetDeadline(time.Now().Add(Patience)))
	for heard := []byte{}; !bytes.Contains(heard, []byte(text)); {
		adapter, err := listener.Accept()
		require.NoError(r.t, err, "no adapter sent %q", text)
		_ = adapter.SetDeadline(time.Now().Add(100 * time.Millisecond))
		heard, _ = io.ReadAll(adapter) // It ends at the deadline.
		adapter.Close()
	}
}

// HubLog returns what the hub that StartHub ran has logged.
func (r *Rig) HubLog() string { return r.hub.Stderr.String() }

// WaitStatus waits until the hub's status is as wanted, and returns it.
func (r *Rig) WaitStatus(what string, wanted func(protocol.Status) bool) protocol.Status {
	r.t.Helper()
	var status protocol.Status
	var err error
	if !poll(func() bool {
		status, err = r.Client.Status(r.t.Context())
		return err == nil && wanted(status)
	}) {
		r.t.Fatalf("waited in vain for %s; the status is %+v, error %v", what, status, err)
	}
	return status
}

// WaitLink waits until the hub has one dial, which has greeted it on a link such as protocol.LinkUSB.
func (r *Rig) WaitLink(link string) protocol.DialStatus {
	r.t.Helper()
	return r.WaitStatus("a dial on "+link, func(s protocol.Status) bool {
		return len(s.Dials) == 1 && s.Dials[0].Link == link && s.Dials[0].MAC != ""
	}).Dials[0]
}

// poll reports whether a condition came true within Patience.
func poll(condition func() bool) bool {
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); time.Sleep(pollPeriod) {
		if condition() {
			return true
		}
	}
	return false
}
