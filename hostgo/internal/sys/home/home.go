// Package home knows the hub's folder: where it is, what is in it, and the formats stored there.
package home

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// socketPathBytes is the longest path of a Unix socket on macOS, the least of the supported systems.
const socketPathBytes = 103

// Dir is the absolute path of a hub's folder.
type Dir string

// DefaultName is the folder's name in the user's home.
const DefaultName = ".agent-dial"

// FromEnv returns the folder that AGENT_DIAL_HOME names, or ~/.agent-dial. It creates nothing.
func FromEnv() (Dir, error) {
	path := cmp.Or(os.Getenv("AGENT_DIAL_HOME"), "~/"+DefaultName)
	// No shell expands a ~ in a harness's settings, and each project would get a hub in a folder of that name.
	if inside, found := strings.CutPrefix(path, "~/"); found {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; set AGENT_DIAL_HOME to a folder for the hub", err)
		}
		path = filepath.Join(user, inside)
	}
	path, err := filepath.Abs(path)
	return Dir(path), err
}

// Path returns a path inside the folder.
func (d Dir) Path(elem ...string) string {
	return filepath.Join(append([]string{string(d)}, elem...)...)
}

// AdapterSocket returns the socket that takes adapter messages.
func (d Dir) AdapterSocket() string { return d.Path("hub.sock") }

// ControlSocket returns the socket that takes everything else.
func (d Dir) ControlSocket() string { return d.Path("control.sock") }

// Log returns the file that a hub in the background writes to.
func (d Dir) Log() string { return d.Path("hub.log") }

// CheckLength returns an error if the folder's path leaves no room for its sockets.
func (d Dir) CheckLength() error {
	if over := len(d.ControlSocket()) - socketPathBytes; over > 0 {
		return fmt.Errorf("%s is too long a path for the hub's sockets; set AGENT_DIAL_HOME to one of at most %d bytes",
			d, len(d)-over)
	}
	return nil
}

// Create makes the folder if it is missing, and private if it is not.
func (d Dir) Create() error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return fmt.Errorf("creating the hub's folder: %w", err)
	}
	info, err := os.Stat(string(d))
	if err != nil {
		return err
	}
	if info.Mode()&fs.ModeSticky != 0 {
		return fmt.Errorf("%s is shared with other users; set AGENT_DIAL_HOME to a folder of your own", d)
	}
	if err := os.Chmod(string(d), 0o700); err != nil {
		return fmt.Errorf("making the hub's folder private: %w", err)
	}
	return nil
}
