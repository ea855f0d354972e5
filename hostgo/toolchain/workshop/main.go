// Workshop does the work of the mage targets that talk to a dial: flash, restore, captureScreens, checkDevice and
// monitor. docs/flashing.md is their manual.
//
// It is a program of its own because it links the firmware and generated code. Were that part of mage, a fault in
// either would keep mage from running the generators that mend it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/toolchain"
)

// A workshop is the computer that a target runs on.
type workshop struct {
	root  string // of the checkout
	board string
	home  home.Dir
	port  string // as AGENT_DIAL_PORT gives it
	in    io.Reader
	out   io.Writer

	list    func() ([]usb.Port, error)
	build   func(root, board string) (dir string, err error)
	lease   time.Duration // how long the hub keeps off the port unless it is told again
	timeout time.Duration // how long a dial may take to start or to answer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

var errUsage = errors.New("this program is run by mage; see `go tool mage -l`")

// run takes a target, a board and the target's own arguments.
func run(ctx context.Context, args []string) error {
	if len(args) < 2 {
		return errUsage
	}
	dir, err := home.FromEnv()
	if err != nil {
		return err
	}
	w := &workshop{
		root: ".", board: args[1], home: dir, port: os.Getenv("AGENT_DIAL_PORT"), in: os.Stdin, out: os.Stdout,
		list: usb.List, build: toolchain.BuildFirmware, lease: limits.Release, timeout: 30 * time.Second,
	}
	targets := map[string]func(context.Context) error{
		"flash": w.flash, "captureScreens": w.captureScreens, "checkDevice": w.checkDevice, "monitor": w.monitor,
	}
	switch {
	case len(args) == 3 && args[0] == "restore":
		return w.restore(ctx, args[2])
	case len(args) == 2 && targets[args[0]] != nil:
		return targets[args[0]](ctx)
	}
	return errUsage
}

func (w *workshop) say(format string, args ...any) { fmt.Fprintf(w.out, format+"\n", args...) }

// sleep returns early, with an error, at Ctrl-C.
func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
