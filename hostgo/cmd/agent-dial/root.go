package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/sys/version"
)

// addCommands adds the subcommands in the order of --help. A command uses RunE, takes its context from cobra, which
// ends on Ctrl-C, and keeps stdout for results.
func addCommands(root *cobra.Command) {
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Every day",
		newOpenCommand(),
		newSimCommand(),
		newStatusCommand(),
		newLogCommand(), newRepliesCommand(),
	)
	group("Setting up",
		newInstallCommand(),
		newACPCommand(),
		newAutostartCommand(),
		newPhoneCommand(),
		newDoctorCommand(),
		newVoiceCommand(),
		newUninstallCommand(),
	)
	group("From scripts",
		newAskCommand(),
		newRunCommand(),
		newEventCommand(),
	)
	group("Agents on other machines", newSSHCommand(), newShareCommand(), newBridgeCommand())
	group("A board", newFlashCommand(), newRestoreCommand(), newPairCommand(), newWiFiCommand(), newForgetCommand(), newReleaseCommand(), newPauseCommand(), newResumeCommand())
	group("The agent and shell on the dial", newClawCommand(), newShellCommand(), newPushCommand(), newPullCommand())
	group("Debugging and plumbing", newHubCommand(), newMonitorCommand(), newRawCommand(), newClaudeCommand(), newInstallClaudeCommand())
}

// The exit codes.
const (
	exitFailed     = 1
	exitDenied     = 1
	exitUsage      = 2
	exitNoDial     = 3
	exitUnanswered = 4
)

// exitError gives an error an exit code other than exitFailed. With no cause, nothing is printed.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }

// usageErrorf reports a mistake on the command line that only RunE can see.
func usageErrorf(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

// argCount is cobra.RangeArgs with an error that shows what would work.
func argCount(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		usage := cmd.Parent().CommandPath() + " " + cmd.Use
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing; it takes: %s", usage)
		case len(args) > most:
			return fmt.Errorf("%q is an argument too many; put quotes around one with spaces. It takes: %s", args[most], usage)
		}
		return nil
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "agent-dial",
		Short: "Watch, approve and stop your coding agents from a desk dial",
		Example: `  agent-dial open                      see every session in a browser
  agent-dial install                   connect your coding agents
  agent-dial ask "Ship it?" && ./ship  ask from a script`,
		Version:       version.Release,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.EnableCommandSorting = false
	addCommands(root)
	return root
}

// execute runs a command line and returns the exit code. Whatever fails before a command starts is a usage error.
func execute(ctx context.Context, args []string) int {
	root := newRoot()
	root.SetArgs(args)
	code := exitUsage
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := cmd.ValidateFlagGroups(); err != nil {
			return err
		}
		code = exitFailed
		return nil
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		code, err = exit.code, exit.cause
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "agent-dial:", err)
	}
	if code == exitUsage && err != nil {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	return code
}
