//go:build cgo

package machine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/testkit/devicetest"
)

// withSessions returns a connected dial whose sessions, named after their ids, can do everything.
func withSessions(t *testing.T, ids ...string) *devicetest.Dial {
	dial := devicetest.Connected(t)
	for _, id := range ids {
		dial.Send(link.Agent{ID: id, Name: id, Harness: "test", Caps: []string{"answer", "approve", "stop", "prompt"}})
	}
	return dial
}

func command(id, requestID, text string) protocol.Question {
	return protocol.Question{ID: id, RequestID: requestID, Questions: protocol.Approval("Run command"), Detail: text}
}

// placeOf returns the middle of an enabled control.
func placeOf(t *testing.T, dial *devicetest.Dial, label string) (x, y int) {
	t.Helper()
	control, found := dial.Scene().Control(label)
	require.True(t, found, "no %s in %s", label, dial.Scene())
	return control.Center()
}

// decisions returns the answers sent since the last call, each as "requestId decision".
func decisions(dial *devicetest.Dial) (all []string) {
	for _, answer := range dial.Take("answer") {
		all = append(all, answer["requestId"].(string)+" "+answer["decision"].(string))
	}
	return all
}

// learnAllow returns where a short command has its Allow.
func learnAllow(t *testing.T) (x, y int) {
	dial := withSessions(t, "a")
	dial.Ask(command("a", "r", "make"))
	dial.Advance(limits.Guard)
	return placeOf(t, dial, "Allow")
}

func TestEachDecisionIsSentOnceWithItsCardsChecksum(t *testing.T) {
	for label, decision := range map[string]string{"Allow": "allow", "Deny": "deny", "At terminal": "terminal"} {
		dial := withSessions(t, "a")
		question := command("a", "r1", "make")
		dial.Ask(question)
		dial.Advance(limits.Guard)
		tap := gesture.Tap(placeOf(t, dial, label))
		dial.Play(tap)
		require.Equal(t, "agent", dial.Scene().Screen)
		dial.Play(tap)
		require.Equal(t, []devicetest.Message{{
			"t": "answer", "id": "a", "requestId": "r1", "decision": decision, "crc": float64(link.NewCard(question).CRC()),
		}}, dial.Take("answer"))
	}
}

func TestATouchCountsFromTheGuardsLastMillisecond(t *testing.T) {
	x, y := learnAllow(t)
	dial := withSessions(t, "a")
	dial.Ask(command("a", "r1", "make"))
	dial.Advance(limits.Guard - time.Millisecond)
	dial.Play(gesture.Tap(x, y))
	require.Empty(t, decisions(dial))
	dial.Advance(time.Millisecond)
	dial.Play(gesture.Tap(x, y))
	require.Equal(t, []string{"r1 allow"}, decisions(dial))
}

func TestTheGuardRunsFromTheEndOfDrawing(t *testing.T) {
	dial := withSessions(t, "a")
	dial.Ask(command("a", "r1", "make"))
	dial.TickTook(80)
	dial.Advance(limits.Guard + 79*time.Millisecond)
	require.Empty(t, dial.Scene().Labels())
	dial.Advance(time.Millisecond)
	require.Contains(t, dial.Scene().Labels(), "Allow")
}

func TestATouchThatBeganTooEarlyNeverCounts(t *testing.T) {
	x, y := learnAllow(t)
	ask := func(dial *devicetest.Dial) { dial.Ask(command("a", "r1", "make")) }
	land := func(dial *devicetest.Dial) { dial.Touch(x, y, true, dial.Now) }
	for name, steps := range map[string][]func(*devicetest.Dial){"before the card": {land, ask}, "in the guard": {ask, land}} {
		dial := withSessions(t, "a")
		for _, step := range steps {
			step(dial)
		}
		dial.Advance(limits.Guard + 50*time.Millisecond)
		dial.Touch(x, y, false, dial.Now)
		require.Empty(t, decisions(dial), name)
		require.Equal(t, "question", dial.Scene().Screen, name)
	}
}

func TestATouchIsOnlyForTheRequestItBeganOn(t *testing.T) {
	for _, next := range []string{"a", "b"} {
		dial := withSessions(t, "a", "b")
		dial.Ask(command("a", "r1", "make"))
		dial.Advance(limits.Guard)
		x, y := placeOf(t, dial, "Allow")
		dial.Touch(x, y, true, dial.Now)
		dial.Send(protocol.QuestionClose{ID: "a", RequestID: "r1"})
		dial.Ask(command(next, "r2", "make"))
		dial.Advance(limits.Guard)
		dial.Touch(x, y, false, dial.Now)
		require.Empty(t, decisions(dial))
	}
}

func TestAllowWaitsForTheLastPage(t *testing.T) {
	turns := map[string]func(*devicetest.Dial){
		"More":   func(dial *devicetest.Dial) { dial.Tap("More") },
		"swipe":  func(dial *devicetest.Dial) { dial.Play(gesture.Swipe(-100, 0)) },
		"pusher": func(dial *devicetest.Dial) { dial.Play(gesture.Right()) },
	}
	for name, turn := range turns {
		dial := withSessions(t, "a")
		dial.Ask(command("a", "r1", "echo "+strings.Repeat("harmless ", 60)+"; rm -rf build"))
		dial.Advance(limits.Guard)
		seen := ""
		for range 20 {
			seen += strings.Join(dial.Scene().Texts(), "")
			if _, more := dial.Scene().Control("More"); !more {
				break
			}
			require.NotContains(t, dial.Scene().Labels(), "Allow", name)
			require.Contains(t, dial.Scene().Labels(), "Deny", name)
			turn(dial)
		}
		require.Contains(t, seen, "build", name)
		require.NotContains(t, dial.Scene().Labels(), "Allow", "%s: Allow has only just appeared", name)
		dial.Advance(limits.Guard)
		dial.Tap("Allow")
		require.Equal(t, []string{"r1 allow"}, decisions(dial), name)
	}
}

func TestAPageCannotBeTurnedBeforeItWasDrawn(t *testing.T) {
	ask := func() *devicetest.Dial {
		dial := withSessions(t, "a")
		dial.Ask(command("a", "r1", strings.Repeat("word ", 200)))
		dial.Advance(limits.Guard)
		return dial
	}
	once, hurried := ask(), ask()
	once.Play(gesture.Right())
	for range 20 {
		for _, step := range gesture.Right() {
			hurried.Move(step, hurried.Now)
		}
	}
	hurried.Advance(0)
	require.Equal(t, once.Scene().Texts(), hurried.Scene().Texts())
}

func TestPushersNeverDecide(t *testing.T) {
	dial := withSessions(t, "a")
	dial.Ask(command("a", "r1", "make"))
	dial.Advance(limits.Guard)
	dial.Play(gesture.Left(), gesture.Right(), gesture.Enter(), gesture.Back())
	require.Empty(t, decisions(dial))
	require.True(t, dial.Scene().Shows("Waiting for you"))
	dial.Tap("Review")
	require.Empty(t, dial.Scene().Labels(), "a reopened card is guarded again")
}

func TestAlwaysShowsItsRuleAndAsksAgain(t *testing.T) {
	dial := withSessions(t, "a")
	question := command("a", "r1", "npm run build")
	question.Always = "Bash(npm run *)"
	dial.Ask(question)
	dial.Advance(limits.Guard)
	dial.Tap("Always")
	require.True(t, dial.Scene().Shows("Bash(npm run *)"))
	dial.Advance(limits.Guard)
	dial.Tap("No")
	dial.Advance(limits.Guard)
	dial.Tap("Always")
	require.Empty(t, decisions(dial))
	dial.Advance(limits.Guard)
	dial.Tap("Yes")
	require.Equal(t, []string{"r1 always"}, decisions(dial))
}

func TestAnOversizeCommandCannotBeAllowed(t *testing.T) {
	dial := withSessions(t, "a")
	dial.Ask(command("a", "r1", strings.Repeat("x", limits.DetailBytes+1)))
	dial.Advance(limits.Guard)
	require.Subset(t, []string{"Deny", "At terminal", "Close"}, dial.Scene().Labels())
	dial.Tap("Deny")
	require.Equal(t, []string{"r1 deny"}, decisions(dial))
}

func TestQuestionsFollowOneAnotherEachWithItsGuard(t *testing.T) {
	dial := withSessions(t, "a")
	dial.Ask(protocol.Question{ID: "a", RequestID: "r1", Questions: []protocol.Item{
		{Key: "db", Q: "Which?", Options: []string{"Postgres", "SQLite"}},
		{Key: "ci", Q: "Checks?", Multi: true, Options: []string{"Lint", "Unit"}},
	}})
	dial.Advance(limits.Guard)
	second := gesture.Tap(placeOf(t, dial, "SQLite"))
	dial.Play(second, second)
	dial.Advance(limits.Guard)
	require.NotContains(t, dial.Scene().Labels(), "Done", "a double tap must not pick in the next question")
	for _, label := range []string{"Lint", "Unit", "Lint", "Lint"} {
		dial.Tap(label)
	}
	dial.Play(gesture.Right(), gesture.Right())
	dial.Tap("Done")
	answers := dial.Take("answer")
	require.Len(t, answers, 1)
	require.Equal(t, []any{[]any{1.0}, []any{0.0, 1.0}}, answers[0]["picks"])
}

func TestACardThatFailsItsChecksIsNeverShown(t *testing.T) {
	for name, card := range map[string]struct{ promised, sent string }{
		"other text":     {"T3:RunB4:make", "T3:RunB4:evil"},
		"second body":    {"T3:RunB4:makeB4:evil", "T3:RunB4:makeB4:evil"},
		"unknown record": {"T3:RunB4:makeZ4:evil", "T3:RunB4:makeZ4:evil"},
		"loose bytes":    {"T3:RunB4:make; evil", "T3:RunB4:make; evil"},
		"record too big": {"T3:RunB9:make", "T3:RunB9:make"},
	} {
		dial := withSessions(t, "a")
		dial.Send(
			link.Header{ID: "a", RequestID: "r1", Kind: protocol.KindApprove, Size: len(card.promised), CRC: link.Card{Records: card.promised}.CRC()},
			link.CardPart{ID: "a", RequestID: "r1", Text: card.sent},
		)
		require.Len(t, dial.Take("card.get"), 1, name)
		dial.Advance(limits.CardRetry)
		require.Len(t, dial.Take("card.get"), 1, "%s: it asks again", name)
		require.NotContains(t, dial.Scene().Labels(), "Allow", name)
		require.Contains(t, dial.Scene().Labels(), "Deny", name)
		require.False(t, dial.Scene().Shows("make"), name)
	}
}

func TestHandlingACardIsReportedAtIntervals(t *testing.T) {
	dial := withSessions(t, "a")
	dial.Ask(command("a", "r1", "make"))
	dial.Play(gesture.Tap(234, 150), gesture.Right())
	require.Len(t, dial.Take("card.touch"), 1)
	dial.Advance(limits.CardTouch)
	dial.Play(gesture.Right())
	require.Len(t, dial.Take("card.touch"), 1)
}
