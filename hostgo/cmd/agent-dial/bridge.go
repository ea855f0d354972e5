package main

import "github.com/spf13/cobra"

// newBridgeCommand gives the bridge its help. A plugin reaches it through all.RunPlumbing, without cobra.
func newBridgeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "bridge HARNESS",
		Short: "Serve the dial's plugin inside a coding agent",
		Long: `Serve the dial's plugin inside a coding agent, until standard input ends.
The plugin starts it, and "agent-dial install" sets that up.`,
		Example: "  agent-dial bridge pi",
		Hidden:  true,
		Args:    argCount(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			return usageErrorf("%q is not a harness with a plugin", args[0])
		},
	}
}
