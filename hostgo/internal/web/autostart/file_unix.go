//go:build unix

package autostart

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// Enabled reports whether this server, and not another folder's, starts at login.
func (s Server) Enabled() bool {
	path, err := file()
	if err != nil {
		return false
	}
	content, _ := os.ReadFile(path) // A missing file names no program.
	return strings.Contains(string(content), s.programInFile())
}

func write(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(content), 0o644)
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
