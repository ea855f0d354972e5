package dialview

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
)

// restart returns the next hub, which starts after a while.
func (w *world) restart(after time.Duration) *world {
	next := newWorld(w.t)
	next.now, next.running, next.kept = w.now.Add(after), w.running, w.kept
	next.Restore(slices.Collect(maps.Values(w.kept)))
	return next
}

func TestASilentlyWorkingSessionOutlastsItsHub(t *testing.T) {
	w, _ := start(t)
	w.running[7] = true
	hello := protocol.Hello{ID: id, Name: "app", Caps: allCaps, PID: 7, Watch: &protocol.Watch{File: t.TempDir()}}
	w.hook(hello, protocol.TurnStarted{ID: id, Text: "make secret"})
	require.NotContains(t, string(w.kept[id].Hello), "secret")

	w = w.restart(time.Minute)
	dial := w.plug(Socket{})
	dial.say(greeting())
	require.Contains(t, dial.inbox, link.Agent{ID: id, Name: "app", Harness: "x", Caps: allCaps})
	require.Contains(t, dial.inbox, link.AgentState{ID: id, Working: true, Elapsed: 60_000})

	dial.say(protocol.TurnStop{ID: id})
	w = w.restart(time.Second)
	require.True(t, w.hook(hello, protocol.TurnStarted{ID: id, Fresh: true}).Stop)

	w = w.restart(time.Second)
	w.idle = true
	w.pass(time.Second)
	require.Equal(t, "idle", w.shows(id).State, "its file is still watched")
	w.hook(protocol.Hello{ID: id}, protocol.Bye{ID: id, At: w.ago(0)})
	require.Empty(t, w.kept)
}

func TestTheHookThatStartsAHubIsNotLate(t *testing.T) {
	w, _ := start(t)
	w.hook(protocol.Hello{ID: id, TTL: 60})
	w = w.restart(time.Second)
	w.hook(protocol.Hello{ID: id, At: w.ago(time.Millisecond)}, protocol.Bye{ID: id, At: w.ago(time.Millisecond)})
	require.Empty(t, w.Status().Sessions)
}

func TestARestartRaisesNoGhost(t *testing.T) {
	w, _ := start(t)
	w.running[7], w.running[8], w.running[9] = true, true, true
	w.hook(protocol.Hello{ID: "x:killed", PID: 7, TTL: 3600})
	w.hook(protocol.Hello{ID: "x:reused", PID: 8})
	w.hook(protocol.Hello{ID: "x:expired", TTL: 30})
	w.hook(protocol.Hello{ID: "x:lasting", TTL: 120})
	w.connect(protocol.Hello{ID: "x:connected", PID: 9})
	w.running[7] = false
	reused := w.kept["x:reused"]
	reused.Started++
	w.kept["x:reused"] = reused

	w = w.restart(time.Minute)
	require.Len(t, w.Status().Sessions, 1)
	require.Equal(t, []string{"x:lasting"}, slices.Collect(maps.Keys(w.kept)))
	w.pass(time.Minute)
	require.Empty(t, w.Status().Sessions)
	require.Empty(t, w.kept)
}

func TestAFailureAndAQuestionOutlastTheirHubWithoutTheirWords(t *testing.T) {
	w, _ := start(t)
	hello := func(id string) protocol.Hello {
		return protocol.Hello{ID: id, TTL: 3600, Cwd: "/src/shop", Details: protocol.Details{Branch: "main"}}
	}
	w.hook(hello("x:failed"), protocol.TurnError{ID: "x:failed", Message: "hunter2"})
	w.hook(hello("x:question"), protocol.Summary{ID: "x:question", Answer: "Use hunter2?"})
	stored, err := json.Marshal(w.kept)
	require.NoError(t, err)
	require.NotContains(t, string(stored), "hunter2")
	for range 2 {
		w = w.restart(time.Second)
		for outcome, need := range map[string]hub.Need{"failed": hub.NeedsRepair, "question": hub.NeedsReply} {
			s := w.shows("x:" + outcome)
			require.Equal(t, []string{outcome, "/src/shop", "main"}, []string{string(s.Outcome), s.Folder, s.Branch})
			require.Equal(t, need, w.Session(s.ID).Need())
		}
	}
	w.Seen(w.Session("x:failed"))
	require.Equal(t, hub.NeedsNothing, w.restart(0).Session("x:failed").Need())
}
