//go:build unix

package main

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// A hook's time is mostly its start. These are what that depends on, as counts.
const (
	mostInits       = 50
	mostInitBytes   = 36 << 10
	mostAllocations = 200
)

func TestTheInstalledHookStartsWithLittleWork(t *testing.T) {
	rig := dialtest.New(t)
	require.Equal(t, 0, rig.Spawn("install", "gemini").Wait())
	installed := install.Binary(rig.Client.Home)
	if runtime.GOOS == "linux" {
		program, err := elf.Open(installed)
		require.NoError(t, err)
		defer program.Close()
		assert.Nil(t, program.Section(".interp"), "it links the C library: does something import net or os/user?")
	}

	hook := exec.Command(installed, "gemini", "BeforeAgent")
	rig.Env = append(rig.Env, "GODEBUG=inittrace=1")
	hook.Env, hook.Stdin = rig.Env, strings.NewReader(`{"session_id": "a", "prompt": "hello"}`)
	trace, err := hook.CombinedOutput()
	require.NoError(t, err)
	inits := regexp.MustCompile(`(?m)^init .* (\d+) bytes, (\d+) allocs$`).FindAllStringSubmatch(string(trace), -1)
	var sums [2]int
	for _, match := range inits {
		for i := range sums {
			n, _ := strconv.Atoi(match[i+1])
			sums[i] += n
		}
	}
	t.Log(len(inits), "inits, with bytes and allocations:", sums)
	require.NotEmpty(t, inits)
	assert.True(t, len(inits) <= mostInits && sums[0] <= mostInitBytes && sums[1] <= mostAllocations, "too much runs before main:\n%s", trace)

	// It started a hub, through the whole program.
	rig.WaitStatus("a hub", func(protocol.Status) bool { return true })
}

func TestAHookProgramOfAnotherBuildIsNotInstalled(t *testing.T) {
	rig, folder := dialtest.New(t), t.TempDir()
	require.Equal(t, 0, rig.Spawn("install", "gemini").Wait())
	installed := install.Binary(rig.Client.Home)
	require.FileExists(t, install.WholeBeside(installed))

	command := rig.Command("install", "gemini")
	command.Path = filepath.Join(folder, "agent-dial")
	require.NoError(t, exec.Command("cp", testenv.Binary(t), command.Path).Run())
	harnesstest.WriteFile(t, filepath.Join(folder, install.HookProgram), "#!/bin/sh\nprintf '{0.0.1 }'", 0o700)
	require.NoError(t, command.Run())
	assert.NoError(t, exec.Command("cmp", command.Path, installed).Run())
	_, err := os.Stat(filepath.Dir(install.WholeBeside(installed)))
	assert.ErrorIs(t, err, os.ErrNotExist)
}
