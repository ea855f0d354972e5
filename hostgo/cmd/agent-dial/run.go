package main

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/run"
)

const defaultRunTTL = 10 * time.Minute

func newRunCommand() *cobra.Command {
	var session sessionFlags
	ttl := span(defaultRunTTL)
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND [ARGUMENT...]",
		Short: "Run a command with a tile on the dial",
		Long: `Run a command with a working tile on the dial, and then its exit status there.
Stop on the dial interrupts it and its children. Input, output, signals and the exit code pass through.`,
		Example: `  agent-dial run -- make test
  agent-dial run --name backup -- rsync -a src/ /mnt/backup/`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name a command, as in: agent-dial run -- make test")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			hello, err := session.hello("run-" + strconv.Itoa(os.Getpid()))
			if err != nil {
				return err
			}
			if session.id == "" && session.name == "" {
				hello.Name = harness.Glance(filepath.Base(args[0]), "")
			}
			hub, _ := client.FromEnv() // Without a folder for the hub there is no tile, but the command still runs.
			code, err := run.Job{Args: args, Hub: hub, Hello: hello, TTL: time.Duration(ttl)}.Run()
			return exitError{code, err}
		},
	}
	cmd.Flags().SetInterspersed(false)
	session.add(cmd, "a new one")
	cmd.Flags().Lookup("name").Usage = "the name on its tile (default: the id, or else the command's name)"
	cmd.Flags().Var(&ttl, "ttl", "how long the tile stays after the command, such as 30 or 5m")
	return cmd
}
