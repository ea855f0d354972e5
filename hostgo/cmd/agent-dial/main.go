// Command agent-dial connects coding agents to a desk dial, real or virtual. docs/commands.md is its manual.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"agentdial/hostgo/internal/harness/all"
	"agentdial/hostgo/internal/harness/codex"
	"agentdial/hostgo/internal/harness/codex/socket"
)

func main() {
	codex.OpenSocket = socket.Open
	// A harness's hook comes ahead of cobra: it must be quick, and no usage error may fail it.
	if all.RunPlumbing(os.Args[1:]) {
		return
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends a command that is slow to leave.
	os.Exit(execute(ctx, os.Args[1:]))
}
