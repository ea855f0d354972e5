//go:build cgo && unix

package toolchain

import (
	"bytes"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

func mustRun(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	cmd.Stdout, cmd.Stderr = nil, nil
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, string(out))
}

func TestBothWaysOfInstallingOutliveTheCheckout(t *testing.T) {
	git, tar, curl := testenv.NeedProgram(t, "git"), testenv.NeedProgram(t, "tar"), testenv.NeedProgram(t, "curl")
	if _, err := os.Stat(testenv.Path(".git")); err != nil {
		testenv.Lacks(t, "a git checkout")
	}
	if needLua() != nil {
		testenv.Lacks(t, "Lua 5.4 or later, found by pkg-config")
	}
	checkout, bin, dist := filepath.Join(t.TempDir(), "clone"), t.TempDir(), t.TempDir()
	mustRun(t, exec.Command(git, "clone", "--depth=1", "file://"+testenv.Path(), checkout))

	install := commandIn(checkout, "go", "install", "./hostgo/cmd/...")
	install.Env = append(os.Environ(), "GOBIN="+bin)
	mustRun(t, install)
	archive, err := Package(checkout, dist)
	require.NoError(t, err)
	mustRun(t, exec.Command(tar, "-xzf", archive, "-C", dist, "--strip-components=1"))
	require.NoError(t, os.RemoveAll(checkout))

	for _, file := range []string{"LICENSE", "LICENSE-OPENHARNESS", "licenses/fonts-and-icons/LICENSE-GEIST", "licenses/lua/LICENSE", "docs/security.md"} {
		require.FileExists(t, filepath.Join(dist, file))
	}
	if program, err := elf.Open(filepath.Join(dist, "agent-dial")); err == nil { // On macOS it is no ELF file.
		defer program.Close()
		libraries, err := program.ImportedLibraries()
		require.NoError(t, err)
		require.NotContains(t, strings.Join(libraries, " "), "lua", "a user has no Lua")
	}
	require.FileExists(t, filepath.Join(dist, "agent-dial-hook"))
	program, err := os.ReadFile(filepath.Join(dist, "agent-dial"))
	require.NoError(t, err)
	require.True(t, bytes.Contains(program, []byte("attempt to compare two")), "Lua's own error text is in it")
	for _, folder := range []string{bin, dist} {
		rig := dialtest.New(t)
		sim := exec.Command(filepath.Join(folder, "agent-dial"), "sim", "--no-open", "--demo")
		sim.Env, sim.Dir = rig.Env, folder
		process := dialtest.StartProcess(t, sim)
		page, err := exec.Command(curl, "-fsSL", "--noproxy", "*", process.FirstLine()).Output()
		require.NoError(t, err)
		require.Contains(t, string(page), "Agent Dial")
		rig.WaitStatus("the demo on its dial", func(s protocol.Status) bool { return len(s.Dials) == 1 && len(s.Sessions) > 0 })
	}
}

func TestPackageRefusesADamagedImage(t *testing.T) {
	builds, dir := t.TempDir(), filepath.Join(t.TempDir(), "firmware")
	require.NoError(t, writeInto(filepath.Join(builds, LinuxBoard), "agent-dial.elf", nil))
	require.NoError(t, stageImages(builds, dir))
	require.NoDirExists(t, dir)

	require.NoError(t, writeInto(filepath.Join(builds, DefaultBoard), ImageFile, []byte("cut short")))
	require.ErrorContains(t, stageImages(builds, dir), "build it again or delete it")
}
