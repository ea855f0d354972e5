//go:build unix

package client

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// detach gives the command a session of its own. Descriptors that this process inherited would otherwise pass on
// to it, and a harness that waits for its pipes to close would wait for the hub.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}
