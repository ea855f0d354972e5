package hub

import (
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/process"
)

const (
	processPoll = time.Second
	watchPoll   = 500 * time.Millisecond
	// watchLag is how long a harness's file may still say idle after a turn has started.
	watchLag = time.Second
)

// NextTick returns when Tick should next be called, or zero. Any other method may bring it forward.
func (h *Hub) NextTick() time.Time { return h.nextTick }

// tickBy ignores the zero time, which stands for never.
func (h *Hub) tickBy(t time.Time) { h.nextTick = sooner(h.nextTick, t) }

func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// due reports whether a deadline has passed. If it has not, a tick is planned for it.
func (h *Hub) due(deadline time.Time) bool {
	if deadline.IsZero() || h.env.Now().Before(deadline) {
		h.tickBy(deadline)
		return false
	}
	return true
}

// Tick runs the timers, and returns what the caller should look at and Report.
func (h *Hub) Tick() []Probe {
	h.nextTick = time.Time{}
	for _, d := range h.dials {
		h.tickDial(d)
	}
	for _, s := range h.sessions {
		h.handBackAll(s, protocol.ReasonNoDial, func(r *request) bool { return h.due(r.dialDeadline) })
		h.handBackAll(s, protocol.ReasonTimeout, func(r *request) bool { return h.due(r.heldUntil) })
		if h.due(s.expiry()) {
			h.remove(s)
		}
	}
	if h.due(h.nextProbe) {
		return h.probes()
	}
	return nil
}

func (h *Hub) tickDial(d *Dial) {
	if h.due(d.deadline) {
		d.link.Close()
		return
	}
	h.settle(d)
	h.tickTake(d)
	if h.due(d.nextPing) {
		h.ping(d)
		h.tickBy(d.nextPing)
	}
}

func (h *Hub) noteLeaving() { h.emptyFrom = h.env.Now() }

// Idle reports whether the hub has had no session and no dial for limits.HubIdle.
func (h *Hub) Idle() bool {
	return len(h.sessions) == 0 && h.attached() == 0 && h.env.Now().Sub(h.emptyFrom) >= limits.HubIdle
}

// Probe asks for a look at a session's harness.
type Probe struct {
	// Process, if its PID is not zero, should be running.
	Process process.ID
	// Watch, if it is not nil, may say that the harness is idle.
	Watch *protocol.Watch

	session *session
	stirred time.Time
	at      eventTime
}

func (s *session) watched() bool { return s.watch != nil && (s.working || s.stopPending()) }

func (h *Hub) planProbe(s *session) {
	switch {
	case s.watched():
		h.nextProbe = sooner(h.nextProbe, h.env.Now().Add(watchPoll))
	case s.process.PID != 0:
		h.nextProbe = sooner(h.nextProbe, h.env.Now().Add(processPoll))
	}
	h.tickBy(h.nextProbe)
}

func (h *Hub) probes() []Probe {
	h.nextProbe = time.Time{}
	var probes []Probe
	for _, s := range h.sessions {
		probe := Probe{Process: s.process, session: s, stirred: s.stirred, at: h.began(0)}
		if s.watched() && h.env.Now().Sub(s.stirred) >= watchLag {
			probe.Watch = s.watch
		}
		if probe.Process.PID != 0 || probe.Watch != nil {
			probes = append(probes, probe)
		}
		h.planProbe(s)
	}
	return probes
}

// Finding is what a Probe showed.
type Finding int

// The findings.
const (
	NothingNew Finding = iota
	ProcessEnded
	HarnessIdle
)

// Report acts on a finding, unless events have overtaken it.
func (h *Hub) Report(probe Probe, finding Finding) {
	s := probe.session
	switch {
	case h.sessions[s.agent.ID] != s:
	case finding == ProcessEnded && s.process == probe.Process:
		h.remove(s)
	case finding == HarnessIdle && s.watched() && s.stirred.Equal(probe.stirred):
		// This is no event, and leaves no mark: a hook that is on its way, with a recap or a new turn, still counts.
		h.closeTurnRequests(s, int64(probe.at))
		h.rest(s)
		h.publish(s, protocol.TurnDone{ID: s.agent.ID})
	}
}
