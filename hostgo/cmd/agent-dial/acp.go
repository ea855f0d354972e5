package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/harness/acp"
)

func newACPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "acp -- COMMAND [ARGUMENT...]",
		Short: "Put an editor's agent on the dial",
		Long: `Run an agent that speaks the Agent Client Protocol, for an editor such as Zed, a JetBrains IDE or Neovim.
Put this in front of the agent's command in the editor's settings. Everything passes through, and the dial can approve,
answer, stop and prompt.`,
		Example: "  agent-dial acp -- gemini --acp",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name the agent's command, as in: agent-dial acp -- gemini --acp")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			// To sign in, an editor runs the same command in a terminal, with more arguments.
			if term.IsTerminal(int(os.Stdin.Fd())) {
				agent := exec.Command(args[0], args[1:]...)
				agent.Stdin, agent.Stdout, agent.Stderr = os.Stdin, os.Stdout, os.Stderr
				return agentExit(agent.Run())
			}
			// A write to a lost editor then fails, as one to a lost hub does, and the proxy lives to tidy up.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
			defer stop()
			hub, _ := client.FromEnv() // Without a folder for the hub there is no tile, but the agent still runs.
			err := acp.Run(ctx, hub, args, os.Stdin, os.Stdout)
			if errors.Is(err, ctx.Err()) || errors.Is(err, exec.ErrWaitDelay) {
				return nil // The agent ended well.
			}
			return agentExit(err)
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

// agentExit passes on the agent's exit code, as a shell gives it.
func agentExit(err error) error {
	const bySignal = 128
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%w; an editor may not have your shell's PATH, so give the agent's whole path", err)
	}
	exit, ran := errors.AsType[*exec.ExitError](err)
	if !ran {
		return err
	}
	if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
		return exitError{code: bySignal + int(status.Signal())}
	}
	return exitError{code: exit.ExitCode()}
}
