package protocol

import "strings"

// windowVariables names, for each terminal program, the variable with its id for a window, tab or pane, and
// the one with its control socket.
var windowVariables = [...]struct{ program, variable, socket string }{
	{"WezTerm", "WEZTERM_PANE", "WEZTERM_UNIX_SOCKET"},
	{"kitty", "KITTY_WINDOW_ID", "KITTY_LISTEN_ON"},
	{"iTerm.app", "ITERM_SESSION_ID", ""},
	{"Apple_Terminal", "TERM_SESSION_ID", ""},
	{"vscode", "VSCODE_IPC_HOOK_CLI", ""},
}

// TerminalOf returns the terminal that a process runs in, from its environment.
func TerminalOf(getenv func(string) string) Terminal {
	t := Terminal{Program: getenv("TERM_PROGRAM")}
	if getenv("TERM") == "xterm-kitty" {
		t.Program = "kitty" // It sets no TERM_PROGRAM, so any is that of the terminal that started it.
	}
	// Inside tmux, a window id is that of whichever terminal started the server.
	if socket, _, inTmux := strings.Cut(getenv("TMUX"), ","); inTmux {
		t.TmuxSocket, t.TmuxPane = socket, getenv("TMUX_PANE")
		return t
	}
	for _, known := range windowVariables {
		if known.program == t.Program {
			t.Window, t.Socket = getenv(known.variable), getenv(known.socket)
		}
	}
	return t
}
