package hub

import (
	"encoding/json"
	"reflect"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
)

// keptSession is how a session was last saved.
type keptSession struct {
	hello                 protocol.Hello
	started               uint64
	heard, since, stopped time.Time
}

// save keeps a session that has outlasted a connection, if it has changed. No adapter would tell the next hub of
// it, and it may work silently for a long time. A remote session is left to its own side.
func (h *Hub) save(s *session) {
	if s.scope != nil {
		return
	}
	now := keptSession{started: s.process.Start, hello: protocol.Hello{
		ID: s.agent.ID, Name: s.ownName, Harness: s.agent.Harness, Caps: s.agent.Caps,
		TTL: s.ttl.Seconds(), PID: s.process.PID, Headless: s.headless, Watch: s.watch,
	}}
	if s.process.PID == 0 {
		now.heard = s.heard.Truncate(s.ttl / 16) // A tile may then leave a little early, but most events write nothing.
	}
	if s.working {
		now.since = s.since
	}
	if s.stopPending() {
		now.stopped = time.UnixMilli(int64(s.stoppedAt))
	}
	if s.kept == nil || !reflect.DeepEqual(*s.kept, now) {
		s.kept = &now
		h.env.Keep(s.agent.ID, &home.Session{
			Hello: protocol.Encode(now.hello), Started: now.started, Heard: now.heard, Since: now.since, Stopped: now.stopped,
		})
	}
}

// Restore takes over an earlier hub's sessions, and drops those that have ended since.
func (h *Hub) Restore(sessions []home.Session) {
	for _, saved := range sessions {
		var hello protocol.Hello
		if json.Unmarshal(saved.Hello, &hello) != nil {
			continue
		}
		hook := h.Connect(nobody{})
		if h.hello(hook, hello) != nil {
			continue
		}
		s := h.sessions[hello.ID]
		clear(s.adapters)
		s.kept, s.heard = &keptSession{}, saved.Heard
		outlived := s.process.PID == 0 && !h.env.Now().Before(s.heard.Add(s.ttl))
		if outlived || s.process.Start != saved.Started {
			h.remove(s)
			continue
		}
		s.working, s.since = !saved.Since.IsZero(), saved.Since
		if !saved.Stopped.IsZero() {
			s.stoppedAt = eventTime(saved.Stopped.UnixMilli())
		}
		s.greetedAt = 0 // The hook that started this hub began before it did.
		h.publish(s)
		h.tickBy(s.expiry())
		h.planProbe(s)
	}
}

type nobody struct{}

func (nobody) Send(protocol.Message) {}
