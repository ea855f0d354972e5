package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/home"
)

func newRepliesCommand() *cobra.Command {
	var none bool
	cmd := &cobra.Command{
		Use:   "replies [TEXT...]",
		Short: "List or set your own one-tap replies",
		Long: fmt.Sprintf(`List or set your own one-tap replies, which a tile offers after Yes and Continue.
A dial takes %d of them, each one line of up to %d characters.`, limits.Replies, link.Reply.Chars),
		Example: `  agent-dial replies "Run the tests" "Commit it"
  agent-dial replies --none`,
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, replies []string) error {
			if none || len(replies) > 0 {
				if err := setReplies(dir, replies, none); err != nil {
					return err
				}
			}
			settings, err := dir.Settings()
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(slices.Concat([]string{"Yes", "Continue"}, settings.Replies), "\n"))
			return err
		}),
	}
	cmd.Flags().BoolVar(&none, "none", false, "remove your own replies")
	return cmd
}

func setReplies(dir home.Dir, replies []string, none bool) error {
	if none && len(replies) > 0 {
		return usageErrorf("give either replies or --none")
	}
	if len(replies) > limits.Replies {
		return usageErrorf("a dial takes %d replies, and these are %d; put quotes around one with spaces", limits.Replies, len(replies))
	}
	for i, reply := range replies {
		replies[i] = strings.Join(strings.Fields(reply), " ")
		if replies[i] == "" || link.Reply.Cut(reply) != replies[i] {
			return usageErrorf("a reply is 1 to %d visible characters, which %q is not", link.Reply.Chars, reply)
		}
	}
	if err := dir.Create(); err != nil {
		return err
	}
	return dir.ChangeSettings(func(s *home.Settings) { s.Replies = replies })
}
