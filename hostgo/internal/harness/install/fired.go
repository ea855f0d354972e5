package install

import (
	"os"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/sys/home"
)

// NeverFired reports whether none of a harness's hooks has run since they were last changed.
func NeverFired(dir home.Dir, h Harness) bool {
	_, err := os.Stat(harness.UnfiredMark(dir, h.Name()))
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
	change := Change{Path: harness.UnfiredMark(dir, h.Name()), Mode: 0o600, Own: true}
	if NeverFired(dir, h) {
		change.Before = []byte{}
	}
	return change
}
