package hub

import (
	"slices"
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

// Now returns the time.
func (h *Hub) Now() time.Time { return h.env.Now() }

// NextTick returns when Tick should next be called, or zero. Any other method may bring it forward.
func (h *Hub) NextTick() time.Time { return h.nextTick }

// TickBy asks for a tick at that time or sooner. It ignores the zero time, which stands for never.
func (h *Hub) TickBy(t time.Time) { h.nextTick = sooner(h.nextTick, t) }

func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Due reports whether a deadline has passed. If it has not, a tick is planned for it.
func (h *Hub) Due(deadline time.Time) bool {
	if deadline.IsZero() || h.Now().Before(deadline) {
		h.TickBy(deadline)
		return false
	}
	return true
}

// Tick runs the timers, and returns what the caller should look at and Report.
func (h *Hub) Tick() []Probe {
	h.nextTick = time.Time{}
	for _, view := range h.views {
		view.Tick()
	}
	for _, s := range h.sessions {
		h.handBackAll(s, protocol.ReasonNoDial, func(r *Request) bool { return h.Due(r.screenDeadline) })
		h.handBackAll(s, protocol.ReasonTimeout, func(r *Request) bool { return h.Due(r.heldUntil) })
		if h.Due(s.expiry()) {
			h.remove(s)
		}
	}
	if h.Due(h.nextProbe) {
		return h.probes()
	}
	return nil
}

func (h *Hub) noteLeaving() { h.emptyFrom = h.Now() }

// Idle reports whether the hub has had no session and no screen for limits.HubIdle.
func (h *Hub) Idle() bool {
	attached, _ := h.screens()
	return len(h.sessions) == 0 && attached == 0 && h.Now().Sub(h.emptyFrom) >= limits.HubIdle
}

// Probe asks for a look at a session's harness.
type Probe struct {
	// Process, if its PID is not zero, should be running.
	Process process.ID
	// Watch, if it is not nil, may say that the harness is idle.
	Watch *protocol.Watch

	session      *Session
	lastActivity time.Time
	at           eventTime
}

func (s *Session) watched() bool { return s.watch != nil && (s.Working || len(s.Waits) > 0) }

// justHandedBack reports whether the harness's file may not say yet that it shows a dialog.
func (s *Session) justHandedBack(now eventTime) bool {
	return slices.ContainsFunc(s.Waits, func(wait *Request) bool { return int64(now-wait.waitsFrom) < watchLag.Milliseconds() })
}

func (h *Hub) planProbe(s *Session) {
	switch {
	case s.watched():
		h.nextProbe = sooner(h.nextProbe, h.Now().Add(watchPoll))
	case s.process.PID != 0:
		h.nextProbe = sooner(h.nextProbe, h.Now().Add(processPoll))
	}
	h.TickBy(h.nextProbe)
}

func (h *Hub) probes() []Probe {
	h.nextProbe = time.Time{}
	var probes []Probe
	for _, s := range h.sessions {
		probe := Probe{Process: s.process, session: s, lastActivity: s.lastActivity, at: h.began(0)}
		if s.watched() && h.Now().Sub(s.lastActivity) >= watchLag && !s.justHandedBack(probe.at) {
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
	case h.sessions[s.ID] != s:
	case finding == ProcessEnded && s.process == probe.Process:
		h.remove(s)
	case finding == HarnessIdle && s.watched() && s.lastActivity.Equal(probe.lastActivity):
		// The time of the end is not noted, so a hook that is on its way, with a recap or a new turn, still counts.
		h.closeTurnRequests(s, int64(probe.at))
		h.endWaitsAtTurnEnd(s, int64(probe.at), protocol.OutcomeStopped)
		if s.Working {
			h.rest(s, protocol.OutcomeStopped)
			h.changed(TurnEnded, s, nil)
		}
	}
}
