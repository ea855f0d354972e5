package harnesstest

import (
	"log"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const isolatedVariable = "AGENT_DIAL_TEST_ISOLATED"

// RunIsolated is the body of a TestMain. It runs the tests again in a network namespace of their own, or in this
// process where the system refuses one.
func RunIsolated(m *testing.M) int {
	if Isolated() {
		if err := raiseLoopback(); err != nil {
			log.Fatalf("bringing up loopback: %v", err)
		}
		return m.Run()
	}
	runtime.LockOSThread() // Pdeathsig fires when the starting thread ends.
	child := exec.Command(os.Args[0], os.Args[1:]...)
	child.Env = append(os.Environ(), isolatedVariable+"=1")
	child.Stdout, child.Stderr = os.Stdout, os.Stderr
	child.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if err := child.Start(); err != nil {
		return m.Run()
	}
	_ = child.Wait()
	return child.ProcessState.ExitCode()
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// Isolated reports whether RunIsolated has got a network namespace, whose interfaces a test may then change.
func Isolated() bool { return os.Getenv(isolatedVariable) != "" }
