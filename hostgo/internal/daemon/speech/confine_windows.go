package speech

import (
	"os/exec"
	"strconv"
)

// confine makes a command that is cancelled take its children with it. What a killed hub leaves is for Sweep.
func confine(cmd *exec.Cmd, _ string) (release func(), err error) {
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
	return func() {}, nil
}
