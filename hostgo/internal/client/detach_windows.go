package client

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach gives the command no console, and keeps Ctrl-C from reaching it.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
