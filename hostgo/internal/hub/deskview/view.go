// Package deskview shows the hub on desks: clients with room for every session and for whole requests, such as the
// desk page. Like the hub it does no I/O, and it runs on the hub's goroutine.
package deskview

import (
	"slices"
	"time"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/redact"
)

// lineRoom is the room for a line in the list.
var lineRoom = protocol.Field{Chars: 240, Bytes: 960}

var needs = [hub.NeedsNothing + 1]protocol.DeskNeed{
	hub.NeedsDecision: protocol.NeedsDecision, hub.NeedsTerminal: protocol.NeedsTerminal, hub.NeedsRepair: protocol.NeedsRepair,
	hub.NeedsReply: protocol.NeedsReply, hub.NeedsReading: protocol.NeedsReading,
}

// View is what all the desks of one hub are shown.
type View struct {
	hub      *hub.Hub
	recap    func(id string) string
	sessions map[string]*session
	desks    []*Desk
}

type session struct {
	*hub.Session
	ended time.Time // when a turn last did
}

// Desk is one client. Changes pile up as a set of ids, so a slow desk skips states and holds no text.
type Desk struct {
	protocol.DeskAttach
	changed map[string]bool
	ready   chan struct{}
	shown   shown
}

// New adds a view with no desk to a hub. recap returns the redacted line for a session's last answer.
func New(h *hub.Hub, recap func(id string) string) *View {
	v := &View{hub: h, recap: recap, sessions: map[string]*session{}}
	h.AddView(v)
	return v
}

// Attach adds a desk, whose first Update has every session.
func (v *View) Attach(m protocol.DeskAttach) *Desk {
	m.Name = protocol.Quoted.Cut(m.Name)
	d := &Desk{DeskAttach: m, changed: map[string]bool{}, ready: make(chan struct{}, 1)}
	for id := range v.sessions {
		d.changed[id] = true
	}
	d.ready <- struct{}{}
	if v.desks = append(v.desks, d); d.Screen {
		v.hub.ScreensChanged()
	}
	return d
}

// Detach removes a desk.
func (v *View) Detach(d *Desk) {
	if v.desks = slices.DeleteFunc(v.desks, func(other *Desk) bool { return other == d }); d.Screen {
		v.hub.ScreensChanged()
	}
}

// Attached reports whether there is any desk, even one that is no screen.
func (v *View) Attached() bool { return len(v.desks) > 0 }

// Names lists the desks that are screens.
func (v *View) Names() (names []string) {
	for _, d := range v.desks {
		if d.Screen {
			names = append(names, d.Name)
		}
	}
	return names
}

// Ready has a value when the desk is due an Update. It needs no lock.
func (d *Desk) Ready() <-chan struct{} { return d.ready }

// Show implements hub.View.
func (v *View) Show(change hub.Change) {
	if change.Session == nil {
		return
	}
	id := change.Session.ID
	if v.sessions[id] == nil {
		v.sessions[id] = &session{Session: change.Session}
	}
	switch change.Kind {
	case hub.SessionEnded:
		delete(v.sessions, id)
	case hub.TurnEnded, hub.TurnFailed, hub.TurnAnswered, hub.TurnAnsweredQuietly:
		v.sessions[id].ended = v.hub.Now()
	}
	for _, d := range v.desks {
		d.changed[id] = true
		select {
		case d.ready <- struct{}{}:
		default:
		}
	}
}

// Tick implements hub.View.
func (v *View) Tick() {}

// Screens implements hub.View.
func (v *View) Screens() (attached, expected int) {
	for _, d := range v.desks {
		if d.Screen {
			attached++
		}
	}
	return attached, 0
}

// Update returns what has changed since the desk's last one.
func (v *View) Update(d *Desk) protocol.DeskUpdate {
	update := protocol.DeskUpdate{Now: v.hub.Now()}
	for id := range d.changed {
		if s := v.sessions[id]; s != nil {
			update.Sessions = append(update.Sessions, v.describe(s))
		} else {
			update.Gone = append(update.Gone, id)
		}
	}
	clear(d.changed)
	return update
}

func (v *View) describe(s *session) protocol.DeskSession {
	described := protocol.DeskSession{
		ID: s.ID, Name: line(s.Name), Harness: s.Harness, Host: s.Host, Folder: s.Folder, Details: s.Details, Order: s.Order,
		Working: s.Working, Outcome: s.Outcome, Since: s.Since, Ended: s.ended, Need: needs[s.Need()],
		Requests: rows(s.Requests), Waits: rows(s.Waits), CanStop: s.CanStop(), CanPrompt: s.TakesPrompts(),
	}
	described.Title = line(s.Title)
	switch {
	case s.Working:
		described.Line = line(s.Activity)
	case s.Outcome == protocol.OutcomeFailed:
		described.Line = line(s.Failure)
	case s.Outcome != protocol.OutcomeStopped:
		described.Line = v.recap(s.ID)
	}
	return described
}

func rows(requests []*hub.Request) (rows []protocol.DeskRow) {
	for _, r := range requests {
		rows = append(rows, protocol.DeskRow{RequestID: r.ID, Kind: r.Kind, Line: line(r.Line()), Opened: r.Opened})
	}
	return rows
}

func line(text string) string {
	return lineRoom.Cut(redact.Text(protocol.Prefix(text, limits.ExcerptBytes)))
}
