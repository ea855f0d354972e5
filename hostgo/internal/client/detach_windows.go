package client

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach gives the command a hidden console, which its children share, and keeps Ctrl-C from reaching it. With no
// console at all, each transcriber would open a window.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
