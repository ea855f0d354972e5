package dialtest

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sys/process"
)

func TestADaemonEndsWithItsOwnTestOnly(t *testing.T) {
	startDaemon := func(t *testing.T) process.ID {
		shell := exec.Command("sh", "-c", "sleep 600 >/dev/null 2>&1 & echo $!")
		shell.Env = New(t).Env
		printed, err := shell.Output()
		require.NoError(t, err)
		pid, _ := strconv.Atoi(strings.TrimSpace(string(printed)))
		daemon, running := process.Find(pid)
		require.True(t, running)
		return daemon
	}
	outer := startDaemon(t)
	var inner process.ID
	t.Run("inner", func(t *testing.T) { inner = startDaemon(t) })
	assert.True(t, poll(func() bool { return !inner.Running() }))
	assert.True(t, outer.Running())
}
