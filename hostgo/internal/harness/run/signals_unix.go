//go:build unix

package run

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// interruptIgnored is read before main, whose own handler hides it.
var interruptIgnored = signal.Ignored(syscall.SIGINT)

// listen catches the signals to pass on. One that the caller ignores, as nohup does, stays ignored for the command.
func listen() <-chan os.Signal {
	if interruptIgnored {
		signal.Ignore(syscall.SIGINT)
	}
	passed := []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2}
	signals := make(chan os.Signal, len(passed))
	for _, s := range passed {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	return signals
}

// cameFromKeyboard reports whether the terminal has sent the command this signal too. Many programs take a second
// Ctrl-C as the order to quit without cleaning up.
func cameFromKeyboard(received os.Signal) bool {
	if received != syscall.SIGINT && received != syscall.SIGQUIT {
		return false
	}
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	foreground, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && foreground == syscall.Getpgrp()
}

// endBy returns for any signal but those that end a Go program quietly. A shell leaves a loop only if its command
// died of Ctrl-C, and not if it exited with the same code.
func endBy(s syscall.Signal) {
	if s == syscall.SIGHUP || s == syscall.SIGINT || s == syscall.SIGTERM || s == syscall.SIGKILL {
		_ = syscall.Kill(os.Getpid(), s)
		time.Sleep(time.Second) // Another thread may be the one that takes the signal.
	}
}
