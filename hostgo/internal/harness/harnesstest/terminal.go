package harnesstest

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
)

// Keys that a terminal sends.
const (
	Enter  = "\r"
	Escape = "\x1b"
	Down   = "\x1b[B"
)

const patience = time.Minute

// A full-screen program moves the cursor where a plain one would print spaces, so text is compared without either.
var layout = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(?:\a|\x1b\\)|[\s\x{a0}]`)

// A Terminal is a program under a pty.
type Terminal struct {
	t    testing.TB
	cmd  *exec.Cmd
	keys *os.File

	mu     sync.Mutex
	output []byte
	typed  int // how much output there was at the last key
}

// OpenTerminal starts a program, and hangs up on it when the test ends.
func OpenTerminal(t testing.TB, cmd *exec.Cmd) *Terminal {
	t.Helper()
	keys, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 120})
	require.NoError(t, err)
	terminal := &Terminal{t: t, cmd: cmd, keys: keys}
	go func() { _, _ = io.Copy(terminal, keys) }()
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGHUP)
		insist := time.AfterFunc(patience, terminal.Kill)
		defer insist.Stop()
		_ = cmd.Wait()
		keys.Close()
		if t.Failed() {
			shown := terminal.since(0)
			t.Log("the terminal's last output:", shown[max(0, len(shown)-2000):])
		}
	})
	return terminal
}

// Write takes the program's output.
func (term *Terminal) Write(data []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.output = append(term.output, data...)
	return len(data), nil
}

// Press sends keys.
func (term *Terminal) Press(keys string) {
	term.t.Helper()
	term.mu.Lock()
	term.typed = len(term.output)
	term.mu.Unlock()
	_, err := term.keys.WriteString(keys)
	require.NoError(term.t, err)
}

// Submit types a line and presses Enter once it shows, since keys that arrive together count as a paste.
func (term *Terminal) Submit(line string) {
	term.t.Helper()
	term.Press(line)
	term.Await(line)
	term.Press(Enter)
}

// Await waits for text to be printed after the last key.
func (term *Terminal) Await(text string) {
	term.t.Helper()
	wanted := layout.ReplaceAllString(text, "")
	require.Eventually(term.t, func() bool { return strings.Contains(term.since(term.typed), wanted) },
		patience, 20*time.Millisecond, "the terminal never showed %q", text)
}

// Kill ends the program with no chance to clean up.
func (term *Terminal) Kill() { _ = term.cmd.Process.Kill() }

func (term *Terminal) since(offset int) string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return layout.ReplaceAllString(string(term.output[offset:]), "")
}
