package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/process"
)

const (
	// deliverEvent is the dial's own hook event. A hook runs it to leave a process that waits for a hub.
	deliverEvent = "Deliver"
	deliverPoll  = 500 * time.Millisecond
	// deliverLinger is how long that process outlasts the harness, which is as long as a hub keeps a tile with no tunnel.
	deliverLinger = time.Minute
	// mostPostponed bounds a session's postponed events, whose oldest go first.
	mostPostponed = 16
)

// postponed is the path of a file with a session's Hello and the events that reached no hub, a line each. It has no
// text of theirs. The session's next hook delivers them, unless the process that waits for a hub does so first.
type postponed string

func (r *Reporter) postponed() postponed {
	name := Fingerprint([]byte(r.Hello.ID), []byte(strconv.Itoa(r.Hello.PID)), []byte(r.Hub.Socket))
	return postponed(r.Hub.Home.Path("postponed", name))
}

// Postpone keeps events for the next hub if the error says that they reached none, and returns the error. A blocked
// harness runs no further hook, so nothing else would ever say that it waits.
func (r *Reporter) Postpone(cause error, events ...protocol.Message) error {
	// The socket of a tunnel whose network has vanished still accepts.
	unheard := errors.Is(cause, client.ErrNoHub) || r.Hub.Socket != "" && errors.Is(cause, context.DeadlineExceeded)
	if !unheard || r.Bridged || len(events) == 0 || r.Hub.Home == "" {
		return cause
	}
	file := r.postponed()
	_, kept := file.read()
	first := kept == nil
	for _, event := range events {
		kept = append(kept, withoutText(event))
	}
	hello := r.Hello
	hello.Title, hello.Notes = "", nil
	if file.write(hello, kept[max(len(kept)-mostPostponed, 0):]) == nil && first && needsDelivery(r.Hub, events) {
		if _, err := r.StartCompanion(deliverEvent, file); err != nil {
			return errors.Join(cause, err)
		}
	}
	return cause
}

// needsDelivery is false for the end of a session whose process the hub watches.
func needsDelivery(hub client.Client, events []protocol.Message) bool {
	_, leaves := events[0].(protocol.Bye)
	return !leaves || hub.Socket != ""
}

// withoutText returns an event that may be written to disk. The end of a turn is dated a moment early, so that it
// replaces no recap if the hub did get the whole one.
func withoutText(event protocol.Message) protocol.Message {
	switch m := event.(type) {
	case protocol.TurnStarted:
		return protocol.TurnStarted{ID: m.ID, Text: "Working", Fresh: m.Fresh, At: m.At}
	case protocol.TurnError:
		return protocol.TurnError{ID: m.ID, Message: "The turn failed", At: m.At - 1}
	case protocol.Summary:
		if m.Outcome == protocol.OutcomeQuestion || protocol.ClosingQuestion(m.Answer) != "" {
			return protocol.Summary{ID: m.ID, Text: "Has a question", Outcome: protocol.OutcomeQuestion, At: m.At - 1}
		}
		return protocol.Summary{ID: m.ID, Text: "Done", At: m.At - 1}
	case protocol.Question:
		wait := AtTerminal("A request")
		wait.ID, wait.RequestID, wait.Tag, wait.Hold, wait.At = m.ID, m.RequestID, m.Tag, m.Hold, m.At
		return wait
	}
	return event
}

// read returns no events if there is no such file.
func (p postponed) read() (hello protocol.Hello, events []protocol.Message) {
	data, _ := os.ReadFile(string(p))
	for line := range bytes.Lines(data) {
		m, err := protocol.FromAdapter.Decode(line)
		if first, isHello := m.(protocol.Hello); isHello {
			hello = first
		} else if err == nil {
			events = append(events, m)
		}
	}
	return hello, events
}

func (p postponed) write(hello protocol.Hello, events []protocol.Message) error {
	folder := filepath.Dir(string(p))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(folder, "draft")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(protocol.Lines(append([]protocol.Message{hello}, events...)...))
	if err = errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), string(p))
}

// drop ignores an error, as another hook may have dropped the file first.
func (p postponed) drop() { _ = os.Remove(string(p)) }

// deliver waits for a hub, and gives it the postponed events in the file that stdin names. It starts no hub.
func deliver(ctx context.Context, stdin io.Reader) error {
	var file postponed
	hub, err := client.FromEnv()
	if err = errors.Join(err, json.NewDecoder(stdin).Decode(&file)); err != nil {
		return err
	}
	hub.Spawn = ""
	for until := time.Now().Add(deliverLinger); time.Now().Before(until) && client.Pause(ctx, deliverPoll); {
		hello, events := file.read()
		if events == nil {
			return nil
		}
		if _, running := process.Find(hello.PID); running {
			until = time.Now().Add(deliverLinger)
		} else if hello.PID != 0 {
			events = []protocol.Message{protocol.Bye{ID: hello.ID, At: hello.At}}
		}
		if conn, _, err := hub.Open(ctx, hello, events...); err == nil {
			file.drop()
			return conn.Finish(ctx)
		}
	}
	file.drop()
	return nil
}
