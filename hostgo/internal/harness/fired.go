package harness

import (
	"os"
	"syscall"

	"agentdial/hostgo/internal/sys/home"
)

// unfiredMark is an empty file that install leaves and any hook deletes, which costs a hook one system call.
func unfiredMark(dir home.Dir, h Harness) string { return dir.Path(h.Name() + ".unfired") }

// NeverFired reports whether none of a harness's hooks has run since they were last changed.
func NeverFired(dir home.Dir, h Harness) bool {
	_, err := os.Stat(unfiredMark(dir, h))
	return err == nil
}

// MarkUnfired returns the change that makes NeverFired true.
func MarkUnfired(dir home.Dir, h Harness) Change {
	change := UnmarkUnfired(dir, h)
	change.After = []byte{}
	return change
}

// UnmarkUnfired returns the change that undoes MarkUnfired.
func UnmarkUnfired(dir home.Dir, h Harness) Change {
	change := Change{Path: unfiredMark(dir, h), Mode: 0o600, Own: true}
	if NeverFired(dir, h) {
		change.Before = []byte{}
	}
	return change
}

func noteFired(dir home.Dir, h Harness) { _ = syscall.Unlink(unfiredMark(dir, h)) }
