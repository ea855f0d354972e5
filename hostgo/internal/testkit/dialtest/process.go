package dialtest

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

// Process is a command in the background. It is killed when the test ends.
type Process struct {
	Stdout, Stderr testenv.Output

	t       testing.TB
	command *exec.Cmd
	exited  chan struct{}
}

// StartProcess starts a command, and collects whichever of its outputs is not already taken.
func StartProcess(t testing.TB, command *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, command: command, exited: make(chan struct{})}
	if command.Stdout == nil {
		command.Stdout = &p.Stdout
	}
	if command.Stderr == nil {
		command.Stderr = &p.Stderr
	}
	command.WaitDelay = Patience / 10 // A child that outlives it may hold its outputs open.
	require.NoError(t, command.Start())
	go func() {
		defer close(p.exited)
		_ = command.Wait() // Wait reports the exit code.
	}()
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() && p.Stderr.String() != "" {
			t.Logf("stderr of %q:\n%s", command.Args[1:], &p.Stderr)
		}
	})
	return p
}

// Wait waits for the process to exit, and returns its exit code.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.t.Fatalf("%q did not exit; it printed %q", p.command.Args[1:], &p.Stdout)
	}
	return p.command.ProcessState.ExitCode()
}

// FirstLine waits for the first line on the process's stdout.
func (p *Process) FirstLine() string {
	p.t.Helper()
	if !poll(func() bool { return strings.Contains(p.Stdout.String(), "\n") }) {
		p.t.Fatalf("%q printed no line", p.command.Args[1:])
	}
	line, _, _ := strings.Cut(p.Stdout.String(), "\n")
	return line
}

// Interrupt sends Ctrl-C.
func (p *Process) Interrupt() {
	p.t.Helper()
	require.NoError(p.t, p.command.Process.Signal(os.Interrupt))
}

// Stop interrupts the process, if it still runs, and waits until it has tidied up.
func (p *Process) Stop() {
	p.t.Helper()
	_ = p.command.Process.Signal(os.Interrupt) // It may have exited.
	p.Wait()
}

// Kill ends the process at once, if it still runs.
func (p *Process) Kill() {
	_ = p.command.Process.Kill() // It may have exited.
	<-p.exited
}
