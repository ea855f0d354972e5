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
	folder, err := os.Open("/dev/fd")
	if err != nil {
		return
	}
	defer folder.Close()
	// ReadDir would also look at each entry, which on macOS fails at the first kqueue.
	open, _ := folder.Readdirnames(0)
	for _, name := range open {
		if fd, err := strconv.Atoi(name); err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}
