package client

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	startPoll = 3 * time.Millisecond
	logBytes  = 1 << 20
)

// startHub starts a hub and connects to it. Of clients that race, the one with the lock starts it and the rest wait.
func (c Client) startHub(ctx context.Context, socket string) (unixConn, error) {
	if err := c.Home.Create(); err != nil {
		return nil, err
	}
	lock := flock.New(c.Home.Path("spawn.lock"))
	defer lock.Close()
	var exited <-chan error
	for {
		mine, err := lock.TryLock()
		if err != nil {
			return nil, err
		}
		ended := len(exited) > 0 // It is read before dialling, as a hub also exits on finding another.
		if conn, err := dial(socket); err == nil {
			return conn, nil
		}
		if mine && exited == nil {
			if exited, err = c.spawn(); err != nil {
				return nil, err
			}
		}
		if ended || !Pause(ctx, startPoll) {
			return nil, fmt.Errorf("it did not start; see %s", c.Home.Log())
		}
	}
}

// Detached returns a command of the dial's own that holds nothing of the caller's: no terminal, pipe, folder or key.
func (c Client) Detached(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = string(os.PathSeparator)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), withheld), "AGENT_DIAL_HOME="+string(c.Home))
	detach(cmd)
	return cmd
}

func (c Client) spawn() (exited <-chan error, err error) {
	flags := os.O_CREATE | os.O_WRONLY | os.O_APPEND
	if info, err := os.Stat(c.Home.Log()); err == nil && info.Size() > logBytes {
		flags |= os.O_TRUNC
	}
	log, err := os.OpenFile(c.Home.Log(), flags, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	hub := c.Detached(c.Spawn, "hub", "--exit-when-idle")
	hub.Dir, hub.Stderr = string(c.Home), log
	if err := hub.Start(); err != nil {
		return nil, err
	}
	done := make(chan error, 1)
	go func() { done <- hub.Wait() }()
	return done, nil
}

// withheld reports whether an environment entry is kept from the hub. Only what is known to be needed goes through.
func withheld(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	switch strings.ToUpper(name) {
	case "HOME", "PATH", "TMPDIR", "LANG", "TZ", "SYSTEMROOT", "USERPROFILE", "TEMP",
		"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS", // to raise a window
		"AGENT_DIAL_PORT", "AGENT_DIAL_STT":
		return false
	}
	return true
}
