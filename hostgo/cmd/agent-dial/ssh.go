package main

import (
	"errors"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/client/remote"
)

// exitSSH is what ssh exits with when the fault is not the remote command's.
const exitSSH = 255

func newSSHCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "ssh HOST [ARGS]",
		Short: "Open an SSH session whose agents appear on the dial",
		Long: `Open an ordinary SSH session, in which agents reach this computer's dial. ARGS are ssh's options and command.
The host needs agent-dial too: run 'agent-dial install' there once.

With -N it keeps only the tunnel, and reconnects whenever that drops.`,
		Example: `  agent-dial ssh build
  agent-dial ssh me@build -p 2222 -t tmux new -A
  agent-dial ssh build -N`,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, words []string) error {
			if len(words) == 1 && (words[0] == "--help" || words[0] == "-h") {
				return cmd.Help()
			}
			args, err := remote.Parse(words)
			if err != nil {
				return usageErrorf("%w", err)
			}
			hub, err := client.FromEnv()
			if err != nil {
				return err
			}
			if hub.Socket != "" {
				return errors.New("run this on the computer that has the hub, with AGENT_DIAL_SOCKET unset; -J goes through another host")
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
			defer stop()
			return sshExit(remote.Run(ctx, hub, args, cmd.ErrOrStderr()))
		},
	}
}

// sshExit passes on the exit code of an ssh that has spoken for itself.
func sshExit(err error) error {
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return nil
	case !ran:
		return exitError{exitSSH, err}
	case exit.ExitCode() < 0:
		return exitError{code: exitSSH}
	}
	return exitError{code: exit.ExitCode()}
}
