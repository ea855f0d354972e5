package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/web/autostart"
	"agentdial/hostgo/internal/web/service"
)

func newAutostartCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "autostart [on|off]",
		Short: "Keep the desk page running from login",
		Long: `Have the desk page's server start when you log in, so that its bookmark and its notifications always work.
With no argument, print on or off. Run it again after updating agent-dial.`,
		Example: `  agent-dial autostart on
  agent-dial autostart off`,
		ValidArgs: []string{"on", "off"},
		Args:      cobra.MatchAll(argCount(0, 1), cobra.OnlyValidArgs),
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, args []string) error {
			switch {
			case len(args) == 0:
				fmt.Fprintln(cmd.OutOrStdout(), map[bool]string{true: "on", false: "off"}[loginServer(dir).Enabled()])
				return nil
			case args[0] == "on":
				return enableAutostart(cmd, dir)
			}
			// A running server starts hubs from the copy of the program, so only uninstall deletes that.
			return installer{home: dir, out: cmd.OutOrStdout()}.disableAutostart()
		}),
	}
}

// loginServer runs the same copy of the program as the hooks do.
func loginServer(dir home.Dir) autostart.Server {
	return autostart.Server{Program: install.Binary(dir), Home: dir}
}

func enableAutostart(cmd *cobra.Command, dir home.Dir) error {
	ctx, server := cmd.Context(), loginServer(dir)
	_, unreadable := dir.Desk()
	if err := errors.Join(dir.CheckLength(), unreadable, dir.Create(), service.Stop(ctx, dir)); err != nil {
		return err
	}
	copies, err := install.CopyPrograms(dir)
	if err == nil {
		err = installer{home: dir}.apply(copies)
	}
	if err != nil {
		return err
	}
	where, err := server.Enable()
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "The desk page starts when you log in (%s).\n", where)
	switch err := server.StartNow(); {
	case err == nil:
		return service.Await(ctx, dir)
	case !errors.Is(err, errors.ErrUnsupported):
		cmd.PrintErrf("That needs the system's service manager, which refused: %v\nFor now, the server runs in the background.\n", err)
	}
	return service.Start(ctx, dir, server.Program)
}

func (in installer) disableAutostart() error {
	server := loginServer(in.home)
	switch {
	case !server.Enabled():
		return nil
	case in.dryRun:
		fmt.Fprintln(in.out, "The desk page would no longer start at login.")
		return nil
	}
	if err := server.Disable(); err != nil {
		return err
	}
	fmt.Fprintln(in.out, "The desk page no longer starts at login.")
	return nil
}
