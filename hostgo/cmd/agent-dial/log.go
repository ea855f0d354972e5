package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/daemon/record"
	"agentdial/hostgo/internal/sys/home"
)

func newLogCommand() *cobra.Command {
	var asJSON bool
	var last uint
	var keep string
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List the decisions that were made on a dial",
		Long: `List the decisions that were made on a dial. The record has each request's kind and its programs or paths.
After --keep text it has the whole command or question, in which only the usual forms of a password are masked.`,
		Example: `  agent-dial log -n 10
  agent-dial log --json | jq 'select(.answer == "Allow")'`,
		Args: cobra.NoArgs,
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, _ []string) error {
			if keep != "" {
				return chooseRecord(cmd, dir, keep)
			}
			decisions, unread, err := record.Read(dir)
			if err != nil {
				return err
			}
			if unread > 0 {
				cmd.PrintErrf("Lines left out, as damaged or from a newer agent-dial: %d\n", unread)
			} else if len(decisions) == 0 {
				cmd.PrintErrln("Nothing has been decided on a dial yet.")
			}
			if count := uint(len(decisions)); last > 0 && last < count {
				decisions = decisions[count-last:]
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			for _, decision := range decisions {
				if err := printDecision(out, decision, asJSON); err != nil {
					return err
				}
			}
			return out.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line")
	cmd.Flags().UintVarP(&last, "last", "n", 0, "print only the latest `N`")
	cmd.Flags().StringVar(&keep, "keep", "", "choose `WHAT` the record keeps from now on: programs or text")
	return cmd
}

func chooseRecord(cmd *cobra.Command, dir home.Dir, keep string) error {
	if keep != "programs" && keep != "text" {
		return usageErrorf("--keep takes programs or text, not %q", keep)
	}
	if err := dir.Create(); err != nil {
		return err
	}
	if err := dir.ChangeSettings(func(s *home.Settings) { s.RecordText = keep == "text" }); err != nil {
		return err
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "From now on the record keeps each request's %s.\n", keep)
	return err
}

func printDecision(out io.Writer, d home.Decision, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(out).Encode(d)
	}
	// The request comes last, so that its text cannot pass for any other column.
	_, err := fmt.Fprintf(out, "%s  %-11s  %-6s  %s  [%s]  %s\n",
		d.At.Local().Format(time.DateTime), d.Delivery, d.Answer, d.Session, d.Dial, d.Request)
	return err
}
