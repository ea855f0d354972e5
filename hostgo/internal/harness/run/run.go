// Package run shows any command on the dial. The command stays in the caller's process group, with the caller's own
// files, so terminals, pipelines and job control treat it as if it ran alone.
package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/process"
)

const (
	// grace is how long a stopped command has to end before the next, harder signal.
	grace   = 3 * time.Second
	endPoll = 20 * time.Millisecond
	shell   = "/bin/sh"
)

// The exit codes that a shell gives.
const (
	cannotRun = 126
	notFound  = 127
	bySignal  = 128
)

// A Job is a command and its tile.
type Job struct {
	Args  []string
	Hub   client.Client
	Hello protocol.Hello
	// TTL is how long the tile outlasts the command.
	TTL time.Duration
}

// Run runs the command and returns its exit code, with an error if it could not start. If a signal that asks a process
// to end has ended the command, it ends this process too, so that the caller sees the same.
func (j Job) Run() (code int, err error) {
	signals := listen()
	// This comes before any hub is started, which would keep inherited descriptors from the command.
	cmd, err := start(j.Args[0], j.Args[1:]...)
	stops := make(chan struct{}, 1)
	keeper := j.Hub.Keep(func(m protocol.Message) {
		if _, isStop := m.(protocol.TurnStop); isStop && len(stops) == 0 {
			stops <- struct{}{}
		}
	})
	line := "$ " + harness.CommandLine(j.Args)
	j.Hello.Caps = []string{protocol.CapStop}
	keeper.Send(j.Hello, protocol.TurnStarted{ID: j.Hello.ID, Text: harness.Glance(line, "Working"), Fresh: true})
	finish := func(verdict string, outcome protocol.Outcome) {
		// The time to live comes only now, so that a tile is not left working if this process is killed.
		j.Hello.Caps, j.Hello.TTL = []string{}, j.TTL.Seconds()
		text, quiet := harness.Glance(verdict+": "+line, verdict), outcome == protocol.OutcomeStopped
		keeper.Send(j.Hello, protocol.Summary{ID: j.Hello.ID, Text: text, Outcome: outcome, Quiet: quiet})
		keeper.Close()
	}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		finish("Failed (no such command)", protocol.OutcomeFailed)
		return notFound, err
	} else if err != nil {
		finish("Failed (cannot be run)", protocol.OutcomeFailed)
		return cannotRun, err
	}

	stopped := supervise(cmd, signals, stops)
	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	finish(describe(status, stopped))
	if status.Signaled() {
		signal.Reset()
		endBy(status.Signal())
		return bySignal + int(status.Signal()), nil
	}
	return status.ExitStatus(), nil
}

// start gives a script with no #! line to sh, as shells and execvp do.
func start(program string, args ...string) (*exec.Cmd, error) {
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := cmd.Start()
	if errors.Is(err, syscall.ENOEXEC) && program != shell {
		return start(shell, append([]string{cmd.Path}, args...)...)
	}
	return cmd, err
}

// supervise waits for the command, and after a stop for its children too.
func supervise(cmd *exec.Cmd, signals <-chan os.Signal, stops <-chan struct{}) (stopped bool) {
	head, _ := process.Find(cmd.Process.Pid)
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // Its state holds the status.
	}()
	for {
		select {
		case received := <-signals:
			if !cameFromKeyboard(received) {
				_ = cmd.Process.Signal(received) // It may just have ended.
			}
		case <-stops:
			stopped = true
			stop(head)
		case <-exited:
			return stopped
		}
	}
}

// stop interrupts a process and all below it, as Ctrl-C would, and insists with those that stay.
func stop(head process.ID) {
	family := []process.ID{head}
	for _, next := range []os.Signal{os.Interrupt, syscall.SIGTERM, os.Kill} {
		family = process.Family(family...)
		for _, member := range family {
			if target, err := os.FindProcess(member.PID); err == nil {
				_ = target.Signal(next) // It may just have ended.
				_ = target.Release()
			}
		}
		for deadline := time.Now().Add(grace); slices.ContainsFunc(family, process.ID.Running) && time.Now().Before(deadline); {
			time.Sleep(endPoll)
		}
	}
}

func describe(status syscall.WaitStatus, stopped bool) (string, protocol.Outcome) {
	switch {
	case stopped || status.Signaled() && status.Signal() == syscall.SIGINT: // Ctrl-C is no failure.
		return "Stopped", protocol.OutcomeStopped
	case status.Signaled():
		return fmt.Sprintf("Ended by signal %d (%v)", status.Signal(), status.Signal()), protocol.OutcomeFailed
	case status.ExitStatus() != 0:
		return fmt.Sprintf("Failed (exit %d)", status.ExitStatus()), protocol.OutcomeFailed
	}
	return "Done (exit 0)", protocol.OutcomeDone
}
