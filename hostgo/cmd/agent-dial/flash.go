package main

import (
	"context"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/board"
)

func newFlashCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "flash IMAGE",
		Short: "Put Agent Dial on a board, or update it",
		Long: `Put Agent Dial on the board on USB, or update it. It needs esptool 4.9 or later.

A release has an image for each board in its firmware folder. Settings, pairings and files stay. Other firmware is
backed up first, and you are asked.`,
		Example: "  agent-dial flash firmware/agent-dial-stopwatch.bin",
		Args:    argCount(1, 1),
		RunE:    withFile((*board.Host).Flash),
	}
}

func newRestoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "restore BACKUP",
		Short:   "Write a backup that flash made back to the board",
		Example: "  agent-dial restore ~/.agent-dial/backups/flash-2027-01-01-120000-3f2a9c0d51be.bin",
		Args:    argCount(1, 1),
		RunE:    withFile((*board.Host).Restore),
	}
}

func withFile(work func(*board.Host, context.Context, string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		host, err := board.FromEnv(cmd.InOrStdin(), cmd.OutOrStdout())
		if err != nil {
			return err
		}
		return work(host, cmd.Context(), args[0])
	}
}
