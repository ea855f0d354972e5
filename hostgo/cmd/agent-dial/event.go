package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

const defaultEventTTL = time.Hour

var eventTypes = []string{"turn.started", "turn.done", "turn.error", "summary", "bye"}

func newEventCommand() *cobra.Command {
	var session sessionFlags
	var progress float64
	ttl := span(defaultEventTTL)
	cmd := &cobra.Command{
		Use:   "event TYPE [TEXT]",
		Short: "Show a script's progress on the dial",
		Long: `Show a script's progress on the dial. TYPE is one of:

  turn.started   it works; TEXT is the activity line, and a repeat updates it
  turn.done      it rests, silently
  turn.error     it has failed, with a beep and TEXT as the cause
  summary        it rests, with a beep and TEXT as its recap
  bye            its tile goes`,
		Example: `  agent-dial event turn.started "Building the release" --name nightly
  agent-dial event turn.started "Linking" --progress 80
  make && agent-dial event summary "Built" || agent-dial event turn.error "Build failed"
  agent-dial event bye`,
		Args: argCount(1, 2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return eventTypes, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			hello, err := session.hello(folderID())
			if err != nil {
				return err
			}
			if hello.TTL = time.Duration(ttl).Seconds(); ttl == 0 {
				return usageErrorf("--ttl must be more than zero")
			}
			if cmd.Flags().Changed("progress") {
				if hello.Progress = &progress; !(progress >= 0 && progress <= 100) || args[0] != "turn.started" {
					return usageErrorf("--progress takes a number from 0 to 100, and goes with turn.started")
				}
			}
			event, err := newEvent(hello.ID, args[0], strings.Join(args[1:], ""))
			if err != nil {
				return err
			}
			hub, err := client.FromEnv()
			if err != nil {
				return err
			}
			conn, _, err := hub.Open(cmd.Context(), hello, event)
			if err != nil {
				return err
			}
			return conn.Finish(cmd.Context())
		},
	}
	session.add(cmd, "one for this folder")
	cmd.Flags().Var(&ttl, "ttl", "how long the tile stays after this event, such as 30 or 5m")
	cmd.Flags().Float64Var(&progress, "progress", 0, "how much of the work is done, from 0 to 100")
	cmd.SetFlagErrorFunc(explainDash)
	return cmd
}

func newEvent(id, kind, text string) (protocol.Message, error) {
	switch kind {
	case "turn.started":
		return protocol.TurnStarted{ID: id, Text: harness.Glance(text, "Working")}, nil
	case "turn.done":
		return protocol.TurnDone{ID: id}, nil
	case "turn.error":
		return protocol.TurnError{ID: id, Message: harness.Glance(text, "Failed")}, nil
	case "summary":
		return protocol.Summary{ID: id, Text: harness.Glance(text, "Done")}, nil
	case "bye":
		return protocol.Bye{ID: id}, nil
	}
	return nil, usageErrorf("%q is no event; use one of %s", kind, strings.Join(eventTypes, ", "))
}
