//go:build unix

package speech

import (
	"os/exec"
	"syscall"
)

// guardScript waits for the end of its input, which comes even when the hub is killed.
const guardScript = `read -r _; command -p rm -rf -- "$1"; kill -s KILL 0`

// confine puts a command in the process group of a guard. On release, or when this process dies, the guard deletes
// the folder and ends the group.
func confine(cmd *exec.Cmd, folder string) (release func(), err error) {
	guard := exec.Command("/bin/sh", "-c", guardScript, "guard", folder)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	cmd.Cancel = lifeline.Close
	return func() {
		// The guard has not been waited for, so the group's id is still its own.
		_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL)
		_ = guard.Wait()
	}, nil
}
