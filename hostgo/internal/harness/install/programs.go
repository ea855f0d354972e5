package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/version"
)

const (
	// HookProgram is the small program that is built with agent-dial, and starts sooner.
	HookProgram = "agent-dial-hook"
	// BuildFlag makes it print its version.Build.
	BuildFlag = "--build"
)

// Binary returns the path that installed hooks run. It holds a copy, because the program that installs them may be one
// that `go run` deletes, or lie in a download folder.
func Binary(dir home.Dir) string {
	if runtime.GOOS == "windows" {
		return dir.Path("bin", "agent-dial.exe")
	}
	return dir.Path("bin", "agent-dial")
}

// WholeBeside returns where the whole program is, when the HookProgram is at the path of Binary.
func WholeBeside(binary string) string {
	return filepath.Join(filepath.Dir(binary), "whole", "agent-dial")
}

// CopyPrograms returns the changes that make Binary a copy of the HookProgram, with the running program behind it.
// Someone who built or copied only the running program gets that as Binary.
func CopyPrograms(dir home.Dir) ([]Change, error) {
	front := Change{Path: Binary(dir), Mode: 0o755, Own: true}
	whole := front
	whole.Path = WholeBeside(front.Path)
	whole.Prune = filepath.Dir(whole.Path)
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	self = harness.LinkTarget(self) // On macOS it is the name that was run.
	if front.After, err = os.ReadFile(self); err != nil {
		return nil, err
	}
	small := filepath.Join(filepath.Dir(self), HookProgram)
	if self == harness.LinkTarget(whole.Path) {
		small = front.Path
	}
	if build, _ := exec.Command(small, BuildFlag).Output(); string(build) == fmt.Sprint(version.Current()) && runtime.GOOS != "windows" {
		whole.After = front.After
		if front.After, err = os.ReadFile(small); err != nil {
			return nil, err
		}
	}
	if front.Before, err = readIfExists(front.Path); err != nil {
		return nil, err
	}
	// The small one never lacks the whole one, which it needs to start a hub.
	if whole.Before, err = readIfExists(whole.Path); whole.After == nil {
		return []Change{front, whole}, err
	}
	return []Change{whole, front}, err
}

// RemoveUnusedPrograms deletes the copies once no settings that Install edited still name them.
func RemoveUnusedPrograms(dir home.Dir) error {
	if receipts, _ := os.ReadDir(receiptFolder(dir)); len(receipts) > 0 {
		return nil
	}
	if err := os.Remove(Binary(dir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(filepath.Dir(WholeBeside(Binary(dir))))
}
