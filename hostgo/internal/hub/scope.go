package hub

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"strings"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

const (
	// A scope may have only so much of the hub, so that it cannot crowd out the rest.
	scopeSessions     = limits.HubSessions / 8
	scopeRequests     = limits.HubRequests / 8
	scopeRequestBytes = limits.HubTextBytes / 8
	// unseenLife stands in for a process that the hub cannot see.
	unseenLife = time.Hour
	// scopeLinger is how long tiles stay once their socket has gone, for a tunnel that comes back.
	scopeLinger = time.Minute
	// lagLife is how long a measure of another computer's clock is trusted.
	lagLife = time.Minute
	// harnessBytes is what an id has left for its harness, before a colon, an @ and 32 digits.
	harnessBytes = limits.IDBytes - 34
)

// Scope is a place elsewhere, such as an SSH host or a container, with an adapter socket of its own. Its adapters'
// ids are rewritten as they come in, so no message from there can name anything outside it.
type Scope struct {
	key, host          string
	sessions, requests int
	requestBytes       int

	lost time.Time // when its socket went, until it has one again

	lag         int64 // how far its clock is behind the hub's, in milliseconds
	lagMeasured time.Time
}

// Scope returns the scope with this key, whose socket has opened. Its sessions' names start with host.
func (h *Hub) Scope(key, host string) *Scope {
	if h.scopes[key] == nil {
		h.scopes[key] = &Scope{key: key, host: host}
	}
	h.scopes[key].lost = time.Time{}
	return h.scopes[key]
}

// ConnectFrom is Connect for an adapter in a scope. A nil scope is this computer.
func (h *Hub) ConnectFrom(scope *Scope, peer Peer) *Adapter {
	a := h.Connect(peer)
	if scope != nil {
		a.scope, a.peer = scope, &scopedPeer{h, a, peer}
	}
	return a
}

// Unreachable is called once a scope's socket has gone. Its sessions end unless it comes back soon. The requests that
// were cut off with it fall to their terminals.
func (h *Hub) Unreachable(scope *Scope) {
	scope.lost = h.Now()
	h.TickBy(scope.lost.Add(scopeLinger))
	for _, r := range h.past {
		if s := r.Session; s.scope == scope && h.sessions[s.ID] == s && r.goesToTerminal(protocol.ReasonClosed) {
			h.startWait(r)
		}
	}
}

// hubID returns the hub's id for one of a scope's own. It still starts with the harness.
func (scope *Scope) hubID(own string) string {
	harness, _, _ := strings.Cut(own, ":")
	sum := sha256.Sum256([]byte(scope.key + "\x00" + own))
	return fmt.Sprintf("%s:@%x", protocol.Prefix(harness, harnessBytes), sum[:16])
}

// hubTime moves an event's time onto the hub's clock, by the least lag seen lately. With a clock that is behind,
// every event after a stop would otherwise count as late.
func (scope *Scope) hubTime(at int64, now time.Time) int64 {
	if at <= 0 || at > math.MaxInt64/2 {
		return 0
	}
	if lag := now.UnixMilli() - at; lag <= scope.lag || now.Sub(scope.lagMeasured) > lagLife {
		scope.lag, scope.lagMeasured = lag, now
	}
	return at + scope.lag
}

// admit returns a scoped adapter's message in the hub's terms. A type that is not listed does not get in.
func (h *Hub) admit(a *Adapter, message protocol.Message) (protocol.Message, error) {
	in := func(id *string, at ...*int64) {
		a.named = *id
		if protocol.ValidID(*id) { // Any other names nothing, and is refused as it would be here.
			*id = a.scope.hubID(*id)
		}
		for _, at := range at {
			*at = a.scope.hubTime(*at, h.Now())
		}
	}
	switch m := message.(type) {
	case protocol.Hello:
		in(&m.ID, &m.At)
		return h.admitHello(a.scope, m)
	case protocol.Question:
		if in(&m.ID, &m.At); a.scope.requests >= scopeRequests {
			return m, fmt.Errorf("this host already has %d requests open; answer or close some first", scopeRequests)
		}
		return m, nil
	case protocol.TurnStarted:
		in(&m.ID, &m.At)
		return m, nil
	case protocol.TurnDone:
		in(&m.ID, &m.At)
		return m, nil
	case protocol.TurnError:
		in(&m.ID, &m.At)
		return m, nil
	case protocol.Summary:
		in(&m.ID, &m.At)
		return m, nil
	case protocol.Bye:
		in(&m.ID, &m.At)
		return m, nil
	case protocol.QuestionClose:
		in(&m.ID)
		return m, nil
	case protocol.AnswerLate:
		in(&m.ID)
		return m, nil
	case protocol.Receipt:
		in(&m.ID)
		return m, nil
	}
	return nil, fmt.Errorf("%s is not taken from another host", message.Type())
}

// admitHello copies only the fields that are known to name no file of this computer. A pid is never looked up.
func (h *Hub) admitHello(scope *Scope, m protocol.Hello) (protocol.Message, error) {
	if h.sessions[m.ID] == nil && scope.sessions >= scopeSessions {
		return m, fmt.Errorf("this host already has %d sessions; end some first", scopeSessions)
	}
	if m.PID > 0 {
		m.TTL = cmp.Or(m.TTL, unseenLife.Seconds())
	}
	m.Terminal = protocol.Terminal{}
	return protocol.Hello{
		ID: m.ID, Name: m.Name, Harness: m.Harness, Cwd: m.Cwd, Caps: m.Caps, TTL: m.TTL, Headless: m.Headless,
		PID: m.PID, DefaultName: m.DefaultName, Forget: m.Forget, Notes: m.Notes, Details: m.Details, At: m.At,
	}, nil
}

// scopedPeer gives an adapter its own ids back.
type scopedPeer struct {
	hub     *Hub
	adapter *Adapter
	peer    Peer
}

// own returns the adapter's id for a session. One that the hub does not hold is the one that the adapter just named.
func (p *scopedPeer) own(id string) string {
	if s := p.hub.sessions[id]; s != nil {
		return s.ownID
	}
	if !protocol.ValidID(p.adapter.named) || id == "" {
		return id
	}
	return p.adapter.named
}

func (p *scopedPeer) Send(message protocol.Message) {
	switch m := message.(type) {
	case protocol.Mailbox:
		m.ID = p.own(m.ID)
		message = m
	case protocol.Answer:
		m.ID = p.own(m.ID)
		message = m
	case protocol.QuestionClose:
		m.ID = p.own(m.ID)
		message = m
	case protocol.TurnSend:
		m.ID = p.own(m.ID)
		message = m
	case protocol.TurnStop:
		m.ID = p.own(m.ID)
		message = m
	case protocol.Error:
		m.ID = p.own(m.ID)
		message = m
	}
	p.peer.Send(message)
}
