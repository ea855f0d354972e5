//go:build cgo

package layout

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
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
)

func replying(t *testing.T, board scene.Board, question protocol.Question) *devicetest.Dial {
	dial := askingOn(t, board, "a", question)
	dial.Choose("Reply")
	wait(dial)
	return dial
}

// speak picks an option that records, and has the hub hear some words.
func speak(t *testing.T, dial *devicetest.Dial, option, words string) {
	t.Helper()
	pick(t, dial, option)
	require.Equal(t, "r", dial.Take("voice.begin")[0]["requestId"])
	wait(dial)
	if dial.Board.Compact() {
		dial.Choose("Send")
	} else {
		dial.Play(gesture.Enter())
	}
	dial.Send(link.VoiceTranscript{ID: session, RequestID: "r", Text: words})
	require.NotContains(t, dial.Scene().Labels(), "Send", "the words have the guard")
	wait(dial)
}

func send(dial *devicetest.Dial) {
	if dial.Board == scene.Cardputer {
		press(dial)
	} else {
		dial.Choose("Send")
	}
}

func TestOnlyWhatTheRequestAndTheDialTakeIsOffered(t *testing.T) {
	offered := func(board scene.Board, text, stop, noVoice bool) []string {
		question := command("make")
		question.TakesText, question.TakesStop = text, stop
		dial := askingOn(t, board, "a", question)
		dial.Send(link.Overview{NoVoice: noVoice})
		if !slices.Contains(look(t, dial).Labels(), "Reply") {
			return nil
		}
		dial.Choose("Reply")
		wait(dial)
		return slices.DeleteFunc(look(t, dial).Labels(), func(label string) bool { return !strings.HasPrefix(label, "Deny") })
	}
	assert.Nil(t, offered(scene.Cardputer, false, false, false))
	assert.Nil(t, offered(scene.Stopwatch, true, false, true))
	assert.Equal(t, []string{"Deny and stop"}, offered(scene.Cardputer, false, true, false))
	assert.Equal(t, []string{"Deny and type why"}, offered(scene.Cardputer, true, false, true))
	assert.Equal(t, []string{"Deny and say why", "Deny and stop"}, offered(scene.StickS3, true, true, false))
}

func TestDenyAndStop(t *testing.T) {
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		for _, detail := range []string{"make", strings.Repeat("x", limits.DetailBytes+1)} {
			dial := replying(t, board, inRepository(detail))
			pick(t, dial, "Deny and stop")
			answer := dial.Take("answer")[0]
			assert.Equal(t, []any{"deny", true, nil}, []any{answer["decision"], answer["stop"], answer["text"]})
		}
	})
}

func TestSpokenWordsAreShownAndGoOnlyWhenSent(t *testing.T) {
	const words = `Use "make test", 全部ではなく`
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		dial := replying(t, board, protocol.Question{Kind: protocol.RequestPlan, Title: "Approve plan", Detail: "All of it", TakesText: true})
		speak(t, dial, "Say what to change", words)
		dial.Advance(10 * time.Second)
		require.True(t, look(t, dial).Shows(words), dial.Scene())
		require.Empty(t, dial.Take("answer"))
		send(dial)
		answer := dial.Take("answer")[0]
		assert.Equal(t, []any{"deny", words}, []any{answer["decision"], answer["text"]})
	})
}

func TestWordsThatWereTakenBackDoNotGoWithADenial(t *testing.T) {
	dial := replying(t, scene.Stopwatch, inRepository("make"))
	speak(t, dial, "Deny and say why", "never mind")
	dial.Tap("Back")
	wait(dial)
	dial.Tap("Deny")
	assert.NotContains(t, dial.Take("answer")[0], "text")
}

func TestSpeakingKeepsTheRequestAndDiscardingReturnsToIt(t *testing.T) {
	dial := replying(t, scene.Stopwatch, inRepository("make"))
	pick(t, dial, "Deny and say why")
	dial.Take("card.touch")
	dial.Advance(3 * limits.CardTouch)
	assert.GreaterOrEqual(t, len(dial.Take("card.touch")), 2)
	dial.Play(gesture.Back())
	wait(dial)
	assert.Contains(t, dial.Scene().Labels(), "Allow")
}

func TestWordsForOneRequestNeverReachTheNext(t *testing.T) {
	next := inRepository("rm -rf build")
	next.ID, next.RequestID = session, "next"

	dial := replying(t, scene.Stopwatch, inRepository("make"))
	pick(t, dial, "Deny and say why")
	wait(dial)
	dial.Play(gesture.Enter())
	dial.Ask(next)
	dial.Send(link.VoiceTranscript{ID: session, RequestID: "r", Text: "too slow"})
	assert.True(t, dial.Scene().Shows("rm -rf build"))
	assert.False(t, dial.Scene().Shows("too slow"))

	dial = replying(t, scene.Cardputer, inRepository("make"))
	pick(t, dial, "Deny and type why")
	dial.Play(gesture.Type("look in src"))
	dial.Ask(next)
	wait(dial)
	dial.Play(gesture.Type("/"))
	press(dial) // These two keys would allow.
	assert.Empty(t, dial.Take("answer"))
}

func TestATypedReason(t *testing.T) {
	dial := replying(t, scene.Cardputer, inRepository("make"))
	pick(t, dial, "Deny and type why")
	press(dial)
	reason := strings.Repeat("not ./here; ", 30) + "END"
	dial.Play(gesture.Type(reason+"x"), gesture.Press(gesture.KeyBackspace))
	require.True(t, look(t, dial).Shows("END"), dial.Scene())
	wait(dial)
	press(dial)
	answers := dial.Take("answer")
	require.Len(t, answers, 1)
	assert.Equal(t, reason, answers[0]["text"])
}

func TestFreeTextAmongSeveralQuestions(t *testing.T) {
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		dial := askingOn(t, board, "a", questions(
			protocol.Item{Key: "a", Q: "Name?", FreeText: true},
			protocol.Item{Key: "b", Q: "Where?", Options: []string{"here"}},
			protocol.Item{Key: "c", Q: "Checks?", Options: []string{"lint"}, Multi: true, FreeText: true}))
		speak(t, dial, "Say your answer", "ledger")
		send(dial)
		wait(dial)
		require.False(t, dial.Scene().Shows("your answer"))
		pick(t, dial, "here")
		wait(dial)
		pick(t, dial, "lint")
		speak(t, dial, "Say your answer", "fuzzing")
		send(dial)
		wait(dial)
		dial.Choose("Done")
		answer := dial.Take("answer")[0]
		assert.Equal(t, []any{[]any{}, []any{0.0}, []any{0.0}}, answer["picks"])
		assert.Equal(t, []any{"ledger", "", "fuzzing"}, answer["written"])
	})
}
