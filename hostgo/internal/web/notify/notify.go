// Package notify decides when a session is worth a notification, and sends it to the desktop and to phones. A
// notification has the session's name and a fixed phrase, and never a command, path or answer.
package notify

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
)

const (
	// delay lets a request that is answered at once pass unannounced, and gathers a burst.
	delay = time.Second
	// Past mostAtOnce, one notice stands for the whole burst.
	mostAtOnce = 3
	// ClockFormat is how quiet hours are written.
	ClockFormat = "15:04"
)

// Notice is one notification. It replaces an earlier one with the same Session, which is empty for a burst.
type Notice struct {
	Session string `json:"session"`
	Title   string `json:"title"`
	Body    string `json:"body"`
}

// Sink shows notices. It is called by one goroutine at a time.
type Sink interface {
	Show(Notice)
	Withdraw(session string)
}

// matter is why a session needs a person. Its id tells one request or turn from the next.
type matter struct{ id, phrase string }

func matterOf(s protocol.DeskSession) matter {
	switch {
	case len(s.Requests) > 0 && s.Requests[0].Kind == protocol.RequestQuestion:
		return matter{s.Requests[0].RequestID, "Has a question for you"}
	case len(s.Requests) > 0:
		return matter{s.Requests[0].RequestID, "Needs your approval"}
	case len(s.Waits) > 0:
		return matter{s.Waits[0].RequestID, "Waits at its terminal"}
	case s.Need == protocol.NeedsRepair:
		return matter{s.Ended.String(), "Failed"}
	case s.Need == protocol.NeedsReply:
		return matter{s.Ended.String(), "Ended on a question"}
	}
	return matter{}
}

type pending struct {
	matter
	name string
}

type announced struct{ id, notice string }

// Notifier follows the hub's sessions. It does nothing between changes.
type Notifier struct {
	sink Sink

	sending sync.Mutex           // held while the sink is in use, and for shown
	shown   map[string]announced // by session

	mu       sync.Mutex
	matters  map[string]pending // by session
	settings home.Notifications
	timer    *time.Timer
	due      bool // The timer is set for a change, and not for the end of quiet hours.
}

// New returns a notifier that knows of no session.
func New(sink Sink) *Notifier {
	n := &Notifier{sink: sink, shown: map[string]announced{}, matters: map[string]pending{}}
	n.timer = time.AfterFunc(delay, n.send)
	return n
}

// Update takes what the hub has said.
func (n *Notifier) Update(update protocol.DeskUpdate) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, s := range update.Sessions {
		n.set(s.ID, pending{matterOf(s), s.Name})
	}
	for _, id := range update.Gone {
		n.set(id, pending{})
	}
}

// Reset forgets every session, as when the hub has gone.
func (n *Notifier) Reset() {
	n.mu.Lock()
	defer n.mu.Unlock()
	clear(n.matters)
	n.sendSoon()
}

// Configure sets the quiet hours and the muted sessions.
func (n *Notifier) Configure(settings home.Notifications) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.settings = settings
	n.sendSoon()
}

// Close withdraws what is on show.
func (n *Notifier) Close() {
	n.Reset()
	n.timer.Stop()
	n.send()
}

func (n *Notifier) set(session string, now pending) {
	if now.matter != n.matters[session].matter {
		n.sendSoon()
	}
	if n.matters[session] = now; now.id == "" {
		delete(n.matters, session)
	}
}

func (n *Notifier) sendSoon() {
	if !n.due {
		n.due = true
		n.timer.Reset(delay)
	}
}

// current returns the matters of the sessions that are not muted, and whether new ones must wait.
func (n *Notifier) current() (matters map[string]pending, quiet bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.due, matters = false, maps.Clone(n.matters)
	for _, session := range n.settings.Muted {
		delete(matters, session)
	}
	left := quietLeft(n.settings, time.Now())
	if left > 0 && len(matters) > 0 {
		n.timer.Reset(min(left, 10*time.Minute)) // A timer stands still while the computer sleeps.
	}
	return matters, left > 0
}

func (n *Notifier) send() {
	n.sending.Lock()
	defer n.sending.Unlock()
	matters, quiet := n.current()

	settled := map[string]bool{}
	for session, was := range n.shown {
		if matters[session].id != was.id {
			settled[was.notice] = true
			delete(n.shown, session)
		}
	}
	for _, still := range n.shown {
		delete(settled, still.notice)
	}
	for notice := range settled {
		n.sink.Withdraw(notice)
	}

	fresh := slices.DeleteFunc(slices.Sorted(maps.Keys(matters)), func(session string) bool { return quiet || n.shown[session].id != "" })
	if len(fresh) > mostAtOnce {
		n.sink.Show(Notice{Title: "Agent Dial", Body: fmt.Sprintf("%d sessions need you", len(matters))})
	}
	for _, session := range fresh {
		m := matters[session]
		if n.shown[session] = (announced{id: m.id}); len(fresh) <= mostAtOnce {
			n.shown[session] = announced{m.id, session}
			n.sink.Show(Notice{session, m.name, m.phrase})
		}
	}
}

// quietLeft returns how much of the quiet hours is left, or zero outside them.
func quietLeft(settings home.Notifications, now time.Time) time.Duration {
	const day = 24 * time.Hour
	from, errFrom := time.Parse(ClockFormat, settings.QuietFrom)
	until, errUntil := time.Parse(ClockFormat, settings.QuietUntil)
	if errFrom != nil || errUntil != nil {
		return 0
	}
	clock := time.Date(0, time.January, 1, now.Hour(), now.Minute(), now.Second(), 0, time.UTC)
	length, passed := (until.Sub(from)+day)%day, (clock.Sub(from)+day)%day
	return max(length-passed, 0)
}
