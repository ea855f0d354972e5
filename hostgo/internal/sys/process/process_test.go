package process

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAReusedIDIsAnotherProcess(t *testing.T) {
	self, found := Find(os.Getpid())
	require.True(t, found && self.Running())
	require.False(t, ID{self.PID, self.Start + 1}.Running())
}

func TestAZombieIsNotRunning(t *testing.T) {
	child := exec.Command(os.Args[0], "-test.run=^$")
	require.NoError(t, child.Start())
	require.Eventually(t, func() bool { _, found := Find(child.Process.Pid); return !found }, time.Minute, 5*time.Millisecond)
	require.NoError(t, child.Wait())
}
