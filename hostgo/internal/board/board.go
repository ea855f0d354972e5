// Package board works on a board over USB while the hub keeps off its port: it flashes it, backs it up and asks how it
// is. docs/flashing.md is its manual.
package board

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
)

// A Host is the computer that a board is plugged into.
type Host struct {
	Home home.Dir
	Port string // as AGENT_DIAL_PORT gives it
	In   io.Reader
	Out  io.Writer

	List    func() ([]usb.Port, error)
	Lease   time.Duration // how long the hub keeps off the port unless it is told again
	Timeout time.Duration // how long a dial may take to start or to answer
}

// FromEnv returns this computer, and talks to the person through in and out.
func FromEnv(in io.Reader, out io.Writer) (*Host, error) {
	dir, err := home.FromEnv()
	return &Host{
		Home: dir, Port: os.Getenv("AGENT_DIAL_PORT"), In: in, Out: out,
		List: usb.List, Lease: limits.Release, Timeout: 30 * time.Second,
	}, err
}

// Say prints a line.
func (h *Host) Say(format string, args ...any) { fmt.Fprintf(h.Out, format+"\n", args...) }

// Sleep returns early, with an error, at Ctrl-C.
func Sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
