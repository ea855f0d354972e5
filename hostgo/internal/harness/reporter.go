package harness

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/process"
)

// UnwatchedLife is how long a silent session stays when its process is not known.
const UnwatchedLife = 2 * time.Hour

// WaitingEvent is no event of a harness's. SayWaiting runs it, and a Hook passes it to HoldWaiting.
const WaitingEvent = "Waiting"

const waitingRequest = "waiting"

// A Reporter takes one event to the hub, for a hook whose harness runs it through a shell.
type Reporter struct {
	Hello protocol.Hello
	Hub   client.Client
	// Report sets these two.
	Conn    *client.Conn
	Mailbox protocol.Mailbox
}

// NewReporter returns the Reporter of an event that begins now.
func NewReporter(harness, session, folder string, caps ...string) (*Reporter, error) {
	if session == "" {
		return nil, errors.New("expected a payload with a session_id")
	}
	hello := protocol.Hello{
		ID: SessionID(harness, session), Harness: harness, Cwd: folder, Caps: caps,
		PID: process.Grandparent(), At: time.Now().UnixMilli(),
	}
	if hello.PID == 0 {
		hello.TTL = UnwatchedLife.Seconds()
	}
	hub, err := HookClient()
	return &Reporter{Hello: hello, Hub: hub}, err
}

// Report announces the session, delivers events and fetches the mailbox, in one round trip.
func (r *Reporter) Report(ctx context.Context, events ...protocol.Message) (err error) {
	r.Conn, r.Mailbox, err = r.Hub.Open(ctx, r.Hello, events...)
	return err
}

// Finish hangs up, and returns the hook's error if it is a fault. Having no hub is none, nor is being interrupted.
func (r *Reporter) Finish(err error) error {
	if r.Conn != nil {
		_ = r.Conn.Close()
	}
	if errors.Is(err, client.ErrNoHub) || errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// Prompted returns the first event of a turn.
func (r *Reporter) Prompted(prompt string) protocol.TurnStarted {
	return protocol.TurnStarted{ID: r.Hello.ID, Text: Glance(prompt, "Working"), Fresh: true, At: r.Hello.At}
}

// Working returns the event that sets the activity line.
func (r *Reporter) Working(activity string) protocol.TurnStarted {
	return protocol.TurnStarted{ID: r.Hello.ID, Text: activity, At: r.Hello.At}
}

// Finished returns the event that ends a turn with the model's last message.
func (r *Reporter) Finished(markdown string) protocol.Summary {
	return protocol.Summary{ID: r.Hello.ID, Text: Recap(markdown), At: r.Hello.At}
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
	_, err := r.StartCompanion(WaitingEvent, waiting{r.Hello, link.Preview.Cut(title)})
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
