package harness

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/process"
)

const (
	// acceptedEvent is the dial's own hook event. A hook runs it to leave a process that waits for a command to start.
	acceptedEvent = "Accepted"
	acceptedPoll  = time.Second
	// commandBytes is how much of a command identifies its process.
	commandBytes = 1000
)

// An askedCommand is one that a harness asks about at its terminal.
type askedCommand struct {
	Hello            protocol.Hello
	Request, Command string
	// Since is when the hook started, as in a process.ID.
	Since uint64
}

// SettleOnceRunning ends a request's wait at the terminal when the harness starts its command. No hook fires at a Yes
// there, so the tile would otherwise call for the person until the command has ended.
func (r *Reporter) SettleOnceRunning(request, command string) {
	self, found := process.Find(os.Getpid())
	command = protocol.Prefix(bareWords(protocol.Prefix(command, limits.ExcerptBytes)), commandBytes)
	if !found || strings.TrimSpace(command) == "" || r.Hello.PID == 0 || r.Hub.Socket != "" {
		return
	}
	asked := askedCommand{r.Hello, request, command, self.Start}
	asked.Hello.Notes, asked.Hello.Watch = nil, nil
	_, _ = r.StartCompanion(acceptedEvent, asked) // Without it, the wait ends with the command.
}

// awaitAccepted is the companion of SettleOnceRunning. It leaves when the session waits for anything else, or nothing.
func awaitAccepted(ctx context.Context, stdin io.Reader) error {
	var asked askedCommand
	hub, err := client.FromEnv()
	if err = errors.Join(err, json.NewDecoder(stdin).Decode(&asked)); err != nil {
		return err
	}
	hub.Spawn = ""
	first := asked.waitsFor(ctx, hub) // It is empty if the hub has yet to read of the wait.
	for client.Pause(ctx, acceptedPoll) {
		runs, now := asked.runs(), asked.waitsFor(ctx, hub)
		if now == "" || first != "" && now != first {
			break
		} else if first = now; runs {
			conn, _, err := hub.Open(ctx, asked.Hello, Session{asked.Hello}.Settled(asked.Request))
			if err != nil {
				return err
			}
			return conn.Finish(ctx)
		}
	}
	return nil
}

func (a askedCommand) waitsFor(ctx context.Context, hub client.Client) string {
	status, _ := hub.Status(ctx) // With no hub, nothing waits.
	for _, session := range status.Sessions {
		if session.ID == a.Hello.ID {
			return session.Waiting
		}
	}
	return ""
}

func (a askedCommand) runs() bool {
	return slices.ContainsFunc(process.Children(a.Hello.PID), func(child process.ID) bool {
		return child.Start > a.Since && strings.Contains(bareWords(process.CommandLine(child.PID)), a.Command)
	})
}

// bareWords returns a command line without its quoting and grouping, which a harness adds to and a shell takes away. Each
// word stands between spaces, so that none is found inside another.
func bareWords(line string) string {
	bare := strings.NewReplacer(`"`, "", `'`, "", `\`, "", ";", " ", "(", " ", ")", " ").Replace(line)
	return " " + strings.Join(strings.Fields(bare), " ") + " "
}
