package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/web"
	"agentdial/hostgo/internal/web/service"
)

// launchWait is how long a browser has to fail. One that has just been started may not return until it is closed.
const launchWait = 3 * time.Second

func newOpenCommand() *cobra.Command {
	var noOpen, stop, foreground bool
	var port uint16
	cmd := &cobra.Command{
		Use:   "open",
		Short: "Open the desk page, with every session at full size",
		Long: `Open the desk page in a browser, and pair that browser. Its server starts in the background if need be, and
sends notifications. The page's address lasts, so you can bookmark it or install it as an app.`,
		Example: `  agent-dial open
  agent-dial open --no-open   print a link that pairs one browser
  agent-dial open --stop`,
		Args: cobra.NoArgs,
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, _ []string) error {
			switch {
			case stop:
				return service.Stop(cmd.Context(), dir)
			case foreground:
				return serveDesk(cmd)
			}
			return openDesk(cmd, dir, service.Command{Act: service.PairBrowser, Port: int(port), Exposed: !noOpen})
		}),
	}
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "print the page's address, as a link that pairs one browser")
	cmd.Flags().Uint16Var(&port, "port", 0, "move the page to this loopback `port`, for good")
	cmd.Flags().BoolVar(&stop, "stop", false, "end the server")
	cmd.Flags().BoolVar(&foreground, "foreground", false, "be the server, with its log on stderr")
	cmd.MarkFlagsMutuallyExclusive("no-open", "stop", "foreground")
	cmd.MarkFlagsMutuallyExclusive("port", "stop", "foreground")
	return cmd
}

// callDesk starts the server if need be.
func callDesk(cmd *cobra.Command, dir home.Dir, command service.Command) (result service.Result, err error) {
	program, err := os.Executable()
	if err == nil {
		err = service.Start(cmd.Context(), dir, program)
	}
	if err == nil {
		result, err = service.Call(cmd.Context(), dir, command)
	}
	if result.Note != "" {
		cmd.PrintErrln(result.Note)
	}
	return result, err
}

func openDesk(cmd *cobra.Command, dir home.Dir, pair service.Command) error {
	page, err := callDesk(cmd, dir, pair)
	if err != nil {
		return err
	}
	if !pair.Exposed {
		fmt.Fprintln(cmd.OutOrStdout(), page.Link)
		cmd.PrintErrf("This link pairs one browser, within %.0f minutes. After that, the page is at %s\n", service.TicketLife.Minutes(), page.Address)
		return nil
	}
	launched := make(chan error, 1)
	go func() { launched <- web.LaunchBrowser(page.Link) }()
	select {
	case err = <-launched:
	case <-time.After(launchWait):
	}
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), page.Address)
		return nil
	}
	cmd.PrintErrf("No browser opened (%v). Open this link yourself.\n", err)
	if _, err := service.Call(cmd.Context(), dir, service.Command{Act: service.CancelLink, Link: page.Link}); err != nil {
		return err
	}
	return openDesk(cmd, dir, service.Command{Act: service.PairBrowser})
}

func serveDesk(cmd *cobra.Command) error {
	hub, err := client.FromEnv()
	if err != nil {
		return err
	}
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	dial, closeDial := deskDial(cmd, hub)
	defer closeDial()
	err = service.Run(cmd.Context(), service.Config{Hub: hub, Command: web.Command(executable, string(hub.Home)), Dial: dial, Log: log})
	if errors.Is(err, service.ErrRunning) {
		cmd.PrintErrln("The desk page's server is already running.") // As a failure, it would have a login service try for ever.
		return nil
	}
	return err
}
