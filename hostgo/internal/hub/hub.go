// Package hub is the hub's state machine: sessions and their requests, whole. It knows no harness and no screen, and
// does no I/O. Time and the world come in through Env and messages through methods. What happens leaves through Peer,
// to adapters, and through View, to people. Package daemon connects it to sockets.
//
// A Hub is for one goroutine at a time.
package hub

import (
	"errors"
	"fmt"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/process"
)

// Env is what a hub needs from outside.
type Env struct {
	Now   func() time.Time
	Build protocol.Build
	// Random returns that many unguessable bytes in hexadecimal.
	Random func(bytes int) string
	// FindProcess returns false if no such process is running.
	FindProcess func(pid int) (process.ID, bool)
	// Record stores a decision, and again whenever more is known of it.
	Record func(home.Decision)
	// RecordsText reports whether the person wants a request's text in the record. Nil stands for no.
	RecordsText func() bool
	// Keep saves a session for the next hub's Restore, or with nil forgets it.
	Keep func(id string, saved *home.Session)
}

// Hub is the whole state.
type Hub struct {
	env      Env
	started  time.Time
	sessions map[string]*Session
	names    Names
	departed departures
	ended    []*Session          // the latest that said bye, for their successors
	requests map[string]*Request // by ID
	past     []*Request          // the latest that have closed, oldest first
	views    []View
	scopes   map[string]*Scope

	epoch   string // It starts every request id, so that no two hubs use the same one.
	serial  uint64 // It numbers requests and orders activity.
	refused int

	textBytes    int // of all that counts against limits.HubTextBytes
	requestBytes int // the open requests' share of that

	nextTick  time.Time
	nextProbe time.Time
	emptyFrom time.Time // when the last session or screen left
}

// New returns a hub with no session and no dial.
func New(env Env) *Hub {
	h := &Hub{
		env:      env,
		started:  env.Now(),
		sessions: map[string]*Session{},
		names:    Names{},
		requests: map[string]*Request{},
		scopes:   map[string]*Scope{},
		epoch:    env.Random(6),
	}
	h.noteLeaving()
	return h
}

// Peer is the way to an adapter. Send must not block.
type Peer interface {
	Send(protocol.Message)
}

// Adapter is one connection to the adapter socket.
type Adapter struct {
	peer     Peer
	sessions map[*Session]bool
	requests map[*Request]bool
	scope    *Scope // nil on this computer
	named    string // its own id for the session that it last named, if it has a scope
}

// Connect returns the handle for a new connection.
func (h *Hub) Connect(peer Peer) *Adapter {
	return &Adapter{peer: peer, sessions: map[*Session]bool{}, requests: map[*Request]bool{}}
}

// Disconnect closes a connection's requests, and ends the sessions that nothing else keeps alive.
func (h *Hub) Disconnect(a *Adapter) {
	for s := range a.sessions {
		delete(s.adapters, a)
		h.touch(s)
		if len(s.adapters) == 0 && s.process.PID == 0 && s.ttl == 0 {
			h.remove(s)
		} else if s.process.PID != 0 || s.ttl != 0 {
			h.save(s)
		}
		if h.sessions[s.ID] == s && s.Finished() {
			h.changed(SessionDescribed, s, nil)
		}
	}
	for r := range a.requests {
		r.askerLeft = h.Now()
	}
	for r := range a.requests {
		h.handBackAll(r.Session, protocol.ReasonClosed, func(other *Request) bool { return other.asker == a })
	}
}

// FromAdapter acts on one message, or tells the adapter why not.
func (h *Hub) FromAdapter(a *Adapter, m protocol.Message) {
	var err error
	if a.scope != nil {
		m, err = h.admit(a, m)
	}
	if err == nil {
		err = h.handle(a, m)
	}
	if err != nil {
		h.Refuse(a, m, err)
	}
}

func (h *Hub) handle(a *Adapter, m protocol.Message) (err error) {
	switch m := m.(type) {
	case protocol.Hello:
		err = h.hello(a, m)
	case protocol.TurnStarted:
		err = h.with(m.ID, func(s *Session) { h.startTurn(s, m) })
	case protocol.TurnDone:
		err = h.with(m.ID, func(s *Session) { h.turnDone(s, m) })
	case protocol.TurnError:
		err = h.with(m.ID, func(s *Session) { h.turnError(s, m) })
	case protocol.Summary:
		err = h.with(m.ID, func(s *Session) { h.summary(s, m) })
	case protocol.Bye:
		h.bye(m)
	case protocol.Question:
		err = h.ask(a, m)
	case protocol.QuestionClose:
		err = h.closeByName(a, m)
	case protocol.AnswerLate:
		h.answerLate(a, m)
	case protocol.Receipt:
		h.receipt(a, m)
	}
	if _, unknown := errors.AsType[unknownSession](err); unknown && a.scope != nil {
		return unknownSession(a.named)
	}
	return err
}

// Refuse counts a bad line and tells its sender. m is nil if the line was no message.
func (h *Hub) Refuse(a *Adapter, m protocol.Message, why error) {
	h.CountRefusal()
	refusal := protocol.Error{Message: why.Error()}
	if q, ok := m.(protocol.Question); ok {
		refusal.ID, refusal.RequestID = protocol.Prefix(q.ID, limits.NoteBytes), protocol.Prefix(q.RequestID, limits.NoteBytes)
	}
	a.peer.Send(refusal)
}

// CountRefusal counts bad input from elsewhere.
func (h *Hub) CountRefusal() { h.refused++ }

// Refusals returns that count.
func (h *Hub) Refusals() int { return h.refused }

// Build returns the binary that the hub runs in.
func (h *Hub) Build() protocol.Build { return h.env.Build }

// with runs an event on its session. One that arrives after its session's end is no fault.
func (h *Hub) with(id string, act func(*Session)) error {
	if s := h.sessions[id]; s != nil {
		h.touch(s)
		act(s)
	} else if _, left := h.departed.find(id); !left {
		return unknownSession(id)
	}
	return nil
}

type unknownSession string

func (id unknownSession) Error() string {
	return fmt.Sprintf("no session %q: send hello first", protocol.Quoted.Cut(string(id)))
}

func (h *Hub) nextSerial() uint64 {
	h.serial++
	return h.serial
}
