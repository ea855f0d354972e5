package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/harness/all"
	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/web/service"
)

func newUninstallCommand() *cobra.Command {
	return harnessCommand(installer.uninstall, &cobra.Command{
		Use:   "uninstall [HARNESS...]",
		Short: "Disconnect your coding agents from the dial",
		Long: `Take the dial's plugin or hooks out of the coding agents that you name, or of all.
With no name, also end the desk page's server and turn autostart off.`,
		Example: `  agent-dial uninstall
  agent-dial uninstall claude --dry-run`,
	})
}

func (in installer) uninstall(harnesses []install.Harness) error {
	var deskErr error
	if len(harnesses) == 0 {
		harnesses = all.Harnesses
		if deskErr = in.disableAutostart(); deskErr == nil && !in.dryRun {
			deskErr = service.Stop(context.Background(), in.home)
		}
	}
	if err := errors.Join(deskErr, forEach(harnesses, in.disconnect)); err != nil || in.dryRun || loginServer(in.home).Enabled() {
		return err
	}
	return install.RemoveUnusedPrograms(in.home)
}

func (in installer) disconnect(h install.Harness) error {
	changes, err := h.Uninstall(in.home)
	if err != nil {
		return err
	}
	if err := in.apply(append(changes, install.UnmarkUnfired(in.home, h))); err != nil {
		return err
	}
	switch {
	case !slices.ContainsFunc(changes, install.Change.Needed):
		fmt.Fprintf(in.out, "%s was not connected.\n", h.Title())
	case !in.dryRun:
		fmt.Fprintf(in.out, "%s is disconnected.\n", h.Title())
	}
	return nil
}
