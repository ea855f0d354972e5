// Package harness holds what the adapters of coding-agent harnesses share: running as a hook or a bridge,
// installing, and putting tool calls into words. Each harness is a folder below this one, and a line in package all.
package harness

import (
	"context"
	"errors"

	"agentdial/hostgo/internal/sys/home"
)

// ErrNotConnected is what Check reports for a harness that has none of the dial's hooks.
var ErrNotConnected = errors.New("not connected")

// A Harness is a coding agent that the dial can be connected to. In its methods, dir is the dial's own folder.
type Harness interface {
	// Name is its word on the command line and in session ids.
	Name() string
	// Title is what its makers call it.
	Title() string
	// Advice is what a person should know once it is connected.
	Advice() string
	// Found reports whether it seems to be on this computer.
	Found() bool

	// Install returns the changes that connect it to Binary(dir), and makes none.
	Install(dir home.Dir) ([]Change, error)
	// Uninstall returns the changes that undo Install, and makes none.
	Uninstall(dir home.Dir) ([]Change, error)
	// Check returns nil if it is connected, and otherwise an error that says how to fix that.
	Check(dir home.Dir) error
}

// A Hooked harness runs `agent-dial NAME EVENT` on each event.
type Hooked interface {
	Harness
	// Hook handles one event, whose JSON it gets by calling read. It returns the decision to print, or nil.
	Hook(ctx context.Context, event string, read func(payload any) error) (decision any, err error)
}
