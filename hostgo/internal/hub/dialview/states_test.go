package dialview

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// hooked is a session that outlives its connections, as a harness with hooks does.
func (w *world) hooked(id string) *fakeAdapter {
	w.running[7] = true
	return w.connect(protocol.Hello{ID: id, Caps: allCaps, PID: 7})
}

func TestARequestThatLeavesTheDialWaitsUntilTheHarnessMovesOn(t *testing.T) {
	routes := map[string]func(*world, *fakeAdapter){
		"At terminal": func(w *world, a *fakeAdapter) { d := w.dial(); a.ask("make"); d.decide(id, protocol.DecideTerminal) },
		"untouched": func(w *world, a *fakeAdapter) {
			w.dial()
			a.ask("make", func(q *protocol.Question) { q.Hold = true })
			w.pass(limits.Hold)
		},
		"no dial": func(_ *world, a *fakeAdapter) { a.ask("make", func(q *protocol.Question) { q.Wait = new(int64(0)) }) },
		"the dial left": func(w *world, a *fakeAdapter) {
			d := w.dial()
			a.ask("make", func(q *protocol.Question) { q.Wait = new(int64(0)) })
			d.unplug()
			w.pass(limits.DialReturn)
		},
		"a dialog": func(_ *world, a *fakeAdapter) { a.ask("make", func(q *protocol.Question) { q.AtTerminal = true }) },
	}
	for route, leave := range routes {
		for _, movesOn := range []protocol.Message{
			protocol.TurnStarted{ID: id}, protocol.Summary{ID: id}, protocol.TurnError{ID: id},
			protocol.QuestionClose{ID: id, RequestID: "make"},
		} {
			w := newWorld(t)
			a := w.hooked(id).say(protocol.TurnStarted{ID: id})
			w.pass(time.Second)
			leave(w, a)
			a.leave()
			w.pass(10 * time.Minute)
			w.hook(protocol.Hello{ID: id}, protocol.TurnStarted{ID: id, At: w.ago(time.Hour)})
			require.Equal(t, []string{"asking", "make"}, []string{w.shows(id).State, w.shows(id).Waiting}, route)
			w.hook(protocol.Hello{ID: id}, movesOn)
			require.NotEqual(t, "asking", w.shows(id).State, "%s, then %s", route, movesOn.Type())
		}
	}
}

func TestATaggedRequestWaitsThroughOtherWorkAndANewHub(t *testing.T) {
	w, _ := start(t)
	a := w.hooked(id).ask("make", tagged("call"), func(q *protocol.Question) { q.Hold = true })
	w.pass(limits.Hold)
	a.say(protocol.TurnStarted{ID: id, Text: "Other work"}, protocol.Summary{ID: id, Text: "A subagent goes on"}).leave()
	require.Equal(t, "asking", w.shows(id).State)
	require.NotContains(t, fmt.Sprint(w.kept[id].Waits), "Run")
	w = w.restart(0)
	require.Equal(t, "asking", w.shows(id).State)
	w.hook(protocol.Hello{ID: id}, protocol.QuestionClose{ID: id, Tag: "call"})
	require.Equal(t, "idle", w.shows(id).State)
}

func TestARequestWithNoTerminalEndsAtItsTimeout(t *testing.T) {
	w, dial := start(t)
	a := w.session(id).ask("make", func(q *protocol.Question) { q.NoTerminal, q.Timeout = true, 60_000 })
	w.pass(59 * time.Second)
	dial.say(link.CardTouch{ID: id, RequestID: dial.headers[id].RequestID})
	w.pass(59 * time.Second)
	require.Empty(t, a.inbox)
	w.pass(time.Second)
	a.wantHandedBack("make", protocol.ReasonTimeout)
	require.Equal(t, "idle", w.shows(id).State)
}

func TestARequestThatIsCutOffWithItsTunnelStillWaits(t *testing.T) {
	for _, tunnelFirst := range []bool{true, false} {
		w := newWorld(t)
		a, hubID := w.remote("box", protocol.Hello{ID: id, PID: 1, Caps: allCaps})
		scope := w.Scope("box", "box")
		if a.ask("make"); tunnelFirst {
			w.Unreachable(scope)
		}
		if a.leave(); !tunnelFirst {
			require.Equal(t, "idle", w.shows(hubID).State, "a hook that is killed has been answered at the terminal")
			w.Unreachable(scope)
		}
		w.pass(30 * time.Second)
		w.Scope("box", "box")
		w.pass(10 * time.Minute)
		require.Equal(t, "make", w.shows(hubID).Waiting)
		again, _ := w.remote("box", protocol.Hello{ID: id, PID: 1})
		again.ask("make")
		require.Empty(t, w.shows(hubID).Waiting, "it is on the dial again")
	}
}

func TestAnOldRecapNeverStandsForANewTurn(t *testing.T) {
	w, _ := start(t)
	a := w.session(id)
	shown := func() []string {
		s := w.shows(id)
		return []string{s.State, string(s.Outcome), s.Recap + s.Activity}
	}
	a.say(protocol.Summary{ID: id, Text: "Safe to ship"}, protocol.TurnDone{ID: id})
	require.Equal(t, []string{"idle", "done", "Safe to ship"}, shown())
	a.say(protocol.TurnStarted{ID: id})
	require.Equal(t, []string{"working", "", ""}, shown())
	a.say(protocol.TurnError{ID: id, Message: "No credit"}, protocol.TurnDone{ID: id})
	require.Equal(t, []string{"idle", "failed", "No credit"}, shown())
	a.say(protocol.Summary{ID: id, Text: "Deploy?"})
	require.Equal(t, []string{"idle", "question", "Deploy?"}, shown())
	a.say(protocol.TurnStarted{ID: id})
	w.Stop(w.Session(id))
	a.say(protocol.TurnStarted{ID: id, Text: "Still going"})
	require.Equal(t, []string{"working", "", "Stopping…"}, shown())
	a.say(protocol.TurnError{ID: id, Message: "signal: interrupt"})
	require.Equal(t, []string{"idle", "stopped", ""}, shown())
}

func TestNamesTellSessionsInOneRepositoryApartAndStay(t *testing.T) {
	w, _ := start(t)
	hello := func(n int, id, folder, branch string) protocol.Hello {
		w.running[n] = true
		return protocol.Hello{ID: id, PID: n, Cwd: folder, Details: protocol.Details{Branch: branch}}
	}
	names := func() (all []string) {
		for _, s := range w.Status().Sessions {
			all = append(all, s.Name)
		}
		return all
	}
	w.hook(hello(1, "x:1", "/src/shop", "main"))
	w.hook(hello(2, "x:2", "/src/shop", "main"), protocol.TurnStarted{ID: "x:2", Prompt: "Fix the cart, TOKEN=abc"})
	w.hook(hello(3, "x:3", "/src/shop", "fix/tax"))
	w.hook(hello(4, "x:4", "/old/shop", "main"))
	want := []string{"shop", "shop · Fix the cart, TOKEN=***", "shop · fix/tax", "shop · old"}
	require.Equal(t, want, names())
	require.NotContains(t, fmt.Sprint(w.kept["x:2"].Name, string(w.kept["x:2"].Hello)), "cart")

	w.hook(hello(2, "x:2", "/src/shop", "next"), protocol.TurnStarted{ID: "x:2", Prompt: "Now the tax"})
	w.hook(protocol.Hello{ID: "x:1"}, protocol.Bye{ID: "x:1"})
	w.hook(protocol.Hello{ID: "x:3"}, protocol.Bye{ID: "x:3"})
	w.hook(hello(3, "x:cleared", "/src/shop", "fix/tax"))
	require.Equal(t, want[1:], names())
}

func TestFinishedScriptsGiveWayFirst(t *testing.T) {
	w, _ := start(t)
	for i := range 3 {
		w.hooked(fmt.Sprint("agent:", i)).leave()
	}
	w.hook(protocol.Hello{ID: "cli:failed", TTL: 60}, protocol.TurnError{ID: "cli:failed", Message: "exit 2"})
	for i := range limits.Sessions {
		script := fmt.Sprint("cli:", i)
		w.hook(protocol.Hello{ID: script, TTL: 60}, protocol.TurnStarted{ID: script}, protocol.Summary{ID: script})
	}
	for _, id := range []string{"agent:0", "agent:1", "agent:2", "cli:failed", "cli:15"} {
		require.True(t, w.shows(id).Shown, id)
	}
}

func TestTheOverviewCountsWhatHasNoRoom(t *testing.T) {
	w, dial := start(t)
	var all []*fakeAdapter
	for i := range 23 {
		all = append(all, w.session(fmt.Sprint("x:", i)))
	}
	for _, a := range all[:17] {
		a.ask("one").ask("two").ask("three")
	}
	all[17].say(protocol.TurnError{ID: "x:17"})
	all[18].say(protocol.Summary{ID: "x:18", Text: "Go on?"})
	all[19].say(protocol.Summary{ID: "x:19"})
	all[20].say(protocol.TurnStarted{ID: "x:20"})
	want := link.Overview{Hidden: 7, HiddenWaiting: 1, HiddenFailed: 1, HiddenQuestions: 1, HiddenFinished: 1, HiddenWorking: 1}
	require.Equal(t, want.Sealed(w.now), dial.overview)
	require.Equal(t, 2, dial.headers["x:0"].More)
	for _, a := range all[:7] {
		a.leave()
	}
	require.Equal(t, link.Overview{}.Sealed(w.now), dial.overview)
}

func TestTheOverviewHasTheLatestQuotaUntilItIsReset(t *testing.T) {
	w, dial := start(t)
	used := func(id string, percent float64) protocol.Hello {
		quota := protocol.Quota{Name: "5h", Percent: percent, ResetsAt: w.now.Add(time.Hour)}
		return protocol.Hello{ID: id, Details: protocol.Details{Usage: protocol.Usage{Quotas: []protocol.Quota{quota}}}}
	}
	idle := w.connect(used("x:idle", 10))
	w.connect(used("x:busy", 80))
	idle.say(used("x:idle", 10))
	require.Equal(t, 80, dial.overview.QuotaPercent)
	w.pass(time.Hour + limits.Ping)
	require.Empty(t, dial.overview.Quota)
}

func TestADialIsToldWhenNothingCanTranscribe(t *testing.T) {
	w, dial := start(t)
	w.SetOptions(Options{NoTranscriber: true, Replies: []string{"Ship it"}})
	require.Equal(t, link.Overview{NoVoice: true, Replies: "Ship it"}.Sealed(w.now), dial.overview)
	demo := w.connect(protocol.Hello{ID: id, Sample: "Run the tests"})
	require.False(t, dial.overview.NoVoice)
	demo.leave()
	require.True(t, dial.overview.NoVoice)
}

func TestADialogThatIsReportedAfterLaterWorkDoesNotWait(t *testing.T) {
	w, _ := start(t)
	w.hooked(id).say(protocol.TurnStarted{ID: id}).ask("make", func(q *protocol.Question) { q.AtTerminal, q.At = true, w.ago(time.Second) })
	require.Equal(t, "working", w.shows(id).State)
}

func TestATaskNamesASessionOnlyIfItTellsItApart(t *testing.T) {
	w, _ := start(t)
	for _, id := range []string{"x:1", "x:2", "x:3"} {
		w.connect(protocol.Hello{ID: id, Cwd: "/src/shop"}).say(protocol.TurnStarted{ID: id, Prompt: "continue"})
	}
	require.Equal(t, []string{"shop · continue", "shop 3"}, []string{w.shows("x:2").Name, w.shows("x:3").Name})
}

func TestASessionThatEndsWhileItsTunnelIsAwayLeavesNoTile(t *testing.T) {
	w := newWorld(t)
	a, hubID := w.remote("box", protocol.Hello{ID: id, PID: 1, Caps: []string{protocol.CapPrompt}})
	a.say(protocol.TurnStarted{ID: id}).leave()
	w.Unreachable(w.Scope("box", "box"))
	w.pass(30 * time.Second)
	w.Scope("box", "box")
	require.Equal(t, "working", w.shows(hubID).State)
	w.pass(scopeLinger)
	require.Empty(t, w.Status().Sessions)
}
