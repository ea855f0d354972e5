package harnesstest

import (
	"os"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
)

// Shows reports whether text is on the screen now.
func (term *Terminal) Shows(text string) bool { return strings.Contains(term.text(), text) }

// PressUntil repeats keys until they have had their effect, since a dialog may show before it takes any.
func (term *Terminal) PressUntil(keys string, done func() bool) {
	term.t.Helper()
	next := time.Now().Add(100 * time.Millisecond)
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		require.True(term.t, time.Now().Before(deadline), "the terminal never took %q", keys)
		if time.Now().After(next) {
			term.Press(keys)
			next = time.Now().Add(time.Second)
		}
	}
}

// AllowAtTerminal takes the first choice of the dialog with this text, for a command that makes a file.
func (a *Agent) AllowAtTerminal(dialog, file string) {
	a.T.Helper()
	a.Await(dialog)
	a.PressUntil(Enter, func() bool {
		_, err := os.Stat(a.File(file))
		return err == nil
	})
}
