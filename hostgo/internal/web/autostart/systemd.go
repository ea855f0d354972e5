//go:build unix && !darwin

package autostart

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"
)

const unitName = "agent-dial.service"

func file() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "systemd", "user", unitName), err
}

// wantedBy returns the link that `systemctl enable` would make. Making it here works with no user manager running.
func wantedBy(unit string) string {
	return filepath.Join(filepath.Dir(unit), "default.target.wants", unitName)
}

// word quotes text for a unit, in which % starts a specifier.
func word(text string) string { return strconv.Quote(strings.ReplaceAll(text, "%", "%%")) }

// programInFile is an argument of env, because systemd refuses a program whose own path has a quote or a backslash.
func (s Server) programInFile() string { return word(strings.ReplaceAll(s.Program, "$", "$$")) }

// Enable writes the unit, and returns where.
func (s Server) Enable() (string, error) {
	path, err := file()
	if err != nil {
		return "", err
	}
	unit := "# Written by `agent-dial autostart on`.\n[Unit]\nDescription=Agent Dial's desk page\n\n[Service]\n" +
		"ExecStart=/usr/bin/env " + s.programInFile() + " open --foreground\n"
	for _, entry := range s.environment() {
		unit += "Environment=" + word(entry[0]+"="+entry[1]) + "\n"
	}
	unit += "Restart=on-failure\nRestartSec=5\n# A hub that the server has started outlives it.\nKillMode=process\n\n[Install]\nWantedBy=default.target\n"
	if err := errors.Join(write(path, unit), os.MkdirAll(filepath.Dir(wantedBy(path)), 0o700)); err != nil {
		return "", err
	}
	return path, renameio.Symlink(path, wantedBy(path))
}

// StartNow has systemd start the server, so that it also restarts it.
func (Server) StartNow() error {
	if err := run("systemctl", "--user", "daemon-reload"); err != nil {
		return err
	}
	return run("systemctl", "--user", "restart", unitName)
}

// Disable removes the unit. A server that is running goes on.
func (Server) Disable() error {
	path, err := file()
	if err != nil {
		return err
	}
	if err := errors.Join(remove(wantedBy(path)), remove(path)); err != nil {
		return err
	}
	_ = run("systemctl", "--user", "daemon-reload") // With no user manager there is nothing to tell.
	return nil
}
