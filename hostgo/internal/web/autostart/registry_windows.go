package autostart

import (
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/windows/registry"
)

const (
	runKey    = `Software\Microsoft\Windows\CurrentVersion\Run`
	valueName = "Agent Dial"
)

func (s Server) script() string { return s.Home.Path("autostart.ps1") }

// command is short, because the Run key takes 260 characters at most.
func (s Server) command() string {
	return `powershell -NoProfile -WindowStyle Hidden -ExecutionPolicy Bypass -File "` + s.script() + `"`
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Enabled reports whether this server, and not another folder's, starts at login.
func (s Server) Enabled() bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer key.Close()
	command, _, _ := key.GetStringValue(valueName)
	return command == s.command()
}

// Enable writes a script that starts the server with no window, and names it in the Run key.
func (s Server) Enable() (string, error) {
	script := "\uFEFF" // Without it, Windows PowerShell does not read UTF-8.
	for _, entry := range s.environment() {
		script += "$env:" + entry[0] + " = " + quote(entry[1]) + "\r\n"
	}
	script += "& " + quote(s.Program) + " open --foreground\r\n"
	if err := os.WriteFile(s.script(), []byte(script), 0o600); err != nil {
		return "", err
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return "", err
	}
	defer key.Close()
	return `HKCU\` + runKey, key.SetStringValue(valueName, s.command())
}

// StartNow returns errors.ErrUnsupported: Windows reads the Run key only at login.
func (Server) StartNow() error { return errors.ErrUnsupported }

// Disable removes the entry. A server that is running goes on.
func (s Server) Disable() error {
	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return errors.Join(key.DeleteValue(valueName), os.Remove(s.script()))
}
