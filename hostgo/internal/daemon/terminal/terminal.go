// Package terminal brings a session's terminal to the front, where its program allows that.
package terminal

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/process"
)

// timeout leaves room for macOS to ask whether we may control another program.
const timeout = 15 * time.Second

var errUnknown = errors.New("the terminal cannot be told which window to show")

// Place is where a session runs.
type Place struct {
	protocol.Terminal
	Host, Folder string
	PID          int
}

// Of copies a session's place, so that Raise can run without the hub's lock.
func Of(s *hub.Session) Place { return Place{s.Terminal, s.Host, s.Folder, s.PID()} }

// Raise shows the terminal if it can, and either way returns a line for the person. It waits for other programs.
func (p Place) Raise(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	switch {
	case p.Host != "": // What another host says about its terminal must run nothing here.
		return "It is on " + p.Host + p.inFolder()
	case p.TmuxPane != "":
		return p.raisePane(ctx)
	case p.raiseWindow(ctx) == nil:
		return "Opened in " + p.programName()
	}
	return "It is in " + p.programName() + p.inFolder()
}

func (p Place) inFolder() string {
	if p.Folder == "" {
		return ""
	}
	return ", in " + p.Folder
}

func (p Place) programName() string {
	names := map[string]string{"iTerm.app": "iTerm2", "Apple_Terminal": "Terminal", "vscode": "VS Code"}
	return cmp.Or(names[p.Program], p.Program, "a terminal")
}

// raisePane selects the pane, and raises the window of the client that shows it. If no client shows its tmux session,
// the one that was used last switches to it.
func (p Place) raisePane(ctx context.Context) string {
	tmux := func(args ...string) (string, error) {
		return run(ctx, nil, "tmux", append([]string{"-S", p.TmuxSocket}, args...)...)
	}
	gone := "It is in tmux pane " + p.TmuxPane + p.inFolder()
	if number, isPane := strings.CutPrefix(p.TmuxPane, "%"); !isPane || !isNumber(number) || !filepath.IsAbs(p.TmuxSocket) {
		return gone
	}
	found, err := tmux("select-window", "-t", p.TmuxPane, ";", "select-pane", "-t", p.TmuxPane, ";",
		"display-message", "-p", "-t", p.TmuxPane, "#{session_attached} #S:#I")
	if err != nil {
		return gone
	}
	clients, window, _ := strings.Cut(found, " ")
	if clients == "0" {
		if _, err := tmux("switch-client", "-t", p.TmuxPane); err != nil {
			return "It is in tmux " + window + ", which is detached"
		}
	}
	found, _ = tmux("display-message", "-p", "-t", p.TmuxPane, "#{client_pid}")
	pid, _ := strconv.Atoi(found) // Without one, no terminal is found.
	// This place has no folder, since VS Code might open a new window for that, with no tmux in it.
	if client := (Place{Terminal: protocol.TerminalOf(process.Environment(pid)), PID: pid}); client.raiseWindow(ctx) == nil {
		window += ", in " + client.programName()
	}
	return "Opened in tmux " + window
}

func (p Place) raiseWindow(ctx context.Context) (err error) {
	switch {
	case p.Program == "WezTerm" && isNumber(p.Window):
		_, err = run(ctx, []string{"WEZTERM_UNIX_SOCKET=" + p.Socket}, "wezterm", "cli", "--no-auto-start", "activate-pane", "--pane-id", p.Window)
	case p.Program == "kitty" && isNumber(p.Window) && strings.HasPrefix(p.Socket, "unix:"):
		_, err = run(ctx, nil, "kitty", "@", "--to", p.Socket, "focus-window", "--match", "id:"+p.Window)
	case p.Program == "iTerm.app" && p.Window != "":
		_, err = run(ctx, nil, "osascript", "-e", iTermScript, "--", p.Window[strings.Index(p.Window, ":")+1:])
	case p.Program == "Apple_Terminal" && p.PID != 0:
		var tty string
		if tty, err = run(ctx, nil, "ps", "-o", "tty=", "-p", strconv.Itoa(p.PID)); err == nil {
			_, err = run(ctx, nil, "osascript", "-e", terminalScript, "--", "/dev/"+tty)
		}
	case p.Program == "vscode" && filepath.IsAbs(p.Folder) && !strings.ContainsAny(p.Folder, `&|<>^%"`): // On Windows it is a batch file.
		_, err = run(ctx, nil, "code", p.Folder)
	default:
		err = errUnknown
	}
	return err
}

const iTermScript = `on run {wanted}
	tell application id "com.googlecode.iterm2"
		repeat with aWindow in windows
			repeat with aTab in tabs of aWindow
				repeat with aSession in sessions of aTab
					if id of aSession is wanted then
						select aWindow
						select aTab
						select aSession
						activate
						return
					end if
				end repeat
			end repeat
		end repeat
	end tell
	error "no such session"
end run`

const terminalScript = `on run {wanted}
	tell application id "com.apple.Terminal"
		repeat with aWindow in windows
			repeat with aTab in tabs of aWindow
				if tty of aTab is wanted then
					set selected of aTab to true
					set index of aWindow to 1
					activate
					return
				end if
			end repeat
		end repeat
	end tell
	error "no such tab"
end run`

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func run(ctx context.Context, env []string, program string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, program, args...)
	command.Env, command.WaitDelay = append(os.Environ(), env...), time.Second
	out, err := command.Output()
	return strings.TrimSpace(string(out)), err
}
