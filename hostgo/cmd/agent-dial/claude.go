package main

import (
	"fmt"
	"os/exec"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/claude"
)

// newClaudeCommand gives the hook its help. A harness reaches it through all.RunPlumbing, without cobra.
func newClaudeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "claude EVENT",
		Short: "Run as a Claude Code hook",
		Long: `Run as a Claude Code hook, with the event's JSON on standard input.
It always exits 0, and prints only a decision. "agent-dial install" sets it up.`,
		Example: `  echo '{"session_id": "1", "cwd": "/src/app"}' | agent-dial claude SessionStart`,
		Run:     func(_ *cobra.Command, args []string) { harness.RunHook(claude.Harness, args) },
	}
}

func newInstallClaudeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "install-claude",
		Short: "Print the hooks for Claude Code's settings, and change nothing",
		Long: `Print the hooks for Claude Code's settings, and change nothing.
They run agent-dial from PATH, so they suit settings that you share or manage yourself.`,
		Example: "  agent-dial install-claude > dial.json && claude --settings dial.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			hooks, err := claude.HooksJSON("agent-dial")
			if err != nil {
				return err
			}
			if _, err := exec.LookPath("agent-dial"); err != nil {
				fmt.Fprintln(cmd.ErrOrStderr(), "These hooks do nothing until agent-dial is on PATH. `agent-dial install` needs no PATH.")
			}
			_, err = cmd.OutOrStdout().Write(hooks)
			return err
		},
	}
}
