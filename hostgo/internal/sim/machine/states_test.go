//go:build cgo

package machine_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
)

// onEachBoard runs a test on every board, with these sessions and the Overview up.
func onEachBoard(t *testing.T, ids []string, test func(*testing.T, *devicetest.Dial)) {
	for _, board := range []scene.Board{scene.Stopwatch, scene.Cardputer, scene.StickS3} {
		t.Run(string(board), func(t *testing.T) {
			dial := devicetest.ConnectedAs(t, board)
			for _, id := range ids {
				dial.Send(link.Agent{ID: id, Name: id, Caps: protocol.Capabilities[:]})
			}
			test(t, dial)
		})
	}
}

func act(dial *devicetest.Dial, action string) {
	dial.SendJSON(`{"t":"diag.act","act":"` + action + `"}`)
}

func assertShows(t *testing.T, dial *devicetest.Dial, texts ...string) {
	t.Helper()
	for _, text := range texts {
		assert.True(t, dial.Scene().Shows(text), "no %q in %v", text, dial.Scene())
	}
}

// find works a tile's button, on whichever page of them it is.
func find(t *testing.T, dial *devicetest.Dial, label string) {
	t.Helper()
	for pages := 0; ; pages++ {
		if linger(dial, limits.Guard); slices.Contains(dial.Scene().Labels(), label) {
			dial.Choose(label)
			return
		}
		require.Less(t, pages, 8, "no %q in %v", label, dial.Scene())
		dial.Choose("Others")
	}
}

func TestTheOverviewCountsEveryStateAndWhatFoundNoRoom(t *testing.T) {
	onEachBoard(t, []string{"a", "b", "c", "d", "e", "f"}, func(t *testing.T, dial *devicetest.Dial) {
		assertShows(t, dial, "6 sessions", "All idle")
		dial.Send(link.Waiting{ID: "a", More: 2}, protocol.Summary{ID: "b", Outcome: protocol.OutcomeFailed},
			protocol.Summary{ID: "c", Outcome: protocol.OutcomeQuestion}, protocol.Summary{ID: "d"}, protocol.TurnStarted{ID: "e"},
			link.Overview{Hidden: 17, HiddenWorking: 4, HiddenFailed: 1})
		assertShows(t, dial, "23 sessions", "1 waiting for you", "3 requests", "2 failed", "1 with a question", "1 finished", "5 working")
		got := dial.Status()
		want := frontend.Status{
			Connected: true, Sessions: 23, Asking: 1, Requests: 3, Failed: 2, Questions: 1, Done: 1, Working: 5,
			View: got.View, GuardBegan: got.GuardBegan,
		}
		assert.Equal(t, want, got)
	})
}

func TestAFailureNeverShowsTheLastTurnsRecap(t *testing.T) {
	onEachBoard(t, []string{"a"}, func(t *testing.T, dial *devicetest.Dial) {
		dial.Send(protocol.Summary{ID: "a", Text: "Safe to ship"}, protocol.TurnStarted{ID: "a"}, protocol.TurnError{ID: "a"})
		act(dial, "right")
		linger(dial, limits.Toast)
		assertShows(t, dial, "Failed")
		assert.False(t, dial.Scene().Shows("Safe to ship"))
	})
}

func TestTheInboxPutsWhatBlocksFirstAndOldestFirst(t *testing.T) {
	dial := withSessions(t, "done", "failed", "newer", "older")
	dial.Send(link.Waiting{ID: "newer"}, link.Waiting{ID: "older", Age: 60_000},
		protocol.Summary{ID: "failed", Outcome: protocol.OutcomeFailed}, protocol.Summary{ID: "done"})
	dial.Tap("Inbox")
	linger(dial, limits.Guard)
	assert.Equal(t, []string{"Close", "older", "newer", "failed", "done"}, dial.Scene().Labels())
}

func TestAQuestionAtTheEndOfARecapIsNeverCut(t *testing.T) {
	onEachBoard(t, []string{"a"}, func(t *testing.T, dial *devicetest.Dial) {
		dial.Send(protocol.Summary{ID: "a", Text: strings.Repeat("WWW MMM ", 18) + "Drop it?", Outcome: protocol.OutcomeQuestion})
		for _, action := range []string{"swipe_down_top", "back"} {
			act(dial, action)
			linger(dial, limits.Guard)
			assertShows(t, dial, "Drop it?")
		}
	})
}

func TestAnAnswerIsConfirmedAndNextLeadsToTheNextCard(t *testing.T) {
	onEachBoard(t, []string{"a", "b", "c"}, func(t *testing.T, dial *devicetest.Dial) {
		for _, id := range []string{"a", "c", "b"} {
			dial.Ask(command(id, "r"+id, "make "+id))
		}
		for _, step := range [][3]string{{"Allow", "Allowed", "Next (2)"}, {"Deny", "Denied", "Next (1)"}} {
			linger(dial, limits.Guard)
			dial.Choose(step[0])
			assertShows(t, dial, step[1])
			dial.Choose(step[2])
		}
		assert.Equal(t, []string{"ra allow", "rc deny"}, decisions(dial))
		assertShows(t, dial, "make b")
	})
}

func TestTheConfirmationOutlastsItsSession(t *testing.T) {
	onEachBoard(t, []string{"deploy"}, func(t *testing.T, dial *devicetest.Dial) {
		dial.Ask(command("deploy", "r", "make"))
		linger(dial, limits.Guard)
		dial.Choose("Allow")
		dial.Send(link.AgentGone{ID: "deploy"})
		assertShows(t, dial, "Allowed · deploy")
		assert.False(t, dial.Scene().Shows("First time?"))
		dial.Choose("Settings")
		assert.Equal(t, "settings", dial.Scene().Screen)
	})
}

func TestATileDoesNotNameItselfInTheConfirmation(t *testing.T) {
	dial := withSessions(t, "a")
	dial.Send(link.Agent{ID: "a", Name: strings.Repeat("ệ", limits.NameChars)})
	dial.Ask(command("a", "r", "make"))
	linger(dial, limits.Guard)
	dial.Tap("Allow")
	assert.Contains(t, dial.Scene().Texts(), "Allowed")
}

func TestARequestThatGoesSaysWhy(t *testing.T) {
	for reason, want := range map[string]string{"answered": "Answered elsewhere", "timeout": "Handed back", "closed": "Request withdrawn"} {
		dial := withSessions(t, "a")
		dial.Ask(command("a", "r", "make"))
		dial.SendJSON(`{"t":"question.close","id":"a","requestId":"r","reason":"` + reason + `"}`)
		assertShows(t, dial, want)
		linger(dial, limits.Notice)
		assert.False(t, dial.Scene().Shows(want))
	}
}

func TestASecondPressAfterACardDoesNothing(t *testing.T) {
	onEachBoard(t, []string{"a"}, func(t *testing.T, dial *devicetest.Dial) {
		dial.Ask(command("a", "r", "make"))
		linger(dial, limits.Guard)
		dial.Choose("At terminal")
		dial.Advance(limits.Guard - time.Millisecond)
		assert.Empty(t, dial.Scene().Labels())
		dial.Play(map[scene.Board]gesture.Gesture{
			scene.Stopwatch: slices.Concat(gesture.Tap(scene.Width/2, 410), gesture.Enter()),
			scene.Cardputer: gesture.Press(gesture.KeyEnter), scene.StickS3: gesture.A(),
		}[dial.Board])
		assert.False(t, dial.Listening())
		linger(dial, limits.Guard)
		assert.Contains(t, dial.Scene().Labels(), "Voice")
	})
}

func TestTheStopConfirmationClosesWhenAnotherTurnTakesOver(t *testing.T) {
	dial := withSessions(t, "a")
	dial.Send(protocol.TurnStarted{ID: "a"})
	act(dial, "right")
	linger(dial, time.Second)
	dial.Tap("Stop")
	dial.Send(link.AgentState{ID: "a", Working: true, Elapsed: 1000})
	require.Equal(t, "confirm", dial.Scene().Screen, "a snapshot of the same turn")
	dial.Send(link.AgentState{ID: "a", Working: true})
	require.Equal(t, "agent", dial.Scene().Screen)
}

func TestATurnIsStoppedOnlyOnceItHasEnded(t *testing.T) {
	dial := withSessions(t, "a")
	dial.Send(protocol.TurnStarted{ID: "a"})
	act(dial, "right")
	dial.Tap("Stop")
	dial.Tap("Yes")
	assertShows(t, dial, "Stopping…")
	dial.Send(protocol.TurnDone{ID: "a"})
	assertShows(t, dial, "Stopped")
}

func TestEveryReplyAndTheTerminalCanBeReached(t *testing.T) {
	own := []string{"Run the tests again", "Đẩy lên", "Commit, then push"}
	onEachBoard(t, nil, func(t *testing.T, dial *devicetest.Dial) {
		dial.Send(link.Agent{ID: "a", Caps: protocol.Capabilities[:], Details: link.Details{HasTerminal: true}},
			link.Overview{}.WithReplies(append([]string{"This one is too long to be shown whole"}, own...)))
		act(dial, "right")
		for _, reply := range append([]string{"Yes", "Continue"}, own...) {
			find(t, dial, reply)
			assert.Equal(t, []devicetest.Message{{"t": "turn.send", "id": "a", "text": reply}}, dial.Take("turn.send"))
		}
		find(t, dial, "Go to terminal")
		assert.Len(t, dial.Take("terminal.show"), 1)
	})
}

func TestATapMeantForStopSendsNoReply(t *testing.T) {
	dial := withSessions(t, "a")
	act(dial, "right")
	linger(dial, limits.Guard)
	yes := gesture.Tap(placeOf(t, dial, "Yes"))
	dial.Send(protocol.TurnStarted{ID: "a"})
	linger(dial, time.Second)
	dial.Send(protocol.Summary{ID: "a"})
	dial.Advance(limits.Guard - time.Millisecond)
	dial.Play(yes)
	require.Empty(t, dial.Take("turn.send"))
	dial.Advance(time.Millisecond)
	dial.Play(yes, yes)
	require.Len(t, dial.Take("turn.send"), 1)
}

func TestMetersShowOnlyWhatIsKnown(t *testing.T) {
	onEachBoard(t, []string{"a"}, func(t *testing.T, dial *devicetest.Dial) {
		hasRim := func() bool {
			return slices.ContainsFunc(dial.Scene().Nodes, func(n scene.Node) bool { return n.Kind == scene.Rim && n.Style == 0 })
		}
		act(dial, "right")
		assert.False(t, hasRim() || dial.Scene().Shows("%"))
		usage := protocol.Usage{Model: "anthropic/claude-opus-4-5-20251101", Mode: "plan", ContextPercent: new(0.0), Subagents: new(0)}
		dial.Send(link.Agent{ID: "a"}.WithDetails(protocol.Details{Usage: usage}))
		assertShows(t, dial, "plan · opus-4-5", "context 0%")
		assert.False(t, dial.Scene().Shows("subagent"))
		assert.Equal(t, !dial.Board.Compact(), hasRim())
	})
}

func TestTheQuotaCountsDownAndWarnsOnce(t *testing.T) {
	onEachBoard(t, []string{"a"}, func(t *testing.T, dial *devicetest.Dial) {
		now := time.Unix(1_800_000_000, 0)
		report := func(percent float64) int {
			quotas := []protocol.Quota{{Name: "7d", Percent: 10}, {Name: "5h", Percent: percent, ResetsAt: now.Add(time.Minute)}}
			dial.Send(link.Overview{}.WithQuotas(quotas, now).Sealed(now))
			linger(dial, limits.Toast)
			return len(dial.Cues())
		}
		assert.Equal(t, []int{0, 1, 0}, []int{report(89), report(90), report(95)})
		assertShows(t, dial, "5h 95% · resets in 1m")
		for range time.Minute / limits.Ping {
			linger(dial, limits.Ping)
		}
		assert.False(t, dial.Scene().Shows("5h"), "a figure from before the reset")
	})
}

func TestASlowClickCounts(t *testing.T) {
	dial := withSessions(t, "a")
	for _, click := range []gesture.Gesture{gesture.Right(), gesture.Tap(scene.Width/2+20, 40)} {
		before := dial.Scene().Screen
		click[1].After = 800 * time.Millisecond
		dial.Play(click)
		assert.NotEqual(t, before, dial.Scene().Screen)
	}
}

func TestTwoDialsOnOneFlashKeepEachOthersSettings(t *testing.T) {
	flash := machine.MemoryFlash{}
	dials := map[string]*devicetest.Dial{"Mute": bootWith(t, flash), "Language": bootWith(t, flash)}
	for setting, dial := range dials {
		dial.Tap("Settings")
		dial.Tap(setting)
	}
	assert.Equal(t, []byte{1, 1, 80, 0, 1}, flash["settings"])
}
