package remote

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
	"unicode"
)

const (
	// greeting starts the line with the host's folder, among whatever a login script prints.
	greeting = "agent-dial-folder="
	// lifeline makes a private folder on the host and names it. It then waits for the end of its input, so the
	// connection cannot outlive this process, however that ends.
	lifeline = `sh -c 'umask 077 && mkdir -p "$HOME/.agent-dial/ssh" && chmod 700 "$HOME/.agent-dial/ssh" && ` +
		`echo && echo "` + greeting + `$HOME/.agent-dial/ssh" && exec cat >/dev/null'`
	exitWait = 2 * time.Second
)

// connection is one login, which the tunnel and the person's session share, so a password is asked for once.
type connection struct {
	control string // the path of ssh's control socket
	socket  string // the path of the adapter socket on the host
	close   func()
	ended   chan struct{}
	err     error // why it ended
}

// ssh returns a command that is asked to leave when the context ends, so that it restores the terminal.
func ssh(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "ssh", args...)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, exitWait
	return cmd
}

// literal keeps ssh from taking part of a path for one of its tokens.
func literal(path string) string { return strings.ReplaceAll(path, "%", "%%") }

func (v visit) connect(ctx context.Context) (*connection, error) {
	folder, err := os.MkdirTemp("", "ad")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	c := &connection{control: literal(filepath.Join(folder, "c")), ended: make(chan struct{})}
	master := ssh(ctx, v.args.line(
		[]string{"-S", c.control, "-o", "ControlMaster=yes", "-o", "ControlPersist=no", "-o", "RemoteCommand=none"},
		[]string{"-T", "-o", "ServerAliveInterval=" + v.settings.keepAlive()}, lifeline)...)
	output, printed := io.Pipe()
	master.Stdout, master.Stderr = printed, os.Stderr
	_, c.err = master.StdinPipe() // It stays open until the command has been waited for.
	go func() {
		if c.err == nil {
			c.err = master.Run()
		}
		_ = printed.Close()
		_ = os.RemoveAll(folder)
		close(c.ended)
	}()
	c.close = func() {
		cancel()
		<-c.ended
	}

	hostFolder, greeted := readGreeting(output)
	go io.Copy(io.Discard, output) //nolint:errcheck // Nothing more is expected.
	if !greeted {
		c.close()
		if code := master.ProcessState.ExitCode(); code >= 0 && code != sshFailed { // Otherwise ssh failed, or was ended.
			return nil, errors.New("the host could not make ~/.agent-dial/ssh; it needs sh and a home folder that can be written")
		}
		return nil, cmp.Or(c.err, context.Canceled)
	}
	c.socket = hostFolder + "/" + v.tunnel.Key + ".sock"
	return c, nil
}

// readGreeting takes only a plain absolute path, since it goes into ssh's arguments and onto the terminal.
func readGreeting(output io.Reader) (folder string, ok bool) {
	odd := func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(`$'\[]`, r) }
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if folder, ok := strings.CutPrefix(lines.Text(), greeting); ok {
			return folder, strings.HasPrefix(folder, "/") && !strings.ContainsFunc(folder, odd)
		}
	}
	return "", false
}

// forward leads the host's socket to a local one. sshd never deletes a socket, and will not bind over an old one.
func (c *connection) forward(ctx context.Context, local string) error {
	if !c.through(ctx, "host", "rm -f '"+c.socket+"'") {
		return fmt.Errorf("the host did not clear %s; delete it there", c.socket)
	}
	if !c.through(ctx, "-O", "forward", "-R", "["+literal(c.socket)+"]:["+literal(local)+"]", "host") {
		return fmt.Errorf("the host did not forward %s; its sshd must allow forwarding (AllowStreamLocalForwarding, "+
			"AllowTcpForwarding), and that path may have 103 bytes", c.socket)
	}
	return nil
}

// through runs ssh over this connection or not at all: without the proxy, ssh would fall back on dialling "host".
func (c *connection) through(ctx context.Context, args ...string) (succeeded bool) {
	cmd := ssh(ctx, append([]string{"-F", os.DevNull, "-S", c.control, "-o", "ProxyCommand=false"}, args...)...)
	return cmd.Run() == nil
}
