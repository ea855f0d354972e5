package hub

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/process"
)

const (
	longestTTL    = 366 * 24 * time.Hour
	watchBytes    = 4096
	endedSessions = 16
)

// Session is one conversation with an agent, or one script. Its text is not redacted.
type Session struct {
	ID       string
	Name     string // one line, which no other session has
	Harness  string
	Host     string // the SSH host or share, or empty on this computer
	Folder   string
	Caps     []string
	Headless bool
	Sample   string
	protocol.Details
	Turn
	Requests []*Request // oldest first
	// Waits are the requests that wait at the session's terminal, oldest first and without their text.
	Waits []*Request
	// Order is lower for a session that came earlier. One that takes over from another, as after /clear, has the same.
	Order uint64
	// Active is higher for a session whose latest event is more recent.
	Active uint64

	naming
	ownID string // what its adapters call it
	scope *Scope // nil on this computer

	// What keeps it alive.
	adapters   map[*Adapter][]string // with the capabilities that each declared
	process    process.ID
	hasProcess bool // It has named one, even if that is on another host.
	ttl        time.Duration
	heard      time.Time
	greetedAt  eventTime
	saved      *savedSession // nil until it is saved

	watch      *protocol.Watch
	notes      notes
	closedTags []closedTag
}

// PID returns the harness's process, or zero if that is unknown or on another host.
func (s *Session) PID() int { return s.process.PID }

// Finished reports whether the session is only the last word of a script: it is idle, and has no process or connection.
func (s *Session) Finished() bool { return !s.Working && !s.hasProcess && len(s.adapters) == 0 }

// CutOff reports whether the session is on another host, and has lost the lasting connection by which it takes orders.
func (s *Session) CutOff() bool {
	return s.scope != nil && s.Can(protocol.CapPrompt) && len(s.adapters) == 0
}

func (h *Hub) hello(a *Adapter, m protocol.Hello) error {
	if err := checkHello(m); err != nil {
		return err
	}
	attached, _ := h.screens()
	mailbox := protocol.Mailbox{ID: m.ID, Dials: attached, Hub: h.env.Build}
	s := h.sessions[m.ID]
	if s == nil {
		if byeAt, left := h.departed.find(m.ID); left && h.isLate(m.At, byeAt) {
			a.peer.Send(mailbox) // A late hook must not bring back a session that said bye.
			return nil
		}
		if len(h.sessions) >= limits.HubSessions {
			return fmt.Errorf("the hub already holds %d sessions; end some first", limits.HubSessions)
		}
		s = &Session{ID: m.ID, Order: h.nextSerial(), Caps: []string{}, adapters: map[*Adapter][]string{}}
		s.ownID, s.scope = cmp.Or(a.named, m.ID), a.scope
		h.sessions[m.ID] = s
		if s.scope != nil {
			s.Host = s.scope.host
			s.scope.sessions++
		}
	}
	if m.Caps != nil || !a.sessions[s] {
		s.adapters[a], a.sessions[s] = protocol.KnownCaps(m.Caps), true
	}
	s.notes.merge(m.Notes)
	mailbox.Stop, mailbox.Notes = s.Stopping(), s.notes.all()
	a.peer.Send(mailbox)
	if !h.isLate(m.At, s.greetedAt) {
		s.greetedAt = h.began(m.At)
		h.keepAlive(s, m)
		h.describe(s, m)
	}
	return nil
}

func checkHello(m protocol.Hello) error {
	if !protocol.ValidID(m.ID) {
		return fmt.Errorf("an id is 1 to %d printable ASCII characters", limits.IDBytes)
	}
	if strings.HasPrefix(m.ID, protocol.ClawPrefix) {
		return fmt.Errorf("ids that start with %q are the dial's own; choose another", protocol.ClawPrefix)
	}
	if m.TTL < 0 || m.PID < 0 {
		return errors.New("ttl and pid cannot be negative")
	}
	if w := m.Watch; w != nil && (!filepath.IsAbs(w.File) || len(w.File+w.Field+strings.Join(w.Idle, " ")) > watchBytes) {
		return fmt.Errorf("a watch needs an absolute path, and has %d bytes at most", watchBytes)
	}
	if details, _ := json.Marshal(m.Details); len(details) > limits.SessionDetailsBytes { // It was decoded, so it encodes.
		return fmt.Errorf("a session's branch, title, terminal and usage have %d bytes at most", limits.SessionDetailsBytes)
	}
	for key, value := range m.Notes {
		if len(key)+len(value) > limits.NoteBytes {
			return fmt.Errorf("a note has %d bytes at most, with its key", limits.NoteBytes)
		}
	}
	return nil
}

func (h *Hub) keepAlive(s *Session, m protocol.Hello) {
	if m.TTL > 0 {
		s.ttl = time.Duration(min(m.TTL, longestTTL.Seconds()) * float64(time.Second))
	}
	s.hasProcess = s.hasProcess || m.PID > 0
	if m.PID > 0 && m.PID != s.process.PID && s.scope == nil {
		var running bool
		if s.process, running = h.env.FindProcess(m.PID); !running {
			s.ttl = 0 // The last hook of a killed harness must leave no tile behind.
		}
	}
	s.watch = cmp.Or(m.Watch, s.watch)
	h.touch(s)
	h.planProbe(s)
}

// touch restarts a session's time to live.
func (h *Hub) touch(s *Session) {
	s.heard = h.Now()
	h.TickBy(s.expiry())
}

// expiry is zero for a session that a connection or a process keeps alive.
func (s *Session) expiry() time.Time {
	if len(s.adapters) > 0 || s.process.PID != 0 || s.ttl == 0 {
		return time.Time{}
	}
	if s.CutOff() { // The tunnel may have lost its bye.
		return s.heard.Add(min(s.ttl, scopeLinger))
	}
	if s.scope != nil && !s.scope.lost.IsZero() {
		return sooner(s.heard.Add(s.ttl), s.scope.lost.Add(scopeLinger))
	}
	return s.heard.Add(s.ttl)
}

func (h *Hub) describe(s *Session, m protocol.Hello) {
	prefix, rest, _ := strings.Cut(s.ownID, ":")
	s.Harness = cmp.Or(nameRoom.Cut(m.Harness), s.Harness, nameRoom.Cut(prefix))
	if m.Caps != nil {
		// One adapter cannot take away what another, still connected, can do: `ask` may speak inside `run`.
		s.Caps = protocol.KnownCaps(slices.Concat(slices.Collect(maps.Values(s.adapters))...))
	}
	s.Folder, s.Details = cmp.Or(start(m.Cwd), s.Folder), s.Without(m.Forget).With(m.Details)
	s.Headless, s.Sample = s.Headless || m.Headless, cmp.Or(nameRoom.Cut(m.Sample), s.Sample)
	_, folder := splitFolder(m.Cwd)
	name := cmp.Or(nameRoom.Cut(m.Name), s.ownName, nameRoom.Cut(cmp.Or(m.DefaultName, folder)), nameRoom.Cut(cmp.Or(rest, s.ownID)))
	if s.Name == "" {
		h.succeed(s, name)
	}
	h.rename(s, name)
	h.nameByTask(s)
	s.Active = h.nextSerial()
	h.changed(SessionDescribed, s, nil)
}

func (h *Hub) bye(m protocol.Bye) {
	s := h.sessions[m.ID]
	if s != nil && h.isLate(m.At, s.greetedAt) {
		return
	}
	if s != nil {
		h.remove(s)
		s.heard, h.ended = h.Now(), appendNewest(h.ended, s, endedSessions)
	}
	if protocol.ValidID(m.ID) {
		h.departed.add(m.ID, h.began(m.At))
	}
}

func (h *Hub) remove(s *Session) {
	h.changed(SessionEnded, s, nil)
	for _, r := range s.Requests {
		h.release(r, r.handedBack(protocol.ReasonClosed))
		h.remember(r)
	}
	s.Requests = nil
	for a := range s.adapters {
		delete(a.sessions, s)
	}
	if s.saved != nil {
		h.env.Keep(s.ID, nil)
	}
	delete(h.sessions, s.ID)
	h.releaseName(s)
	if s.scope != nil {
		s.scope.sessions--
	}
	h.setText(&s.Prompt, "")
	h.setText(&s.Answer, "")
	h.noteLeaving()
}

// departures remembers the latest sessions that said bye, and when.
type departures struct {
	ring [256]struct {
		id string
		at eventTime
	}
	count int
}

func (d *departures) add(id string, at eventTime) {
	slot := &d.ring[d.count%len(d.ring)]
	slot.id, slot.at = id, at
	d.count++
}

func (d *departures) find(id string) (at eventTime, found bool) {
	for _, slot := range d.ring[:min(d.count, len(d.ring))] {
		if slot.id == id {
			at, found = max(at, slot.at), true
		}
	}
	return at, found
}
