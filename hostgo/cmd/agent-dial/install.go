package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/harness/all"
	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/redact"
)

// An installer makes changes to files, or on a dry run shows them.
type installer struct {
	home   home.Dir
	out    io.Writer
	dryRun bool
}

func newInstallCommand() *cobra.Command {
	return harnessCommand(installer.install, &cobra.Command{
		Use:   "install [HARNESS...]",
		Short: "Connect your coding agents to the dial",
		Long: `Connect the coding agents that you name, or all that are found, by adding a plugin or hooks to each.
Your own settings and hooks stay as they are. Run it again after updating agent-dial.`,
		Example: `  agent-dial install
  agent-dial install claude --dry-run`,
	})
}

// harnessCommand completes a command that takes names of harnesses and --dry-run.
func harnessCommand(run func(installer, []install.Harness) error, cmd *cobra.Command) *cobra.Command {
	dryRun := cmd.Flags().Bool("dry-run", false, "show the changes, and make none")
	cmd.ValidArgs = all.Names()
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		var named []install.Harness
		for _, name := range names {
			h := all.Named(name)
			if h == nil {
				return usageErrorf("unknown harness %q; choose from: %s", name, strings.Join(all.Names(), ", "))
			}
			named = append(named, h)
		}
		dir, err := home.FromEnv()
		if err != nil {
			return err
		}
		return run(installer{dir, cmd.OutOrStdout(), *dryRun}, named)
	}
	return cmd
}

func (in installer) install(harnesses []install.Harness) error {
	if len(harnesses) == 0 {
		harnesses = slices.DeleteFunc(slices.Clone(all.Harnesses), func(h install.Harness) bool { return !h.Found() })
	}
	if len(harnesses) == 0 {
		return fmt.Errorf("found no coding agent; to connect one anyway, name it: %s", strings.Join(all.Names(), ", "))
	}
	if err := in.home.CheckLength(); err != nil {
		return err
	}
	programs, err := install.CopyPrograms(in.home)
	if err != nil {
		return err
	}
	return forEach(harnesses, func(h install.Harness) error { return in.connect(h, &programs) })
}

// connect copies the programs for the first harness that takes the dial, and empties the list.
func (in installer) connect(h install.Harness, programs *[]install.Change) error {
	changes, err := h.Install(in.home)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(changes, install.Change.Needed) {
		changes = append(changes, install.MarkUnfired(in.home, h))
	}
	if err := in.apply(*programs); err != nil {
		return err
	}
	updated := slices.ContainsFunc(*programs, install.Change.Needed)
	*programs = nil
	if err := in.apply(changes); err != nil {
		return err
	}
	switch {
	case !updated && !slices.ContainsFunc(changes, install.Change.Needed):
		fmt.Fprintf(in.out, "%s is already connected.\n", h.Title())
	case !in.dryRun:
		fmt.Fprintf(in.out, "%s is connected.\n%s\n", h.Title(), h.Advice())
	}
	if shortfall := h.Shortfall(in.home); shortfall != "" {
		fmt.Fprintln(in.out, "But", shortfall)
	}
	if err := h.SwitchedOff(); err != nil {
		fmt.Fprintf(in.out, "But %v.\n", err)
	}
	return nil
}

// forEach goes on after a failure, so that one harness's broken settings do not hold up the others.
func forEach(harnesses []install.Harness, do func(install.Harness) error) error {
	var failures []error
	for _, h := range harnesses {
		if err := do(h); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", h.Title(), err))
		}
	}
	return errors.Join(failures...)
}

func (in installer) apply(changes []install.Change) error {
	for _, change := range changes {
		if !change.Needed() {
			continue
		}
		if in.dryRun {
			in.show(change)
			continue
		}
		if err := change.Apply(); err != nil {
			return err
		}
		if !change.Own {
			fmt.Fprintln(in.out, "Changed", change.Path)
		}
		if change.Note != "" {
			fmt.Fprintln(in.out, change.Note)
		}
	}
	return nil
}

func (in installer) show(change install.Change) {
	fmt.Fprintln(in.out, "Would change", change.Path)
	if change.Own {
		return
	}
	// Settings may hold an API key, so unchanged lines are left out and the others are redacted.
	diff := toolcall.LineDiff(string(change.Before), string(change.After))
	for line := range strings.Lines(diff) {
		if !strings.HasPrefix(line, " ") {
			fmt.Fprint(in.out, redact.Text(line))
		}
	}
}
