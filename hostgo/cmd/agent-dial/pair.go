package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

const (
	// boardWait lets a hub that has only just started find a board and hear it greet.
	boardWait = 2 * limits.Greet
	boardPoll = 50 * time.Millisecond
)

var errNoDial = errors.New("no dial is attached; plug one in, or run 'agent-dial sim'")

func newPairCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pair",
		Short: "Pair the dial on USB with this computer",
		Long: `Pair the dial on USB with this computer, in place of any other dial.

The first dial that you plug in is paired unasked. Use this for a second dial, for one that
another computer has paired, or after 'agent-dial forget'.`,
		Example: "  agent-dial pair",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			failure := fmt.Errorf("the dial did not take the pairing; it keeps %d computers, so forget it on another", limits.Pairings)
			return provision(cmd, protocol.BoardPair{}, true, "Paired.", failure)
		},
	}
}

func newForgetCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "forget",
		Short:   "Unpair the dial on USB from this computer",
		Long:    "Unpair the dial on USB from this computer. It goes on working over the cable.",
		Example: "  agent-dial forget",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			failure := errors.New("the dial did not confirm; plug it in again and repeat this")
			return provision(cmd, protocol.BoardForget{}, false, "Forgotten.", failure)
		},
	}
}

func hasBoard(dials []protocol.DialStatus) bool {
	return slices.ContainsFunc(dials, func(d protocol.DialStatus) bool { return d.Link == protocol.LinkUSB && d.MAC != "" })
}

// awaitBoard returns a hub that has heard a board on USB.
func awaitBoard(ctx context.Context) (client.Client, error) {
	hub, err := client.FromEnv()
	if err != nil {
		return hub, err
	}
	if err := hub.Do(ctx, protocol.PortsRescan{}); err != nil {
		return hub, err
	}
	noBoard := exitError{exitNoDial, errors.New("no dial is attached over USB; plug it in, and see 'agent-dial status'")}
	return hub, awaitDials(ctx, hub, hasBoard, noBoard)
}

// provision sends a request to the board, and waits until its greeting shows the result.
func provision(cmd *cobra.Command, request protocol.Message, wantPaired bool, success string, failure error) error {
	ctx := cmd.Context()
	hub, err := awaitBoard(ctx)
	if err != nil {
		return err
	}
	if err := hub.Do(ctx, request); err != nil {
		return err
	}
	done := func(dials []protocol.DialStatus) bool {
		paired := func(d protocol.DialStatus) bool { return d.Link == protocol.LinkUSB && d.Paired }
		return hasBoard(dials) && wantPaired == slices.ContainsFunc(dials, paired)
	}
	if err := awaitDials(ctx, hub, done, failure); err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), success)
	return err
}

func awaitDials(ctx context.Context, hub client.Client, ready func([]protocol.DialStatus) bool, failure error) error {
	for deadline := time.Now().Add(boardWait); time.Now().Before(deadline); time.Sleep(boardPoll) {
		if status, err := hub.Status(ctx); err != nil || ready(status.Dials) {
			return err
		}
	}
	return failure
}
