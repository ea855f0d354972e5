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
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"agentdial/hostgo/internal/board"
	"agentdial/hostgo/toolchain"
)

// A workshop is the computer that a target runs on.
type workshop struct {
	*board.Host
	root      string // of the checkout
	boardName string
	build     func(root, board string) (dir string, err error)
}

// A dial is firmware that a target drives.
type dial struct{ *board.Conn }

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
	host, err := board.FromEnv(os.Stdin, os.Stdout)
	if err != nil {
		return err
	}
	w := &workshop{Host: host, root: ".", boardName: args[1], build: toolchain.BuildFirmware}
	targets := map[string]func(context.Context) error{
		"flash": w.flash, "captureScreens": w.captureScreens, "checkDevice": w.checkDevice, "monitor": w.monitor,
	}
	switch {
	case len(args) == 3 && args[0] == "restore":
		return w.Restore(ctx, args[2])
	case len(args) == 2 && targets[args[0]] != nil:
		return targets[args[0]](ctx)
	}
	return errUsage
}

// flash looks for the board first, since a build takes minutes.
func (w *workshop) flash(ctx context.Context) error {
	if _, err := w.Find(); err != nil {
		return err
	}
	dir, err := w.build(w.root, w.boardName)
	if err != nil {
		return err
	}
	return w.Flash(ctx, filepath.Join(dir, toolchain.ImageFile))
}
