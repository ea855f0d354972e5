// Package testenv gives tests what lies outside their package: the repository, the built binary, optional
// programs and outside test data.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// LeftOut starts the reason of every test that is skipped for want of something, so that the runner can list them.
const LeftOut = "left out: "

// Path returns a path inside the repository.
func Path(elem ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", "..", ".."}, elem...)...)
}

// Lacks skips a test that needs something absent. With AGENT_DIAL_TEST_ALL=1 it fails the test instead.
func Lacks(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("AGENT_DIAL_TEST_ALL") == "1" {
		t.Fatalf("AGENT_DIAL_TEST_ALL=1, but this test needs %s", what)
	}
	t.Skip(LeftOut + "needs " + what)
}

// NeedProgram returns the path of the first of these programs that is on PATH.
func NeedProgram(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Lacks(t, names[0]+" on PATH")
	return ""
}

// NeedOutsideData returns a path under AGENT_DIAL_TESTDATA, which holds other projects' test files. Those cannot be
// installed, so their absence is never a failure.
func NeedOutsideData(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("AGENT_DIAL_TESTDATA")
	if dir == "" {
		t.Skip(LeftOut + "needs other projects' test files in AGENT_DIAL_TESTDATA")
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}

// ShortDir returns a temporary folder whose path leaves room for a Unix socket's name, as t.TempDir's may not.
func ShortDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "ad") //nolint:usetesting // The short name is the point.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Binary returns the path of agent-dial, built from this checkout. The build cache makes repeated calls cheap.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := buildOnce()
	if err != nil {
		t.Fatal(err)
	}
	return path
}
