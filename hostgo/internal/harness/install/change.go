package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/sys/home"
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
}

// Needed reports whether the change would make any difference.
func (c Change) Needed() bool {
	return (c.Before == nil) != (c.After == nil) || !bytes.Equal(c.Before, c.After)
}

// Apply makes the change in one step, so that a running harness never reads half a file. It writes through a
// symbolic link, and refuses if the file has changed since it was read.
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
	return maybe.WriteFile(target, c.After, c.Mode)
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

// Binary returns the path that installed hooks run. It holds a copy, because the program that installs them may be one
// that `go run` deletes, or lie in a download folder.
func Binary(dir home.Dir) string {
	if runtime.GOOS == "windows" {
		return dir.Path("bin", "agent-dial.exe")
	}
	return dir.Path("bin", "agent-dial")
}

// CopyBinary returns the change that makes Binary a copy of the running program.
func CopyBinary(dir home.Dir) (Change, error) {
	change := Change{Path: Binary(dir), Mode: 0o755, Own: true}
	self, err := os.Executable()
	if err != nil {
		return change, err
	}
	if change.After, err = os.ReadFile(self); err != nil {
		return change, err
	}
	change.Before, err = readIfExists(change.Path)
	return change, err
}

// RemoveUnusedBinary deletes the copy once no settings that Install edited still name it.
func RemoveUnusedBinary(dir home.Dir) error {
	if receipts, _ := os.ReadDir(receiptFolder(dir)); len(receipts) > 0 {
		return nil
	}
	if err := os.Remove(Binary(dir)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
