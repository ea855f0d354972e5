package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
)

func newShareCommand() *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:   "share [NAME]",
		Short: "Print a folder through which a container reaches the dial",
		Long: `Print a folder for a container to mount. It holds one socket, hub.sock, through which the container's agents
reach the dial and nothing else. Their tiles start with NAME. With no NAME, list the shares.`,
		Example: `  docker run -v "$(agent-dial share box)":/run/agent-dial -e AGENT_DIAL_SOCKET=/run/agent-dial/hub.sock IMAGE
  agent-dial share --remove box`,
		Args: argCount(0, 1),
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, args []string) error {
			switch {
			case len(args) == 0 && !remove:
				return listShares(cmd, dir)
			case len(args) == 0 || !home.PlainName(args[0]):
				return usageErrorf("NAME has up to %d ASCII letters, digits, dots, dashes and underscores, and starts with a letter or digit", home.HostChars)
			case remove:
				return removeShare(cmd, dir, args[0])
			}
			return createShare(cmd, dir, args[0])
		}),
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "delete the share, and cut off whatever uses it")
	return cmd
}

func listShares(cmd *cobra.Command, dir home.Dir) error {
	names, err := dir.Shares()
	for _, name := range names {
		fmt.Fprintln(cmd.OutOrStdout(), dir.Share(name))
	}
	return err
}

func createShare(cmd *cobra.Command, dir home.Dir, name string) error {
	hub, err := client.FromEnv()
	if err != nil {
		return err
	}
	if err := dir.CreateShare(name); err != nil {
		return err
	}
	err = hub.Do(cmd.Context(), protocol.Share{Name: name})
	if errors.Is(err, client.ErrNoHub) && hub.Spawn == "" {
		cmd.PrintErrln("The socket appears once a hub runs. Start one with `agent-dial hub`.")
	} else if err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), dir.Share(name))
	return err
}

func removeShare(cmd *cobra.Command, dir home.Dir, name string) error {
	if _, err := os.Stat(dir.Share(name)); err != nil {
		return fmt.Errorf("there is no share %q; 'agent-dial share' lists them", name)
	}
	if err := os.RemoveAll(dir.Share(name)); err != nil {
		return err
	}
	return ifRunning(cmd.Context(), protocol.Share{Name: name})
}
