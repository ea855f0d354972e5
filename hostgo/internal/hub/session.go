package hub

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/process"
)

const (
	longestTTL = 366 * 24 * time.Hour
	watchBytes = 4096
)

type session struct {
	agent    link.Agent
	ownName  string // before it was made unique
	ownID    string // what its adapters call it
	scope    *Scope // nil on this computer
	headless bool
	sample   string

	// What keeps it alive.
	adapters  map[*Adapter][]string // with the capabilities that each declared
	process   process.ID
	ttl       time.Duration
	heard     time.Time
	greetedAt eventTime
	kept      *keptSession // nil until it is saved

	turn
	watch      *protocol.Watch
	notes      notes
	requests   []*request // oldest first
	closedTags []closedTag
	place
}

func (s *session) can(capability string) bool { return slices.Contains(s.agent.Caps, capability) }

func (h *Hub) hello(a *Adapter, m protocol.Hello) error {
	if err := checkHello(m); err != nil {
		return err
	}
	mailbox := protocol.Mailbox{ID: m.ID, Dials: h.attached(), Hub: h.env.Build}
	s := h.sessions[m.ID]
	if s == nil {
		if byeAt, left := h.departed.find(m.ID); left && h.isLate(m.At, byeAt) {
			a.peer.Send(mailbox) // A straggler must not bring back a session that said bye.
			return nil
		}
		if len(h.sessions) >= limits.HubSessions {
			return fmt.Errorf("the hub already holds %d sessions; end some first", limits.HubSessions)
		}
		s = &session{agent: link.Agent{ID: m.ID, Caps: []string{}}, adapters: map[*Adapter][]string{}}
		s.ownID, s.scope = cmp.Or(a.named, m.ID), a.scope
		h.sessions[m.ID] = s
		s.scope.count(1, 0)
	}
	if m.Caps != nil || !a.sessions[s] {
		s.adapters[a], a.sessions[s] = protocol.KnownCaps(m.Caps), true
	}
	s.notes.merge(m.Notes)
	mailbox.Stop, mailbox.Notes = s.stopPending(), s.notes.all()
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
	if strings.HasPrefix(m.ID, residentPrefix) {
		return fmt.Errorf("ids that start with %q are the dial's own; choose another", residentPrefix)
	}
	if m.TTL < 0 || m.PID < 0 {
		return errors.New("ttl and pid cannot be negative")
	}
	if w := m.Watch; w != nil && (!filepath.IsAbs(w.File) || len(w.File+w.Field+strings.Join(w.Idle, " ")) > watchBytes) {
		return fmt.Errorf("a watch needs an absolute path, and has %d bytes at most", watchBytes)
	}
	for key, value := range m.Notes {
		if len(key)+len(value) > limits.NoteBytes {
			return fmt.Errorf("a note has %d bytes at most, with its key", limits.NoteBytes)
		}
	}
	return nil
}

func (h *Hub) keepAlive(s *session, m protocol.Hello) {
	if m.TTL > 0 {
		s.ttl = time.Duration(min(m.TTL, longestTTL.Seconds()) * float64(time.Second))
	}
	if m.PID > 0 && m.PID != s.process.PID {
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
func (h *Hub) touch(s *session) {
	s.heard = h.env.Now()
	h.tickBy(s.expiry())
}

// expiry is zero for a session that a connection or a process keeps alive.
func (s *session) expiry() time.Time {
	if len(s.adapters) > 0 || s.process.PID != 0 || s.ttl == 0 {
		return time.Time{}
	}
	return s.heard.Add(s.ttl)
}

func (h *Hub) describe(s *session, m protocol.Hello) {
	before := s.agent
	prefix, rest, _ := strings.Cut(s.ownID, ":")
	folder := m.Cwd[strings.LastIndexAny(strings.TrimRight(m.Cwd, `/\`), `/\`)+1:]
	h.rename(s, cmp.Or(link.Name.Cut(m.Name), s.ownName,
		link.Name.Cut(strings.TrimRight(folder, `/\`)), link.Name.Cut(cmp.Or(rest, s.ownID))))
	s.agent.Harness = cmp.Or(link.Harness.Cut(m.Harness), before.Harness, link.Harness.Cut(prefix))
	if m.Caps != nil {
		// One adapter cannot take away what another, still connected, can do: `ask` may speak inside `run`.
		s.agent.Caps = protocol.KnownCaps(slices.Concat(slices.Collect(maps.Values(s.adapters))...))
	}
	s.headless, s.sample = s.headless || m.Headless, cmp.Or(link.ToastText.Cut(m.Sample), s.sample)
	s.active = h.nextSerial()
	if s.shown && (s.agent.Name != before.Name || s.agent.Harness != before.Harness || !slices.Equal(s.agent.Caps, before.Caps)) {
		h.broadcast(s.agent)
	}
	h.publish(s)
}

// rename numbers a name that is taken, so that four sessions in one folder can be told apart.
func (h *Hub) rename(s *session, name string) {
	if name == s.ownName {
		return
	}
	delete(h.names, s.agent.Name)
	s.ownName = name
	if s.scope != nil {
		name = link.Name.Cut(s.scope.host + ": " + name)
	}
	s.agent.Name = name
	for n := 2; h.names[s.agent.Name]; n++ {
		suffix := fmt.Sprintf(" %d", n)
		room := protocol.Field{Chars: link.Name.Chars - len(suffix), Bytes: link.Name.Bytes - len(suffix)}
		s.agent.Name = room.Cut(name) + suffix
	}
	h.names[s.agent.Name] = true
}

func (h *Hub) bye(m protocol.Bye) {
	s := h.sessions[m.ID]
	if s != nil && h.isLate(m.At, s.greetedAt) {
		return
	}
	if s != nil {
		h.remove(s)
	}
	if protocol.ValidID(m.ID) {
		h.departed.add(m.ID, h.began(m.At))
	}
}

func (h *Hub) remove(s *session) {
	h.unlist(s)
	for _, r := range s.requests {
		h.release(r, r.handedBack(protocol.ReasonClosed))
	}
	s.requests = nil
	for a := range s.adapters {
		delete(a.sessions, s)
	}
	if s.kept != nil {
		h.env.Keep(s.agent.ID, nil)
	}
	delete(h.sessions, s.agent.ID)
	delete(h.names, s.agent.Name)
	s.scope.count(-1, 0)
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
