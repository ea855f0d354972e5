package harnesstest

import (
	"bufio"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
	"github.com/stretchr/testify/require"
)

// Keys that a terminal sends.
const (
	Enter  = "\r"
	Escape = "\x1b"
)

const (
	patience      = time.Minute
	rows, columns = 50, 120
)

// A Terminal is a program under a pty. It keeps a screen, because such programs redraw only the cells that change.
type Terminal struct {
	t      testing.TB
	cmd    *exec.Cmd
	keys   *os.File
	screen vt10x.Terminal
}

// OpenTerminal starts a program, and hangs up on it when the test ends.
func OpenTerminal(t testing.TB, cmd *exec.Cmd) *Terminal {
	t.Helper()
	if signal.Ignored(syscall.SIGHUP) { // as under nohup. The program would inherit that, and outlast its hang-up.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	keys, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: rows, Cols: columns})
	require.NoError(t, err)
	term := &Terminal{t, cmd, keys, vt10x.New(vt10x.WithSize(columns, rows))}
	go func() {
		for output := bufio.NewReader(keys); term.screen.Parse(output) == nil; {
			continue
		}
	}()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the terminal shows:", term.text())
		}
		_ = cmd.Process.Signal(syscall.SIGHUP)
		insist := time.AfterFunc(patience, term.Kill)
		defer insist.Stop()
		_ = cmd.Wait()
		keys.Close()
	})
	return term
}

// Press sends keys.
func (term *Terminal) Press(keys string) {
	term.t.Helper()
	_, err := term.keys.WriteString(keys)
	require.NoError(term.t, err)
}

// Submit types a line and presses Enter once it shows, since keys that arrive together count as a paste.
func (term *Terminal) Submit(line string) {
	term.t.Helper()
	before := strings.Count(term.text(), line)
	term.Press(line)
	term.awaitCount(line, before+1)
	term.Press(Enter)
}

// Await waits until text is on the screen.
func (term *Terminal) Await(text string) {
	term.t.Helper()
	term.awaitCount(text, 1)
}

// Dismiss waits for a dialog with this text, and presses keys until it has gone. A harness ignores those that come
// just after a dialog appears.
func (term *Terminal) Dismiss(text, keys string) {
	term.t.Helper()
	term.Await(text)
	var pressed time.Time
	require.Eventually(term.t, func() bool {
		shown := strings.Contains(term.text(), text)
		if shown && time.Since(pressed) > 2*time.Second {
			_, _ = term.keys.WriteString(keys)
			pressed = time.Now()
		}
		return !shown
	}, patience, 20*time.Millisecond, "the terminal still shows %q", text)
}

// AwaitGone waits until text is not on the screen.
func (term *Terminal) AwaitGone(text string) {
	term.t.Helper()
	require.Eventually(term.t, func() bool { return !strings.Contains(term.text(), text) },
		patience, 20*time.Millisecond, "the terminal still shows %q", text)
}

func (term *Terminal) awaitCount(text string, count int) {
	term.t.Helper()
	require.Eventually(term.t, func() bool { return strings.Count(term.text(), text) >= count },
		patience, 20*time.Millisecond, "the terminal never showed %q", text)
}

// Kill ends the program with no chance to clean up.
func (term *Terminal) Kill() { _ = term.cmd.Process.Kill() }

func (term *Terminal) text() string { return strings.Join(strings.Fields(term.screen.String()), " ") }
