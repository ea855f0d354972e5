//go:build unix

package terminal

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/testenv"
)

func TestRealTmuxShowsThePane(t *testing.T) {
	program, socket := testenv.NeedProgram(t, "tmux"), filepath.Join(testenv.ShortDir(t), "tmux")
	standIns, lastCall := writeStandIns(t, "wezterm")
	t.Setenv("TMUX", "")
	t.Setenv("TERM", "xterm")
	tmux := func(args ...string) string {
		out, err := run(t.Context(), nil, program, append([]string{"-S", socket, "-f", os.DevNull}, args...)...)
		require.NoError(t, err, args)
		return out
	}
	t.Cleanup(func() { _ = exec.Command(program, "-S", socket, "kill-server").Run() })
	tmux("new-session", "-d", "-s", "mail", "cat")
	tmux("new-session", "-d", "-s", "work", "cat")
	pane := tmux("new-window", "-d", "-t", "work:3", "-P", "-F", "#{pane_id}", "cat")
	tmux("split-window", "-t", pane, "cat")
	place := Place{Terminal: protocol.Terminal{TmuxSocket: socket, TmuxPane: pane}}
	require.Equal(t, "It is in tmux work:3, which is detached", place.Raise(t.Context()))

	client := exec.Command(program, "-S", socket, "attach", "-t", "mail")
	client.Env = append(os.Environ(), "TERM_PROGRAM=WezTerm", "WEZTERM_PANE=7", "WEZTERM_UNIX_SOCKET=/w")
	screen, err := pty.Start(client)
	require.NoError(t, err)
	t.Cleanup(func() { _, _, _ = client.Process.Kill(), client.Wait(), screen.Close() })
	shown := func() string { return tmux("list-clients", "-F", "#{pane_id}") }
	require.Eventually(t, func() bool { return shown() != "" }, time.Minute, 20*time.Millisecond)

	remote := place
	remote.Host, remote.Folder = "build", "/srv"
	require.Equal(t, "It is on build, in /srv", remote.Raise(t.Context()))
	require.NotEqual(t, pane, shown())

	t.Setenv("PATH", standIns+":"+os.Getenv("PATH"))
	for range 2 { // The client is first in another session, and then in another window.
		require.Equal(t, "Opened in tmux work:3, in WezTerm", place.Raise(t.Context()))
		require.Equal(t, "/w wezterm cli --no-auto-start activate-pane --pane-id 7", lastCall())
		require.Equal(t, pane, shown())
		tmux("select-window", "-t", "work:0")
	}
	tmux("kill-pane", "-t", pane)
	require.Equal(t, "It is in tmux pane "+pane, place.Raise(t.Context()))
}

// writeStandIns returns a folder of programs that note their arguments, and a way to take the last note.
func writeStandIns(t *testing.T, names ...string) (folder string, lastCall func() string) {
	folder = t.TempDir()
	calls := filepath.Join(folder, "calls")
	t.Setenv("WEZTERM_UNIX_SOCKET", "")
	for _, name := range names {
		script := "#!/bin/sh\necho $WEZTERM_UNIX_SOCKET " + name + ` "$@" > ` + calls + "; echo ttys004\n"
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(script), 0o700))
	}
	return folder, func() string {
		called, _ := os.ReadFile(calls) // There is none before the first call.
		require.NoError(t, os.RemoveAll(calls))
		return strings.TrimSpace(string(called))
	}
}

func TestEachTerminalIsAskedInItsOwnWay(t *testing.T) {
	folder, lastCall := writeStandIns(t, "wezterm", "kitty", "osascript", "ps", "code", "tmux")
	t.Setenv("PATH", folder)
	for _, c := range []struct {
		terminal   protocol.Terminal
		call, line string
	}{
		{protocol.Terminal{Program: "WezTerm", Window: "7", Socket: "/w"}, "/w wezterm cli --no-auto-start activate-pane --pane-id 7", "Opened in WezTerm"},
		{protocol.Terminal{Program: "kitty", Window: "2", Socket: "unix:/k"}, "kitty @ --to unix:/k focus-window --match id:2", "Opened in kitty"},
		{protocol.Terminal{Program: "iTerm.app", Window: `w0t1p0:AB"C`}, `end run -- AB"C`, "Opened in iTerm2"},
		{protocol.Terminal{Program: "Apple_Terminal"}, "end run -- /dev/ttys004", "Opened in Terminal"},
		{protocol.Terminal{Program: "vscode"}, "code /shop", "Opened in VS Code"},
		{protocol.Terminal{Program: "kitty", Window: "2"}, "", "It is in kitty, in /shop"},
		{protocol.Terminal{Program: "WezTerm", Window: "--help"}, "", "It is in WezTerm, in /shop"},
		{protocol.Terminal{TmuxSocket: "/t", TmuxPane: "%1;"}, "", "It is in tmux pane %1;, in /shop"},
		{protocol.Terminal{}, "", "It is in a terminal, in /shop"},
	} {
		require.Equal(t, c.line, Place{Terminal: c.terminal, Folder: "/shop", PID: 9}.Raise(t.Context()))
		called := lastCall()
		require.Equal(t, c.call == "", called == "", c.line)
		require.True(t, strings.HasSuffix(called, c.call), called)
	}
}
