//go:build cgo

package machine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
)

// speak makes a recording for the focused session, and leaves it being transcribed.
func speak(dial *devicetest.Dial) {
	for _, action := range []string{"right", "enter", "enter"} {
		act(dial, action)
	}
}

func preview(words string) link.VoiceTranscript {
	return link.VoiceTranscript{ID: "a", Text: words, Preview: true}
}

var backOn = map[scene.Board]gesture.Gesture{
	scene.Stopwatch: gesture.Back(), scene.Cardputer: gesture.Press(gesture.KeyEscape), scene.StickS3: gesture.HoldB(),
}

func TestWordsAreShownForATimeThatCountsCharacters(t *testing.T) {
	for characters, lasts := range map[int]time.Duration{50: limits.Transcript + 50*limits.TranscriptChar, 85: 5 * time.Second} {
		dial := withSessions(t, "a")
		speak(dial)
		dial.Send(preview(strings.Repeat("ệ", characters)))
		dial.Advance(lasts - time.Millisecond)
		require.Empty(t, dial.Take("voice.send"))
		dial.Advance(time.Millisecond)
		require.Len(t, dial.Take("voice.send"), 1)
	}
}

func TestBackDiscardsARecordingUntilTheLastMoment(t *testing.T) {
	onEachBoard(t, []string{"a"}, func(t *testing.T, dial *devicetest.Dial) {
		speak(dial)
		dial.Play(backOn[dial.Board])
		dial.Send(preview("go"))
		speak(dial)
		dial.Send(preview("go"))
		dial.Advance(limits.Transcript)
		dial.Play(backOn[dial.Board])
		linger(dial, limits.TranscriptMost)
		assert.Len(t, dial.Take("voice.abort"), 2)
		assert.Empty(t, dial.Take("voice.send"))
	})
}

func TestSendSkipsTheWaitButNotTheWords(t *testing.T) {
	onEachBoard(t, []string{"a"}, func(t *testing.T, dial *devicetest.Dial) {
		speak(dial)
		dial.Send(preview("go"))
		act(dial, "enter")
		assert.NotContains(t, dial.Scene().Labels(), "Send")
		assert.Empty(t, dial.Scene().Highlight())
		assert.Empty(t, dial.Take("voice.send"))
		dial.Advance(limits.Guard)
		dial.Choose("Send")
		assert.Len(t, dial.Take("voice.send"), 1)
	})
}

func TestWordsWaitBehindACard(t *testing.T) {
	dial := withSessions(t, "a", "b")
	speak(dial)
	dial.Ask(command("b", "r", "make"))
	dial.Send(preview("go on"))
	linger(dial, 2*limits.TranscriptMost)
	dial.Tap("Allow")
	assertShows(t, dial, "go on")
	dial.Advance(limits.Transcript)
	require.Empty(t, dial.Take("voice.send"))
	dial.Advance(time.Second)
	require.Len(t, dial.Take("voice.send"), 1)
}

func TestARecordingLeftRunningIsDiscarded(t *testing.T) {
	dial := withSessions(t, "a")
	act(dial, "enter")
	for range limits.Recording / limits.Ping {
		dial.Send(link.Ping{})
		dial.Now += uint32(limits.Ping.Milliseconds())
	}
	dial.Advance(0)
	assert.Equal(t, []devicetest.Message{{"t": "voice.abort", "why": "limit"}}, dial.Take("voice.abort"))
	assert.Empty(t, dial.Take("voice.end"))
	assertShows(t, dial, "was not sent")
}

func TestWithNoTranscriberTheDialSaysSoAndDoesNotRecord(t *testing.T) {
	onEachBoard(t, []string{"a"}, func(t *testing.T, dial *devicetest.Dial) {
		dial.Send(link.Overview{NoVoice: true})
		dial.Choose("Voice")
		assert.False(t, dial.Listening())
		assertShows(t, dial, "Voice is not set up")
	})
}
