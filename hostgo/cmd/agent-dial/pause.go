package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
)

func newReleaseCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "release",
		Short:   fmt.Sprintf("Free the serial port for %v, to flash the board", limits.Release),
		Example: "  agent-dial release && idf.py flash",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return pausePorts(cmd, limits.Release) },
	}
}

func newPauseCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pause SECONDS",
		Short: "Free the serial port for a while",
		Long:  "Free the serial port for a while. It is closed when this returns, and a hub that starts later waits too.",
		Example: `  agent-dial pause 120
  agent-dial pause 1h`,
		Args:              argCount(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			var length span
			if err := length.Set(args[0]); err != nil {
				return usageErrorf("%q is no length of time: %w", args[0], err)
			}
			return pausePorts(cmd, time.Duration(length))
		},
	}
}

func newResumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "resume",
		Short:   "Take the serial port back now",
		Example: "  agent-dial resume",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return pausePorts(cmd, 0) },
	}
}

func pausePorts(cmd *cobra.Command, length time.Duration) error {
	dir, err := home.FromEnv()
	if err != nil {
		return err
	}
	if err := dir.Pause(time.Now().Add(length)); err != nil {
		return err
	}
	if err := ifRunning(cmd.Context(), protocol.PortsRescan{}); err != nil {
		return err
	}
	message := "The hub may use the serial port again."
	if length > 0 {
		message = fmt.Sprintf("The serial port is free for %v.", length)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), message)
	return err
}
