package hub

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
)

// savedSession is how a session was last saved.
type savedSession struct {
	hello                 protocol.Hello
	started               uint64
	name                  string
	waits                 []home.Wait
	outcome               protocol.Outcome
	heard, since, stopped time.Time
	unseen                time.Time
}

// save keeps a session that has outlasted a connection, if it has changed. No adapter would tell the next hub of
// it, and it may work silently for a long time. A remote session is left to its own side.
func (h *Hub) save(s *Session) {
	if s.scope != nil {
		return
	}
	now := savedSession{started: s.process.Start, name: s.storedName, hello: protocol.Hello{
		ID: s.ID, Name: s.ownName, Harness: s.Harness, Caps: s.Caps,
		TTL: s.ttl.Seconds(), PID: s.process.PID, Headless: s.Headless, Watch: s.watch,
		Cwd: s.Folder, Details: protocol.Details{Branch: s.Branch},
	}}
	if now.outcome = s.Outcome; s.Outcome == protocol.OutcomeFailed || s.Outcome == protocol.OutcomeQuestion {
		now.unseen = s.Unseen
	}
	if s.process.PID == 0 {
		now.heard = s.heard.Truncate(s.ttl / 16) // A tile may then leave a little early, but most events write nothing.
	}
	if s.Working {
		now.since = s.Since
	}
	if s.Stopping() {
		now.stopped = time.UnixMilli(int64(s.stoppedAt))
	}
	for _, wait := range s.Waits {
		now.waits = append(now.waits, home.Wait{RequestID: wait.RequestID, Tag: wait.Tag, Hold: wait.Hold, Since: wait.Opened})
	}
	if s.saved == nil || !reflect.DeepEqual(*s.saved, now) {
		s.saved = &now
		h.env.Keep(s.ID, &home.Session{
			Hello: protocol.Encode(now.hello), Started: now.started, Heard: now.heard, Since: now.since, Stopped: now.stopped,
			Name: now.name, Waits: now.waits, Outcome: string(now.outcome), Unseen: now.unseen,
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
		s.saved, s.heard = &savedSession{}, saved.Heard
		outlived := s.process.PID == 0 && !h.Now().Before(s.heard.Add(s.ttl))
		if outlived || s.process.Start != saved.Started {
			h.remove(s)
			continue
		}
		s.Working, s.Since = !saved.Since.IsZero(), saved.Since
		if !saved.Stopped.IsZero() {
			s.Working, s.Activity, s.stoppedAt = true, stopping, eventTime(saved.Stopped.UnixMilli())
			s.Since = cmp.Or(s.Since, saved.Stopped)
		}
		s.greetedAt = 0 // The hook that started this hub began before it did.
		if saved.Name != "" {
			h.releaseName(s)
			h.claimName(s, saved.Name)
			s.numbered = strings.TrimRight(saved.Name, "0123456789") == s.baseName()+" "
		}
		h.changed(SessionDescribed, s, nil)
		h.restoreOutcome(s, saved)
		for _, wait := range saved.Waits {
			r := h.newRequest(hook, s, protocol.Question{
				RequestID: wait.RequestID, Title: "A request", Tag: wait.Tag, Hold: wait.Hold, AtTerminal: true, At: wait.Since.UnixMilli(),
			})
			r.Opened = wait.Since
			h.startWait(r)
		}
		if s.Working {
			h.changed(TurnRestarted, s, nil)
		}
		h.TickBy(s.expiry())
		h.planProbe(s)
	}
}

// restoreOutcome says how the last turn ended, without its words, so that a failure or a question outlasts a hub.
func (h *Hub) restoreOutcome(s *Session, saved home.Session) {
	if s.Working || saved.Outcome == "" {
		return
	}
	s.Outcome, s.Unseen = knownOr(protocol.Outcome(saved.Outcome), protocol.OutcomeDone), saved.Unseen
	switch s.Outcome {
	case protocol.OutcomeFailed:
		h.changed(TurnFailed, s, nil)
	case protocol.OutcomeQuestion:
		s.Recap = "Has a question"
		h.changed(TurnAnswered, s, nil)
	default:
		h.changed(TurnEnded, s, nil)
	}
}

type nobody struct{}

func (nobody) Send(protocol.Message) {}
