package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
)

func newStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "List the dials, sessions and open requests",
		Long:  "List the dials, sessions and open requests. It starts no hub; with none, the JSON has pid 0.",
		Example: `  agent-dial status
  agent-dial status --json | jq '.sessions[].name'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			hub, err := client.FromEnv()
			if err != nil {
				return err
			}
			status, err := hub.Status(cmd.Context())
			if errors.Is(err, client.ErrNoHub) {
				status = protocol.NoStatus()
			} else if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), status)
			}
			return printStatus(cmd.OutOrStdout(), status)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {pid, dials, sessions, questions}")
	return cmd
}

func printStatus(out io.Writer, status protocol.Status) error {
	if status.PID == 0 {
		_, err := fmt.Fprintln(out, "No hub is running. An agent starts one, and so does 'agent-dial sim'.")
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Hub %s, process %d\n", status.Hub.Release, status.PID)
	if status.Refused > 0 {
		fmt.Fprintf(table, "Bad lines and frames refused: %d\n", status.Refused)
	}
	printDials(table, status)

	names := map[string]string{}
	heading(table, "Sessions", len(status.Sessions), "none; 'agent-dial install' connects your agents")
	for _, s := range status.Sessions {
		names[s.ID] = s.Name
		line := cmp.Or(s.Activity, s.Recap)
		if s.Waiting != "" {
			line = "At the terminal: " + s.Waiting
		} else if s.State == "idle" {
			s.State = cmp.Or(string(s.Outcome), s.State)
		}
		if !s.Shown {
			s.State += " (no room on the dial)"
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", s.Name, s.Harness, s.State, line)
	}
	heading(table, "Requests", len(status.Questions), "none")
	for _, q := range status.Questions {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", names[q.ID], q.Kind, q.Text)
	}
	return table.Flush()
}

func printDials(table io.Writer, status protocol.Status) {
	heading(table, "Dials", len(status.Dials)+len(status.Desks), "none; plug one in, or run 'agent-dial sim'")
	for _, desk := range status.Desks {
		fmt.Fprintf(table, "  desk\t%s\n", desk)
	}
	for _, d := range status.Dials {
		pairing := ""
		if d.Paired {
			pairing = "paired"
		}
		if d.Link == protocol.LinkWiFi {
			d.Port = "Wi-Fi " + d.Port
		}
		fmt.Fprintf(table, "  %s\t%s\tfirmware %s\t%s\n", cmp.Or(d.Port, d.Link), d.Hardware, d.Firmware, pairing)
		if n := d.Network; n.State != "" {
			fmt.Fprintln(table, "    Wi-Fi:", strings.TrimSpace(fmt.Sprint(n.State, " ", n.SSID, " ", n.IP)))
		}
	}
	for _, port := range status.Ports {
		fmt.Fprintf(table, "  %s is not in use: %s\n", port.Port, port.Problem)
	}
	if until := status.PausedUntil; !until.IsZero() {
		fmt.Fprintf(table, "  Serial ports are left free until %s; 'agent-dial resume' ends that.\n", until.Local().Format(time.DateTime))
	}
}

func heading(table io.Writer, title string, rows int, ifEmpty string) {
	fmt.Fprintf(table, "\n%s\n", title)
	if rows == 0 {
		fmt.Fprintf(table, "  %s\n", ifEmpty)
	}
}
