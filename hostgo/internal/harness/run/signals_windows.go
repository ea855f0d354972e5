package run

import (
	"os"
	"os/signal"
	"syscall"
)

// listen keeps Ctrl-C from ending this process before the command.
func listen() <-chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	return signals
}

// cameFromKeyboard is always so, as the console gives Ctrl-C to all its processes.
func cameFromKeyboard(os.Signal) bool { return true }

// endBy is never reached, as no status on Windows names a signal.
func endBy(syscall.Signal) {}
