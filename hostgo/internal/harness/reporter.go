package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
)

// WaitingEvent is the dial's own hook event. SayWaiting runs it, and a Hook passes it to HoldWaiting.
const WaitingEvent = "Waiting"

const (
	waitingRequest = "waiting"
	// waitingTitleBytes keeps a companion's payload within a pipe.
	waitingTitleBytes = 1024
)

// unwatchedTTL is how long a silent session stays when its process is not known.
const unwatchedTTL = 2 * time.Hour

// A Reporter takes one event of a hook to the hub.
type Reporter struct {
	Session
	Hub client.Client
	// Tell, in a bridge that handles the same events, takes the place of Hub. There is then no Mailbox.
	Tell func(...protocol.Message)
	// Report sets these two.
	Conn    *client.Conn
	Mailbox protocol.Mailbox
}

// NewReporter returns the Reporter of an event that begins now. The pid is the harness's, or 0 if that is not known.
func NewReporter(harness, session, folder string, pid int, caps ...string) (*Reporter, error) {
	if session == "" {
		return nil, errors.New("expected a payload with a session_id")
	}
	s := NewSession(harness, session, folder, caps...)
	s.Hello.At, s.Hello.Notes = time.Now().UnixMilli(), map[string]string{}
	if s.Hello.PID = pid; pid == 0 {
		s.Hello.TTL = unwatchedTTL.Seconds()
	}
	hub, err := HookClient()
	return &Reporter{Session: s, Hub: hub}, err
}

// Report announces the session, delivers events and fetches the mailbox, in one round trip.
func (r *Reporter) Report(ctx context.Context, events ...protocol.Message) (err error) {
	if r.Tell != nil {
		return r.Send(ctx, append([]protocol.Message{r.Hello}, events...)...)
	}
	r.Conn, r.Mailbox, err = r.Hub.Open(ctx, r.Hello, events...)
	return err
}

// Send delivers more after Report.
func (r *Reporter) Send(ctx context.Context, messages ...protocol.Message) error {
	if r.Tell == nil {
		return r.Conn.Send(ctx, messages...)
	}
	r.Tell(messages...)
	return nil
}

// Finish hangs up, and returns the hook's error unless it only says that there is no hub or the hook was interrupted.
func (r *Reporter) Finish(err error) error {
	if r.Conn != nil {
		_ = r.Conn.Close()
	}
	if errors.Is(err, client.ErrNoHub) || errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// Leave ends the session, and starts no hub for that.
func (r *Reporter) Leave(ctx context.Context) error {
	r.Hub.Spawn = ""
	return r.Report(ctx, protocol.Bye{ID: r.Hello.ID, At: r.Hello.At})
}

// AtTerminal returns a card that only says that something waits at the terminal. With no options, it offers no more.
func AtTerminal(title string) protocol.Question {
	return protocol.Question{Questions: []protocol.Item{{Key: "terminal", Q: title}}}
}

type waiting struct {
	Hello protocol.Hello
	Title string
}

// SayWaiting puts up an AtTerminal card after Report. A card lasts only as long as its asker, and the terminal shows
// its dialog only once the hook has returned, so a companion does the asking.
func (r *Reporter) SayWaiting(title string) error {
	if r.Mailbox.Dials == 0 {
		return nil
	}
	_, err := r.StartCompanion(WaitingEvent, waiting{r.Hello, protocol.Prefix(title, waitingTitleBytes)})
	return err
}

// DoneWaiting returns the event that closes the card of SayWaiting, if there is one.
func (r *Reporter) DoneWaiting() protocol.QuestionClose {
	return protocol.QuestionClose{ID: r.Hello.ID, RequestID: waitingRequest}
}

// HoldWaiting is the companion of SayWaiting. It returns when the card goes.
func HoldWaiting(ctx context.Context, read func(any) error) error {
	var w waiting
	if err := read(&w); err != nil {
		return err
	}
	hub, err := client.FromEnv()
	if err != nil {
		return err
	}
	ctx = UntilSignal(ctx)
	conn, _, err := hub.Open(ctx, w.Hello)
	if err != nil {
		return err
	}
	defer conn.Close()
	card := AtTerminal(w.Title)
	card.RequestID, card.At = waitingRequest, w.Hello.At
	_, err = conn.Ask(ctx, card)
	return err
}

// StartCompanion runs this program again, detached, as the hook for an event of the dial's own with a small payload.
// It outlives this hook, and sees none of the harness's keys.
func (r *Reporter) StartCompanion(event string, payload any) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(payload)
	if err != nil || len(data) >= pipeBytes {
		return nil, errors.Join(err, errors.New("the session's id or folder is too long"))
	}
	input, feed, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	defer feed.Close()
	if _, err := feed.Write(data); err != nil {
		return nil, err
	}
	cmd := r.Hub.Detached(self, r.Hello.Harness, event)
	cmd.Stdin = input
	for _, name := range []string{"AGENT_DIAL_SOCKET", "AGENT_DIAL_NO_SPAWN", "AGENT_DIAL_DETAIL"} {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	return cmd, cmd.Start()
}

// UnknownEvent returns the error for an event that a hook does not handle.
func UnknownEvent(event string) error {
	return fmt.Errorf("the dial has no use for the event %q; `agent-dial install` sets the hooks up", event)
}
