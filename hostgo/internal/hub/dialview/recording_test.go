package dialview

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

const longestReading = limits.Transcript + limits.ToastChars*limits.TranscriptChar

func (w *world) listener(id string) *fakeAdapter {
	return w.connect(protocol.Hello{ID: id, Caps: []string{protocol.CapPrompt}})
}

// speak records a whole take, and clears the dial's inbox.
func (d *fakeDial) speak(id string) {
	d.say(link.VoiceBegin{ID: id, Lang: "en"})
	d.take()
	d.say(link.VoiceEnd{})
}

// hear finishes the oldest transcription.
func (w *world) hear(words string) {
	sound := w.sounds[0]
	w.sounds = w.sounds[1:]
	w.Transcribed(sound, words, "")
}

func TestWordsStayOnTheGlassUntilTheyCanHaveBeenRead(t *testing.T) {
	w, dial := start(t)
	a := w.listener("pi:a").say(protocol.TurnStarted{ID: "pi:a", Text: "one"})
	dial.speak("pi:a")
	a.say(protocol.TurnStarted{ID: "pi:a", Text: "two"})
	require.Equal(t, []protocol.Message{link.AgentState{ID: "pi:a", Working: true, Text: "two"}}, dial.take())

	long := strings.Repeat("run the tests ", 40)
	w.hear(long)
	require.Equal(t, []protocol.Message{protocol.TurnSend{ID: "pi:a", Text: long}}, a.take())
	require.Equal(t, []protocol.Message{link.VoiceTranscript{ID: "pi:a", Text: link.ToastText.Cut(long)}}, dial.take())
	a.say(protocol.TurnStarted{ID: "pi:a", Text: "three"}, protocol.TurnDone{ID: "pi:a"})
	w.pass(longestReading - time.Millisecond)
	require.Empty(t, only[protocol.TurnStarted](dial.take()))
	w.pass(time.Millisecond)
	require.Equal(t, []protocol.Message{protocol.TurnStarted{ID: "pi:a"}, link.AgentState{ID: "pi:a", Outcome: protocol.OutcomeDone}}, dial.take())
}

func TestASlowTargetEndsTheOverlayWhenItStarts(t *testing.T) {
	w, dial := start(t)
	a := w.listener("pi:a")
	dial.speak("pi:a")
	w.hear("go")
	w.pass(startWait)
	require.Len(t, dial.take(), 1)
	a.say(protocol.TurnStarted{ID: "pi:a", Text: "go"})
	w.pass(0)
	require.Equal(t, []protocol.TurnStarted{{ID: "pi:a", Text: "go"}}, only[protocol.TurnStarted](dial.take()))
	require.Empty(t, w.unsent)
}

func TestARoutedTakeGoesToWhoWasLastActiveAsItBegan(t *testing.T) {
	w, dial := start(t)
	a, b := w.listener("pi:a"), w.listener("pi:b")
	a.say(protocol.Summary{ID: "pi:a"})
	w.session("claude:deaf")
	w.connect(protocol.Hello{ID: "pi:headless", Caps: []string{protocol.CapPrompt}, Headless: true})
	dial.say(link.VoiceBegin{})
	b.say(protocol.TurnStarted{ID: "pi:b"})
	dial.say(link.VoiceEnd{})
	w.hear("go")
	require.Equal(t, []protocol.Message{protocol.TurnSend{ID: "pi:a", Text: "go"}}, a.take())
	require.Empty(t, b.take())
}

func TestWordsThatStartNoTurnAreKept(t *testing.T) {
	const kept = ". Kept in agent-dial voice: go"
	for name, c := range map[string]struct {
		play func(*world, *fakeDial, *fakeAdapter)
		want protocol.Message
	}{
		"it ends while they are transcribed": {func(w *world, d *fakeDial, a *fakeAdapter) {
			d.speak("pi:a")
			a.leave()
			w.hear("go")
		}, protocol.Toast{Text: toastNoAgent + kept}},
		"a routed take's target ends": {func(w *world, d *fakeDial, a *fakeAdapter) {
			d.speak("")
			a.leave()
			w.listener("pi:other")
			w.hear("go")
		}, link.VoiceError{Message: toastNoAgent + kept}},
		"it ends in the middle of a sentence and comes back": {func(w *world, d *fakeDial, a *fakeAdapter) {
			d.say(link.VoiceBegin{ID: "pi:a"})
			a.leave()
			w.listener("pi:a")
			w.hear("go")
		}, protocol.Toast{Text: toastNoAgent + kept}},
		"it takes no prompts": {func(w *world, d *fakeDial, _ *fakeAdapter) {
			d.speak(w.session("claude:deaf").id)
			w.hear("go")
		}, link.VoiceError{Message: toastNoAgent + kept}},
		"nothing listens for it": {func(w *world, d *fakeDial, _ *fakeAdapter) {
			w.hook(protocol.Hello{ID: "pi:b", Caps: []string{protocol.CapPrompt}, TTL: 60})
			d.speak("pi:b")
			w.hear("go")
		}, link.VoiceError{Message: toastNoAgent + kept}},
		"it ignores them": {func(w *world, d *fakeDial, _ *fakeAdapter) {
			d.speak("pi:a")
			w.hear("go")
			w.pass(longestReading + startWait)
		}, link.VoiceError{Message: toastNotStarted + kept}},
		"it ends as they arrive": {func(w *world, d *fakeDial, a *fakeAdapter) {
			d.speak("pi:a")
			w.hear("go")
			a.leave()
		}, protocol.Toast{Text: toastNotStarted + kept}},
	} {
		t.Run(name, func(t *testing.T) {
			w, dial := start(t)
			c.play(w, dial, w.listener("pi:a"))
			require.Equal(t, c.want, dial.inbox[len(dial.inbox)-1])
			require.Equal(t, []string{"go"}, w.unsent)
		})
	}
}

func TestAResultAfterTheDialGaveUpIsAToast(t *testing.T) {
	w, dial := start(t)
	a := w.listener("pi:a")
	dial.speak("pi:a")
	w.pass(limits.Routing)
	dial.speak("pi:a")
	w.hear("first")
	require.Equal(t, []protocol.Message{protocol.Toast{Text: "Sent to a: first"}}, dial.take())
	require.Len(t, a.take(), 1)
	w.hear("")
	require.Equal(t, []protocol.Message{link.VoiceError{Message: toastNoWords}}, dial.take())
}

func TestEachDialHasATakeOfItsOwn(t *testing.T) {
	w, first := start(t)
	second := w.dial()
	a, b := w.listener("pi:a"), w.listener("pi:b")
	first.say(link.VoiceBegin{ID: "pi:a", Lang: "ja"})
	second.say(link.VoiceBegin{ID: "pi:b", Lang: "--model"})
	w.Audio(first.handle, []byte{1, 1})
	w.Audio(second.handle, []byte{2, 2, 2})
	second.say(link.VoiceEnd{})
	first.say(link.VoiceEnd{})
	require.Equal(t, []any{[]byte{2, 2}, "en", []byte{1, 1}, "ja"}, []any{w.sounds[0].PCM, w.sounds[0].Lang, w.sounds[1].PCM, w.sounds[1].Lang})

	second.unplug()
	w.hear("for b")
	w.hear("for a")
	require.Equal(t, []protocol.Message{protocol.TurnSend{ID: "pi:a", Text: "for a"}}, a.take())
	require.Equal(t, []protocol.Message{protocol.TurnSend{ID: "pi:b", Text: "for b"}}, b.take())
	require.Equal(t, []link.VoiceTranscript{{ID: "pi:a", Text: "for a"}}, only[link.VoiceTranscript](first.take()))
}

func TestTakesAreBounded(t *testing.T) {
	w, dial := start(t)
	dial.say(link.VoiceBegin{})
	for range recordingBytes/limits.PCMFrameBytes + 5 {
		w.Audio(dial.handle, make([]byte, limits.PCMFrameBytes))
	}
	dial.say(link.VoiceEnd{})
	require.Equal(t, 10*60*16000*2, len(w.sounds[0].PCM))
	for range mostTranscribers {
		dial.speak("")
	}
	require.Len(t, w.sounds, mostTranscribers)
	require.Equal(t, []protocol.Message{link.VoiceError{Message: toastBusy}}, dial.take())
}

func TestADiscardedTakeIsNeverHeard(t *testing.T) {
	w, dial := start(t)
	dial.say(link.VoiceBegin{})
	dial.say(link.VoiceAbort{})
	dial.say(link.VoiceEnd{})
	require.Empty(t, w.sounds)
	require.Equal(t, []protocol.Message{link.VoiceError{Message: toastLostStart}}, dial.take())
}

func TestTheResidentAgentGetsItsWordsWhole(t *testing.T) {
	w, dial := start(t)
	long := strings.Repeat("é", 900)
	dial.speak("claw:main")
	w.hear(long)
	require.Equal(t, []protocol.Message{link.VoiceTranscript{ID: "claw:main", Text: long}}, dial.take())
	dial.speak("claw:main")
	w.hear(long + long)
	require.Contains(t, only[link.VoiceError](dial.take())[0].Message, toastTooLong)
	require.Equal(t, []string{long + long}, w.unsent)
	require.Len(t, only[protocol.Error](w.listener("claw:main").take()), 1)
}
