package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
)

func newMonitorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "monitor",
		Short: "Watch the hub's traffic",
		Long: `Watch the messages that pass through the hub, and the dials' logs, until Ctrl-C.

It shows types, ids and numbers, and no prompt, command, label or token.`,
		Example: "  agent-dial monitor | grep -v -e ping -e pong",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			hub, err := client.FromEnv()
			if err != nil {
				return err
			}
			err = hub.Monitor(cmd.Context(), func(t protocol.Traffic) {
				fmt.Fprintf(cmd.OutOrStdout(), "%s  %7s > %-7s  %s\n", time.Now().Format("15:04:05.000"), t.From, t.To, t.Text)
			})
			if cmd.Context().Err() != nil {
				return nil
			}
			return err
		},
	}
}
