package harness

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"agentdial/hostgo/internal/protocol"
)

// Locate returns where a session in a folder is: on which branch, and at which terminal.
func Locate(folder string) protocol.Details {
	return protocol.Details{Branch: Branch(folder), Terminal: terminal()}
}

// Branch returns the Git branch that is checked out at a folder, or else its short commit. It is empty outside a
// repository, and if the person is Discreet.
func Branch(folder string) string {
	if !filepath.IsAbs(folder) || Discreet() {
		return ""
	}
	for inner := ""; folder != inner; inner, folder = folder, filepath.Dir(folder) {
		git := filepath.Join(folder, ".git")
		if info, err := os.Stat(git); err != nil {
			continue
		} else if !info.IsDir() { // A worktree or submodule has a file that names the folder.
			git = WholePath(folder, strings.TrimPrefix(shortFile(git), "gitdir: "))
		}
		return headName(shortFile(filepath.Join(git, "HEAD")))
	}
	return ""
}

func headName(head string) string {
	const commit, shortCommit = 40, 7
	// A repository with reftables keeps the branch elsewhere, and a placeholder here.
	if branch, found := strings.CutPrefix(head, "ref: refs/heads/"); found && branch != ".invalid" {
		return branch
	}
	if len(head) >= commit && strings.Trim(head, "0123456789abcdef") == "" {
		return head[:shortCommit]
	}
	return ""
}

// shortFile returns the start of a regular file. Opening a pipe could hang the hook.
func shortFile(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, 1024))
	return strings.TrimSpace(string(data))
}

// windowVariables names, for each terminal program, the variable with its id for a window, tab or pane, and
// the one with its control socket.
var windowVariables = [...]struct{ program, variable, socket string }{
	{"WezTerm", "WEZTERM_PANE", "WEZTERM_UNIX_SOCKET"},
	{"kitty", "KITTY_WINDOW_ID", "KITTY_LISTEN_ON"},
	{"iTerm.app", "ITERM_SESSION_ID", ""},
	{"Apple_Terminal", "TERM_SESSION_ID", ""},
	{"vscode", "VSCODE_IPC_HOOK_CLI", ""},
}

func terminal() protocol.Terminal {
	t := protocol.Terminal{Program: os.Getenv("TERM_PROGRAM")}
	if os.Getenv("TERM") == "xterm-kitty" {
		t.Program = "kitty" // It sets no TERM_PROGRAM, so any is that of the terminal that started it.
	}
	// Inside tmux, a window id is that of whichever terminal started the server.
	if socket, _, inTmux := strings.Cut(os.Getenv("TMUX"), ","); inTmux {
		t.TmuxSocket, t.TmuxPane = socket, os.Getenv("TMUX_PANE")
		return t
	}
	for _, known := range windowVariables {
		if known.program == t.Program {
			t.Window, t.Socket = os.Getenv(known.variable), os.Getenv(known.socket)
		}
	}
	return t
}
