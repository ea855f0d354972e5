package dialtest

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

// endStrays kills the processes whose environment names one of a test's folders, and waits until they have gone. A
// harness leaves children and daemons behind, which would write to the folders while those are removed. It finds them
// only on Linux.
func endStrays(t testing.TB, folders ...string) {
	noneLeft := func() bool {
		none := true
		files, _ := filepath.Glob("/proc/[0-9]*/environ")
		for _, file := range files {
			environment, _ := os.ReadFile(file) // It may have ended, or be another user's.
			environment = bytes.ReplaceAll(environment, []byte{0}, []byte("/"))
			if !slices.ContainsFunc(folders, func(folder string) bool { return bytes.Contains(environment, []byte("="+folder+"/")) }) {
				continue
			}
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			if stray, err := os.FindProcess(pid); err == nil {
				_, _, none = stray.Kill(), stray.Release(), false
			}
		}
		return none
	}
	if !poll(noneLeft) {
		t.Errorf("processes still use %q", folders)
	}
}
