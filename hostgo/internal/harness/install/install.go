// Package install connects harnesses to the dial and disconnects them, as lists of changes to files.
package install

import (
	"cmp"
	"errors"
	"os"
	"os/exec"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/sys/home"
)

// ErrNotConnected is what Check reports for a harness that has none of the dial's hooks.
var ErrNotConnected = errors.New("not connected")

// A Harness is a coding agent that the dial can be connected to. In its methods, dir is the dial's own folder.
type Harness interface {
	Name() string
	Title() string
	Advice() string
	Found() bool
	// SwitchedOff returns an error if its settings keep the dial's hooks from running.
	SwitchedOff() error
	// Shortfall says what the dial will lack and why, or nothing.
	Shortfall(dir home.Dir) string

	// Install returns the changes that connect it to Binary(dir), and makes none.
	Install(dir home.Dir) ([]Change, error)
	// Uninstall returns the changes that undo Install, and makes none.
	Uninstall(dir home.Dir) ([]Change, error)
	// Check returns nil if it is connected, and otherwise an error that says how to fix that.
	Check(dir home.Dir) error
}

// About is the part of a Harness that only describes it.
type About struct {
	Program, Product, Hint string
	// Config returns the harness's own folder.
	Config func() string
	// Namesake says that an unrelated program has the same command.
	Namesake bool
	Switches []Switch
}

// Name is its command, and its word in the dial's commands and session ids.
func (a About) Name() string { return a.Program }

// Title is what its makers call it.
func (a About) Title() string { return a.Product }

// Advice is what a person should know once it is connected.
func (a About) Advice() string { return a.Hint }

// Shortfall is nothing for most.
func (About) Shortfall(home.Dir) string { return "" }

// Found reports whether it is on PATH or its folder exists.
func (a About) Found() bool {
	_, notOnPath := exec.LookPath(a.Program)
	_, noFolder := os.Stat(a.Config())
	return notOnPath == nil && !a.Namesake || noFolder == nil
}

// ConfigFolder returns the folder that an environment variable names, or else one in the person's home.
func ConfigFolder(variable, usual string) string {
	here, _ := os.Getwd()
	return harness.WholePath(here, cmp.Or(os.Getenv(variable), "~/"+usual))
}
