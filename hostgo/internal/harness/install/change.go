package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agentdial/hostgo/internal/harness"
)

// A Change replaces one file. Nil content stands for a file that does not exist.
type Change struct {
	Path          string
	Before, After []byte
	// Mode is for a new file. An existing one keeps its own.
	Mode fs.FileMode
	// Own marks a file in the dial's folder, as opposed to one of the person's.
	Own bool
	// Prune names a folder above a file that is removed. It goes too, with those between, as far as they are empty.
	Prune string
	// Note is what the person must know once the change is made.
	Note string
}

// Needed reports whether the change would make any difference.
func (c Change) Needed() bool {
	return (c.Before == nil) != (c.After == nil) || !bytes.Equal(c.Before, c.After)
}

// Apply makes the change in one step, so that a running harness never reads half a file. It writes through a
// symbolic link, and refuses if the file has changed since it was read. A hard link survives only a write in place.
func (c Change) Apply() error {
	if !c.Needed() {
		return nil
	}
	now, err := readIfExists(c.Path)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, c.Before) {
		return fmt.Errorf("%s changed while it was being edited; run the command again", c.Path)
	}
	target := harness.LinkTarget(c.Path)
	if c.After == nil {
		defer c.prune()
		return os.Remove(target)
	}
	if info, err := os.Stat(target); err == nil && info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s is read-only and was left alone; make it writable, or edit its hooks yourself", target)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return c.write(target)
}

func (c Change) prune() {
	for folder := filepath.Dir(c.Path); c.Prune != "" && strings.HasPrefix(folder, c.Prune); folder = filepath.Dir(folder) {
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() || os.Remove(folder) != nil {
			return
		}
	}
}

func readIfExists(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
