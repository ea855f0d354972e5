// Package harness holds what the adapters of coding-agent harnesses share: running as a hook or a bridge, and telling
// the hub of a session. Package toolcall makes their requests, and package install connects them. Each harness is a
// folder below this one, and a line in package all.
package harness

import (
	"context"
	"syscall"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
)

// What a model is told.
const (
	DeniedMessage  = "Denied on the dial"
	StoppedMessage = "Stopped from the dial"
)

// Denial returns what a model is told of a denial, with the person's reason if they gave one.
func Denial(reply protocol.Reply) string {
	if reply.Text == "" {
		return DeniedMessage
	}
	return DeniedMessage + ". The user says: " + reply.Text
}

// A Hooked harness runs `agent-dial NAME EVENT` on each event.
type Hooked interface {
	// Name is its word on the command line and in session ids.
	Name() string
	// Hook handles one event, whose JSON it gets by calling read. It returns the decision to print, or nil.
	Hook(ctx context.Context, event string, read func(payload any) error) (decision any, err error)
}

// UnfiredMark is an empty file that install leaves and any hook deletes, which costs a hook one system call.
func UnfiredMark(dir home.Dir, harness string) string { return dir.Path(harness + ".unfired") }

func noteFired(dir home.Dir, harness string) { _ = syscall.Unlink(UnfiredMark(dir, harness)) }
