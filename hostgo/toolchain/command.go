package toolchain

import (
	"fmt"
	"os"
	"os/exec"
)

// commandIn prepares a program to run in a folder, with its output going to ours.
func commandIn(dir, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	return cmd
}

// needProgram says where to get a program that is not on PATH.
func needProgram(name, source string) error {
	if _, err := exec.LookPath(name); err != nil {
		return fmt.Errorf("%s is not on PATH; %s", name, source)
	}
	return nil
}
