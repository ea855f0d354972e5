package main

import (
	"errors"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
)

const rawExample = `'{"t":"toast","text":"Hello"}'`

func newRawCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "raw JSON",
		Short:             "Send one toast to the dials",
		Long:              "Send one toast to the dials. The hub relays nothing else, so no program can press Allow through it.",
		Example:           "  agent-dial raw " + rawExample,
		Args:              argCount(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			toast, err := protocol.Vocabulary{protocol.Toast{}}.Decode([]byte(args[0]))
			if err != nil || toast == (protocol.Toast{}) {
				return usageErrorf("raw takes only a toast with some text, such as %s", rawExample)
			}
			hub, err := client.FromEnv()
			if err != nil {
				return err
			}
			status, err := hub.Status(cmd.Context())
			if err != nil && !errors.Is(err, client.ErrNoHub) {
				return err
			}
			if len(status.Dials) == 0 {
				return exitError{exitNoDial, errNoDial}
			}
			return hub.Do(cmd.Context(), toast)
		},
	}
}
