package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/daemon"
	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/version"
)

func newHubCommand() *cobra.Command {
	config := daemon.Config{Port: os.Getenv("AGENT_DIAL_PORT"), List: usb.List}
	var stop bool
	cmd := &cobra.Command{
		Use:   "hub",
		Short: "Run the hub in the foreground",
		Long: `Run the hub in the foreground, with its log on stderr.

You seldom need this: whatever needs a hub starts one in the background.`,
		Example: `  agent-dial hub
  AGENT_DIAL_PORT=/dev/ttyACM0 agent-dial hub
  agent-dial hub --stop`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if stop {
				return ifRunning(cmd.Context(), protocol.Quit{})
			}
			if config.Home, err = home.FromEnv(); err != nil {
				return err
			}
			debug.SetGCPercent(25) // It runs all day on a small heap, which is cheap to collect.
			config.Build = version.Current()
			config.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			err = daemon.Run(cmd.Context(), config)
			if errors.Is(err, daemon.ErrRunning) {
				return fmt.Errorf("%w; 'agent-dial hub --stop' ends it", err)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&config.ExitWhenIdle, "exit-when-idle", false, "exit after five minutes with no session and no dial")
	cmd.Flags().BoolVar(&stop, "stop", false, "stop the running hub instead")
	return cmd
}

// ifRunning carries out a control request if there is a hub, and starts none.
func ifRunning(ctx context.Context, request protocol.Message) error {
	dir, err := home.FromEnv()
	if err != nil {
		return err
	}
	if err := (client.Client{Home: dir}).Do(ctx, request); !errors.Is(err, client.ErrNoHub) {
		return err
	}
	return nil
}
