// Package remote opens an SSH session whose agents reach this computer's hub. It runs the person's own ssh, with
// their configuration, and forwards an adapter socket that the hub scopes to that host. docs/remote.md is its manual.
package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
)

const (
	// sshFailed is ssh's exit code for a fault of its own.
	sshFailed = 255
	retryGap  = 200 * time.Millisecond
	// The wait before logging in again doubles up to this.
	longestGap = 30 * time.Second
)

type visit struct {
	hub      client.Client
	args     Args
	tunnel   protocol.Tunnel
	settings settings
	notices  io.Writer
}

// Run lasts as long as the session. If ssh fails, it has said why and the error is an *exec.ExitError.
func Run(ctx context.Context, hub client.Client, args Args, notices io.Writer) error {
	if runtime.GOOS == "windows" {
		return errors.New("OpenSSH for Windows cannot share a connection; run this in WSL")
	}
	found, err := resolve(ctx, args)
	if err != nil {
		return err
	}
	computer, err := hub.Home.ComputerID(rand.Text)
	if err != nil {
		return err
	}
	v := visit{hub, args, found.tunnel(computer, args.destination), found, notices}
	if slices.Contains(args.session, "-N") {
		return v.stay(ctx)
	}
	return v.once(ctx, v.session)
}

// once logs in, opens the tunnel and keeps it for as long as during takes.
func (v visit) once(ctx context.Context, during func(context.Context, *connection) error) error {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	held, err := v.hub.OpenTunnel(ctx, v.tunnel)
	if err != nil {
		return err
	}
	helpers.Go(func() { v.holdSocket(ctx, held) })
	c, err := v.connect(ctx)
	if err != nil {
		return err
	}
	// Of several sessions to one account, the one with this lock carries the tunnel, and another takes over from it.
	carrier := flock.New(v.hub.Home.Path("ssh-" + v.tunnel.Key + ".lock"))
	defer func() {
		cancel()
		c.close()
		helpers.Wait()
		_ = carrier.Close()
	}()
	if carries, err := v.tryCarry(ctx, c, carrier); err != nil {
		return err
	} else if !carries {
		helpers.Go(func() { v.takeOver(ctx, c, carrier) })
	}
	return during(ctx, c)
}

// tryCarry takes turns with other sessions, so that when it returns the tunnel is up, whoever carries it.
func (v visit) tryCarry(ctx context.Context, c *connection, carrier *flock.Flock) (carries bool, err error) {
	turn := flock.New(carrier.Path() + ".turn")
	defer turn.Close()
	if _, err := turn.TryLockContext(ctx, retryGap/10); err != nil {
		return false, err
	}
	if carries, err = carrier.TryLock(); carries {
		if err = c.forward(ctx, v.hub.Home.TunnelSocket(v.tunnel.Key)); err != nil {
			_ = carrier.Unlock() // Another session's connection may be in better health.
		}
	}
	return carries, err
}

func (v visit) takeOver(ctx context.Context, c *connection, carrier *flock.Flock) {
	for client.Pause(ctx, retryGap) {
		carries, err := v.tryCarry(ctx, c, carrier)
		if err != nil && ctx.Err() == nil {
			fmt.Fprintf(v.notices, "agent-dial: this session no longer reaches the dial: %v\r\n", err)
		}
		if carries || err != nil {
			return
		}
	}
}

// holdSocket has each new hub open the host's socket again. Nothing on the host can start a hub.
func (v visit) holdSocket(ctx context.Context, held io.ReadCloser) {
	for gap := retryGap; ; gap = min(2*gap, 10*retryGap) {
		if held != nil {
			release := context.AfterFunc(ctx, func() { _ = held.Close() })
			_, _ = io.Copy(io.Discard, held)
			if !release() {
				return
			}
			_, gap = held.Close(), retryGap
		}
		if !client.Pause(ctx, gap) {
			return
		}
		held, _ = v.hub.OpenTunnel(ctx, v.tunnel) // Agents work on without the dial while this fails.
	}
}

// session is the person's shell or command. Its variables are set in the command line, as few servers accept any.
func (v visit) session(ctx context.Context, c *connection) error {
	options := []string{"-S", c.control, "-o", "ControlMaster=no", "-o", "ClearAllForwardings=yes", "-o", "RemoteCommand=none"}
	variables := fmt.Sprintf("AGENT_DIAL_SOCKET='%s' %s=1", c.socket, client.DistantVariable)
	wanted := cmp.Or(v.args.command, v.settings["remotecommand"])
	command := "export " + variables + "; " + wanted
	if wanted == "" {
		command = "exec env " + variables + ` "$SHELL" -l`
		if !slices.Contains(v.args.session, "-t") {
			options = append(options, "-t") // A second one would force a terminal.
		}
	}
	cmd := ssh(ctx, v.args.line(options, v.args.session, command)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

// stay keeps a tunnel with no session, and logs in again whenever it drops. Only a failure at the start ends it.
func (v visit) stay(ctx context.Context) error {
	var gap time.Duration
	for client.Pause(ctx, gap) {
		gap = min(2*gap, longestGap)
		err := v.once(ctx, func(ctx context.Context, c *connection) error {
			fmt.Fprintf(v.notices, "Agents on %s reach the dial with:\n  export AGENT_DIAL_SOCKET='%s' %s=1\n",
				v.tunnel.Host, c.socket, client.DistantVariable)
			if <-c.ended; ctx.Err() == nil {
				fmt.Fprintln(v.notices, "The connection dropped. Reconnecting.")
			}
			gap = 5 * retryGap
			return nil
		})
		if gap == 0 {
			return err
		}
		if _, said := errors.AsType[*exec.ExitError](err); err != nil && !said && ctx.Err() == nil {
			fmt.Fprintln(v.notices, "agent-dial:", err)
		}
	}
	return nil
}
