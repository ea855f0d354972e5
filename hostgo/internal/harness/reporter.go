package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/process"
)

// unwatchedTTL is how long a silent session stays when its process is not known.
const unwatchedTTL = 2 * time.Hour

// A Reporter takes one event of a hook to the hub.
type Reporter struct {
	Session
	Hub client.Client
	// Tell, in a bridge that handles the same events, takes the place of Hub. There is then no Mailbox.
	Tell func(...protocol.Message)
	// Bridged says that a bridge reports what this session waits for, so that the hook need not Postpone it.
	Bridged bool
	// Report sets these two.
	Conn    *client.Conn
	Mailbox protocol.Mailbox

	// secondMark is an empty file by which Start tells the later hooks of its process to Separate.
	secondMark string
}

// NewReporter returns the Reporter of an event that begins now. The pid is the harness's, or 0 if that is not known.
func NewReporter(harness, session, folder string, pid int, caps ...string) (*Reporter, error) {
	if session == "" {
		return nil, errors.New("expected a payload with a session_id")
	} else if isProxied(session) {
		return nil, errProxied
	}
	s := NewSession(harness, session, folder, caps...)
	s.Hello.At, s.Hello.Notes = time.Now().UnixMilli(), map[string]string{}
	if s.Hello.PID = pid; pid == 0 {
		s.Hello.TTL = unwatchedTTL.Seconds()
	}
	hub, err := HookClient()
	r := &Reporter{Session: s, Hub: hub, secondMark: hub.Home.Path("second", Fingerprint([]byte(s.Hello.ID), []byte(strconv.Itoa(pid))))}
	if _, missing := os.Lstat(r.secondMark); missing == nil {
		r.Separate(pid)
	}
	return r, err
}

// Start reports the start of a session. If another process still has it open, as when a script resumes it, this one
// gets a tile of its own, so that neither ends the other's turn, requests or tile.
func (r *Reporter) Start(ctx context.Context) error {
	status, err := r.Hub.Status(ctx)
	if errors.Is(err, context.DeadlineExceeded) && r.Tell == nil {
		return err // A wedged hub has used up the hook's time.
	}
	for _, other := range status.Sessions {
		if other.ID != r.Hello.ID || other.PID == r.Hello.PID || r.Hello.PID == 0 {
			continue
		}
		if _, running := process.Find(other.PID); running && os.MkdirAll(filepath.Dir(r.secondMark), 0o700) == nil &&
			os.WriteFile(r.secondMark, nil, 0o600) == nil {
			r.Separate(r.Hello.PID)
		}
	}
	return r.Report(ctx)
}

// Report announces the session, delivers events and fetches the mailbox, in one round trip. If no hub can be reached,
// the next one hears of the events.
func (r *Reporter) Report(ctx context.Context, events ...protocol.Message) (err error) {
	if r.Tell != nil {
		return r.Send(ctx, append([]protocol.Message{r.Hello}, events...)...)
	}
	missed := r.postponed()
	_, earlier := missed.read()
	r.Conn, r.Mailbox, err = r.Hub.Open(ctx, r.Hello, append(earlier, events...)...)
	if err == nil && earlier != nil {
		missed.drop()
	}
	return r.Postpone(err, events...)
}

// BeginRequest is the Report of a hook that goes on to Ask. Without a hub, the harness asks at its terminal.
func (r *Reporter) BeginRequest(ctx context.Context) error {
	err := r.Report(ctx)
	if r.Hello.Headless {
		return err
	}
	return r.Postpone(err, r.Waiting(""))
}

// Ask is client.Conn.Ask, and follows a request to the terminal: the next hub hears of it, or this one of its Yes.
func (r *Reporter) Ask(ctx context.Context, q protocol.Question) (client.Outcome, error) {
	q.ID, q.RequestID = r.Hello.ID, cmp.Or(q.RequestID, strconv.FormatInt(time.Now().UnixNano(), 36))
	outcome, err := r.Conn.Ask(ctx, q)
	switch {
	case q.NoTerminal || r.Bridged:
	case outcome.HubLost:
		_ = r.Postpone(client.ErrNoHub, q) // It returns the error that it was given.
	case q.Kind == protocol.RequestCommand && outcome.Decision == "" && err == nil:
		r.SettleOnceRunning(q.RequestID, q.Detail)
	}
	return outcome, err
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
	_ = os.Remove(r.secondMark) // Most sessions have none.
	if r.Hub.Socket == "" && r.Tell == nil {
		defer r.postponed().drop() // A hub on this computer sees for itself that the process has gone.
	}
	return r.Report(ctx, protocol.Bye{ID: r.Hello.ID, At: r.Hello.At})
}

// UnknownEvent returns the error for an event that a hook does not handle.
func UnknownEvent(event string) error {
	return fmt.Errorf("the dial has no use for the event %q; `agent-dial install` sets the hooks up", event)
}
