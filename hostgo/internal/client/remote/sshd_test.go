//go:build cgo && unix

package remote_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// host is OpenSSH's sshd on loopback, with keys and a home folder of its own. The test accepts the connections and
// hands each to an sshd, as inetd does, so it can also cut them.
type host struct {
	t      *testing.T
	folder string
	home   string

	mu    sync.Mutex
	wires []wire
}

type wire struct{ client, server io.Closer }

func startHost(t *testing.T, settings string) *host {
	t.Helper()
	t.Parallel()
	return newHost(t, settings)
}

func newHost(t *testing.T, settings string) *host {
	t.Helper()
	testenv.NeedProgram(t, "ssh-keygen")
	sshd := testenv.NeedProgram(t, "sshd", "/usr/sbin/sshd")
	if _, err := os.Stat("/run/sshd"); err != nil && os.Geteuid() == 0 {
		testenv.Lacks(t, "the folder /run/sshd, which sshd wants when root runs it")
	}
	h := &host{t: t, folder: testenv.ShortDir(t)}
	h.home = h.path("a home")
	require.NoError(t, os.Mkdir(h.home, 0o755))
	for _, key := range []string{"host", "user"} {
		require.NoError(t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", h.path(key)).Run())
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	h.write("sshd_config", `%[2]s
HostKey %[1]s/host
AuthorizedKeysFile %[1]s/user.pub
AuthenticationMethods publickey
StrictModes no
PermitUserRC no
SetEnv "HOME=%[3]s" "DIAL=%[4]s"
`, h.folder, settings, h.home, testenv.Binary(t))
	h.write("ssh_config", `Host build
HostName 127.0.0.1
Port %[2]d
IdentityFile %[1]s/user
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile %[1]s/known
StrictHostKeyChecking accept-new
KexAlgorithms curve25519-sha256
BatchMode yes
LogLevel ERROR
`, h.folder, listener.Addr().(*net.TCPAddr).Port)

	var servers sync.WaitGroup
	servers.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			servers.Go(func() { h.serve(sshd, conn) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		h.cut(true)
		servers.Wait()
	})
	return h
}

func (h *host) path(name string) string { return filepath.Join(h.folder, name) }

func (h *host) write(name, format string, args ...any) {
	require.NoError(h.t, os.WriteFile(h.path(name), fmt.Appendf(nil, format, args...), 0o600))
}

// serve tells sshd nothing when the client's end is closed under it, as when a network vanishes.
func (h *host) serve(sshd string, conn net.Conn) {
	defer conn.Close()
	server := exec.Command(sshd, "-i", "-E", h.path("log"), "-f", h.path("sshd_config"))
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		h.t.Error(err)
		return
	}
	h.mu.Lock()
	h.wires = append(h.wires, wire{conn, in})
	h.mu.Unlock()
	go func() {
		if _, err := io.Copy(in, conn); err == nil {
			_ = in.Close()
		}
	}()
	_, _ = io.Copy(conn, out)
	_, _ = io.Copy(io.Discard, out)
	_ = server.Wait()
}

// cut drops every connection, with or without the host noticing.
func (h *host) cut(noticed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, w := range h.wires {
		if _ = w.client.Close(); noticed {
			_ = w.server.Close()
		}
	}
}

// command returns `agent-dial ssh` to this host. There, $DIAL is the binary.
func (h *host) command(from *dialtest.Rig, args ...string) *exec.Cmd {
	command := from.Command(append([]string{"ssh", "build", "-F", h.path("ssh_config")}, args...)...)
	command.Env = append(command.Environ(), "TMPDIR="+h.folder)
	return command
}

// ssh runs that until it ends or the test does.
func (h *host) ssh(from *dialtest.Rig, args ...string) *dialtest.Process {
	p := dialtest.StartProcess(h.t, h.command(from, args...))
	h.t.Cleanup(p.Stop)
	return p
}

// detached runs agent-dial on the host and outside any session, as under tmux.
func (h *host) detached(socket string, args ...string) *dialtest.Process {
	command := exec.Command(testenv.Binary(h.t), args...)
	command.Env = []string{"HOME=" + h.home, "AGENT_DIAL_SOCKET=" + socket}
	return dialtest.StartProcess(h.t, command)
}
