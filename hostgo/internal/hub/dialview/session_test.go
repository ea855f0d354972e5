package dialview

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

const id = "x:s"

var lasting = protocol.Hello{ID: id, TTL: 3600, Caps: allCaps}

func TestASessionLastsAsLongAsItsConnections(t *testing.T) {
	w, dial := start(t)
	first, second := w.session(id), w.session(id)
	first.leave()
	w.pass(time.Hour)
	require.NotZero(t, w.shows(id))
	second.leave()
	require.Contains(t, dial.take(), link.AgentGone{ID: id})
}

func TestAnAdapterTakesNoCapabilityFromAnother(t *testing.T) {
	w, _ := start(t)
	running := w.connect(protocol.Hello{ID: id, Caps: []string{protocol.CapStop}})
	running.say(protocol.Hello{ID: id})
	asking := w.connect(protocol.Hello{ID: id, Caps: []string{protocol.CapApprove}})
	require.Equal(t, []string{protocol.CapApprove, protocol.CapStop}, w.shows(id).Caps)
	asking.leave()
	running.say(protocol.Hello{ID: id, Caps: []string{}})
	require.Empty(t, w.shows(id).Caps)
}

func TestASessionOutlastsItsLastEventByItsTTL(t *testing.T) {
	w, _ := start(t)
	w.hook(protocol.Hello{ID: id, TTL: 10})
	w.pass(9 * time.Second)
	waiting := w.connect(protocol.Hello{ID: id})
	w.pass(time.Minute)
	waiting.leave()
	w.pass(10*time.Second - time.Millisecond)
	require.NotZero(t, w.shows(id))
	w.pass(time.Millisecond)
	require.Zero(t, w.shows(id))
}

func TestAKilledAgentGoesAndASilentOneStays(t *testing.T) {
	w, _ := start(t)
	w.running[1], w.running[2] = true, true
	orphan := w.connect(protocol.Hello{ID: "x:killed", PID: 1, TTL: 60, Caps: allCaps}).ask("r")
	w.hook(protocol.Hello{ID: "x:silent", PID: 2, TTL: 60}, protocol.TurnStarted{ID: "x:silent"})
	w.running[1] = false
	w.pass(processPoll)
	orphan.wantHandedBack("r", protocol.ReasonClosed)
	w.hook(protocol.Hello{ID: "x:killed", PID: 1, TTL: 60}, protocol.TurnStarted{ID: "x:killed"})
	require.Zero(t, w.shows("x:killed"))

	w.pass(20 * time.Minute)
	require.Equal(t, "working", w.shows("x:silent").State)
}

func TestAStragglerDoesNotUndoBye(t *testing.T) {
	w, _ := start(t)
	w.hook(lasting, protocol.Bye{ID: id})
	straggler := w.connect(protocol.Hello{ID: id, TTL: 60, At: w.ago(time.Second)}).say(protocol.TurnDone{ID: id})
	straggler.ask("r").wantHandedBack("r", protocol.ReasonClosed)
	require.Zero(t, w.shows(id))

	w.hook(lasting, protocol.Bye{ID: id, At: w.ago(time.Second)})
	require.NotZero(t, w.shows(id), "nor does a late bye undo a resume")
}

func TestALateEventNeverUndoesANewer(t *testing.T) {
	w := newWorld(t)
	early, late := w.ago(2*time.Second), w.ago(time.Second)
	for i, c := range []struct {
		first, then protocol.Message
		want        string
	}{
		{protocol.Summary{ID: id, Text: "new", At: late}, protocol.TurnStarted{ID: id, Text: "old", At: early}, "idle new"},
		{protocol.TurnStarted{ID: id, Text: "new", At: late}, protocol.Summary{ID: id, Text: "old", At: early}, "working new"},
		{protocol.TurnStarted{ID: id, Text: "new", At: late}, protocol.TurnStarted{ID: id, Text: "old", At: early}, "working new"},
		{protocol.TurnStarted{ID: id, Text: "new", At: late}, protocol.TurnError{ID: id, At: early}, "working new"},
		{protocol.Summary{ID: id, Text: "new", At: late}, protocol.Summary{ID: id, Text: "old", At: early}, "idle new"},
		{protocol.TurnDone{ID: id, At: late}, protocol.Summary{ID: id, Text: "kept", At: early}, "idle kept"},
		{protocol.TurnDone{ID: id, At: w.ago(-time.Hour)}, protocol.TurnStarted{ID: id, Text: "now"}, "working now"},
	} {
		w = newWorld(t)
		w.hook(lasting, c.first, c.then)
		s := w.shows(id)
		require.Equal(t, c.want, s.State+" "+s.Activity+s.Recap, "case %d", i)
	}
}

func TestEventsStillCountAfterTheClockIsSetBack(t *testing.T) {
	w, _ := start(t)
	w.hook(lasting, protocol.TurnStarted{ID: id})
	w.now = w.now.Add(-time.Hour)
	w.hook(lasting, protocol.TurnDone{ID: id, At: w.ago(0)})
	require.Equal(t, "idle", w.shows(id).State)
}

func TestAStopWaitsInTheMailboxUntilTheTurnEnds(t *testing.T) {
	for _, clears := range []protocol.Message{protocol.TurnDone{ID: id}, protocol.Summary{ID: id}, protocol.TurnStarted{ID: id, Fresh: true}} {
		t.Run(clears.Type(), func(t *testing.T) {
			w, dial := start(t)
			waiting := w.connect(lasting).say(protocol.TurnStarted{ID: id}).ask("r")
			dial.say(protocol.TurnStop{ID: id})
			require.Equal(t, []protocol.Message{protocol.TurnStop{ID: id}, protocol.QuestionClose{ID: id, RequestID: "r", Reason: protocol.ReasonStopped}}, waiting.take())
			require.True(t, w.hook(lasting, protocol.TurnStarted{ID: id}).Stop)
			require.True(t, w.hook(lasting, clears).Stop)
			require.False(t, w.hook(lasting).Stop)
		})
	}
}

func TestAStopNeedsATurnAndTheCapability(t *testing.T) {
	w, dial := start(t)
	idle := w.session(id)
	unable := w.connect(protocol.Hello{ID: "x:unable"}).say(protocol.TurnStarted{ID: "x:unable"})
	dial.say(protocol.TurnStop{ID: id})
	dial.say(protocol.TurnStop{ID: "x:unable"})
	require.Empty(t, append(idle.take(), unable.take()...))
	require.False(t, w.hook(lasting).Stop)
	require.Equal(t, "working", w.shows("x:unable").State)
}

func TestNotesMergeAndAreBounded(t *testing.T) {
	w, _ := start(t)
	note := func(key, value string) map[string]string {
		return w.hook(protocol.Hello{ID: id, TTL: 60, Notes: map[string]string{key: value}}).Notes
	}
	note("a", "1")
	require.Equal(t, map[string]string{"a": "1", "b": "2"}, note("b", "2"))
	require.Equal(t, map[string]string{"b": "2"}, note("a", ""))
	for i := range limits.Notes - 1 {
		require.Contains(t, note(fmt.Sprint(i), "x"), "b")
	}
	require.NotContains(t, note("one too many", "x"), "b")
}

func TestAWatchedFileEndsATurnThatNoHookDoes(t *testing.T) {
	w, dial := start(t)
	watched := lasting
	watched.Watch = &protocol.Watch{File: t.TempDir()}
	w.hook(watched)
	w.pass(time.Minute)
	require.Zero(t, w.looks, "an idle session's file is not read")

	w.idle = true
	w.hook(watched, protocol.TurnStarted{ID: id})
	w.pass(watchLag - time.Millisecond)
	w.idle = false
	w.pass(time.Minute)
	require.Equal(t, "working", w.shows(id).State, "the file only lagged")

	dial.say(protocol.TurnStop{ID: id})
	w.hook(watched, protocol.TurnStarted{ID: id})
	w.idle = true
	w.pass(2 * time.Second)
	require.Equal(t, "idle", w.shows(id).State)
	require.False(t, w.hook(watched, protocol.Summary{ID: id, Text: "on its way", At: w.ago(2 * time.Second)}).Stop)
	require.Equal(t, "on its way", w.shows(id).Recap)
}

func TestNames(t *testing.T) {
	w, _ := start(t)
	long := strings.Repeat("n", 50)
	for i, c := range []struct{ name, cwd, want string }{
		{"app", "", "app"}, {"app", "", "app 2"}, {"", "/src/app/", "app 3"}, {"", `C:\src\app`, "app 4"},
		{"", "/src/工具", "工具"}, {"\x1b\n", "/", "5"},
		{long, "", long[:19] + "…" + long[:19]}, {long + "!", "", long[:19] + "…" + long[:18] + "!"},
		{long + "n", "", long[:18] + "…" + long[:18] + " 2"},
	} {
		hello := protocol.Hello{ID: fmt.Sprint("x:", i), Name: c.name, Cwd: c.cwd, TTL: 60}
		w.hook(hello, hello, protocol.Hello{ID: hello.ID})
		require.Equal(t, c.want, w.shows(hello.ID).Name)
	}
}

func TestTheHubRedactsWhatAnAdapterDidNot(t *testing.T) {
	w, dial := start(t)
	const text = "curl -H 'Authorization: Bearer hunter2'"
	w.session(id).say(protocol.TurnStarted{ID: id, Text: text}, protocol.TurnError{ID: id, Message: text}, protocol.Summary{ID: id, Text: text})
	sent := string(protocol.Lines(dial.take()...))
	require.Equal(t, 3, strings.Count(sent, "***"))
	require.NotContains(t, sent, "hunter2")
}

func TestPastSixteenTheDialShowsWhoAsksThenWhoWorks(t *testing.T) {
	w, dial := start(t)
	var all []*fakeAdapter
	for i := range 20 {
		all = append(all, w.session(fmt.Sprint("x:", i)))
	}
	require.False(t, w.shows("x:3").Shown)
	require.True(t, w.shows("x:4").Shown)

	for _, a := range all[:16] {
		a.say(protocol.TurnStarted{ID: a.id})
	}
	dial.take()
	all[16].say(protocol.TurnStarted{ID: "x:16"})
	require.Empty(t, dial.take(), "sessions that work do not take each other's place")

	for _, a := range all {
		a.ask("r")
	}
	for _, a := range all {
		require.True(t, w.shows(a.id).Shown)
		dial.decide(a.id, protocol.DecideAllow)
		a.wantDecision("r", protocol.Allow)
	}
}

func TestHeadlessRunsPushNobodyOut(t *testing.T) {
	w, dial := start(t)
	for i := range 15 {
		w.session(fmt.Sprint("x:", i))
	}
	for i := range 30 {
		run := fmt.Sprint("run:", i)
		w.hook(protocol.Hello{ID: run, Headless: true, TTL: 60}, protocol.TurnStarted{ID: run})
		w.pass(2 * time.Second)
	}
	for _, gone := range only[link.AgentGone](dial.take()) {
		require.Contains(t, gone.ID, "run:")
	}
	require.True(t, w.shows("x:0").Shown)
}

func TestTheHubIsIdleFiveMinutesAfterTheLastOneLeft(t *testing.T) {
	w, dial := start(t)
	w.pass(time.Hour)
	require.False(t, w.Idle())
	w.hook(protocol.Hello{ID: id, TTL: 60})
	dial.unplug()
	w.pass(time.Minute + limits.HubIdle - time.Millisecond)
	require.False(t, w.Idle())
	require.Zero(t, w.NextTick(), "nothing is left to wake up for")
	w.pass(time.Millisecond)
	require.True(t, w.Idle())
}

// BenchmarkEvent shows that a hook's cost does not grow with the sessions.
func BenchmarkEvent(b *testing.B) {
	for _, sessions := range []int{16, 160, limits.HubSessions} {
		b.Run(fmt.Sprint(sessions), func(b *testing.B) {
			w := newWorld(b)
			var ids []string
			for i := range sessions {
				ids = append(ids, fmt.Sprint("x:", i))
			}
			for i := 0; b.Loop(); i++ {
				w.hook(protocol.Hello{ID: ids[i%sessions], TTL: 60}, protocol.TurnStarted{ID: ids[i%sessions], Text: "Bash: make"})
			}
		})
	}
}
