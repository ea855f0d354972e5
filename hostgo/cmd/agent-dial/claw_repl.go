package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"agentdial/hostgo/internal/protocol"
)

const replHelp = `/retry
    Sends the last message again.
/verbose
    Shows or hides the tools as they run.
/exit
    Leaves, as Ctrl-D does. Ctrl-C stops a turn.
`

// clawREPL is one sitting at the REPL.
type clawREPL struct {
	*clawConsole
	last string // the last message to the model
}

// repl reads lines until the input ends. Fed from a pipe, it fails if any line did.
func (c *clawConsole) repl(ctx context.Context) error {
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM)
	defer stop()
	r, input := clawREPL{clawConsole: c}, bufio.NewReader(c.cmd.InOrStdin())
	typed := isTerminal(c.cmd.InOrStdin())
	if c.verbose = c.verbose || typed; typed {
		c.cmd.PrintErrln("Talk to claw. /help lists the commands, and Ctrl-D leaves.")
	}
	var failure error
	for ctx.Err() == nil {
		if typed {
			c.cmd.PrintErr("claw> ")
		}
		err := r.turn(ctx, input)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			c.cmd.PrintErrln(err)
			failure = exitError{code: exitFailed}
		}
	}
	if typed {
		c.cmd.PrintErrln()
		return nil
	}
	return failure
}

// turn reads a line and obeys it. Ctrl-C stops the job, or at the prompt counts as the end of the input.
func (r *clawREPL) turn(ctx context.Context, input *bufio.Reader) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	lines := make(chan string, 1)
	go func() {
		line, _ := input.ReadString('\n') // Any error leaves the next line empty.
		lines <- line
	}()
	select {
	case <-ctx.Done():
		return io.EOF
	case line := <-lines:
		if line == "" {
			return io.EOF
		}
		return r.obey(ctx, strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")))
	}
}

func (r *clawREPL) obey(ctx context.Context, line string) error {
	name, _, _ := strings.Cut(line, " ")
	switch {
	case line == "":
		return nil
	case line == "exit" || line == "/exit":
		return io.EOF
	case line == "/verbose":
		r.verbose = !r.verbose
		return nil
	case line == "/help":
		defer io.WriteString(r.cmd.OutOrStdout(), replHelp) //nolint:errcheck // The agent's own part would have failed too.
		return r.run(ctx, protocol.ClawCommand, "help")
	case line == "/retry" && r.last == "":
		return errors.New("there is nothing to retry")
	case line == "/retry":
		return r.run(ctx, protocol.ClawPrompt, r.last)
	case strings.LastIndex(name, "/") == 0 && name != "/": // A path such as /root/notes starts a message.
		if before, ok := strings.CutSuffix(line[1:], " -"); ok && isTerminal(r.cmd.InOrStdin()) {
			return r.command(ctx, []string{before, "-"})
		}
		return r.run(ctx, protocol.ClawCommand, line[1:])
	}
	r.last = line
	return r.run(ctx, protocol.ClawPrompt, line)
}
