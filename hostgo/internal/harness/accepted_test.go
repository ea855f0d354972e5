//go:build unix

package harness

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/process"
)

func TestOnlyANewProcessOfTheCommandCountsAsAYes(t *testing.T) {
	shell := exec.Command("sh", "-c", `read -r line; echo "it's  over"`)
	input, err := shell.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, shell.Start())
	defer func() { _, _ = input.Close(), shell.Wait() }()
	child, _ := process.Find(shell.Process.Pid)

	runs := func(harness int, since uint64, command string) bool {
		return askedCommand{Hello: protocol.Hello{PID: harness}, Command: bareWords(command), Since: since}.runs()
	}
	const command = `echo it\'s over`
	require.Eventually(t, func() bool { return runs(os.Getpid(), child.Start-1, command) }, time.Minute, 10*time.Millisecond)
	assert.False(t, runs(os.Getpid(), child.Start, command), "it ran before the dialog")
	assert.False(t, runs(os.Getpid(), child.Start-1, "echo it goes on"), "it is another command")
	assert.False(t, runs(os.Getpid(), child.Start-1, "ove"), "it is only a part of a word")
	assert.False(t, runs(os.Getppid(), child.Start-1, command), "another program started it")
}
