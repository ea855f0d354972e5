package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/all"
)

func newBridgeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "bridge HARNESS",
		Short: "Serve the dial's plugin inside a coding agent",
		Long: `Serve the dial's plugin inside a coding agent, until standard input ends.
The plugin starts it, and "agent-dial install" sets that up.`,
		Example: "  agent-dial bridge pi",
		Hidden:  true,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			h, bridged := all.Named(args[0]).(harness.Bridged)
			if !bridged {
				return usageErrorf("%q is not a harness with a plugin", args[0])
			}
			hub, err := client.FromEnv()
			if err != nil {
				return err
			}
			// Ctrl-C reaches the harness's whole process group, and the harness may live on.
			signal.Notify(make(chan os.Signal, 1), os.Interrupt)
			signal.Reset(syscall.SIGTERM)
			return harness.RunBridge(h, hub, cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
}
