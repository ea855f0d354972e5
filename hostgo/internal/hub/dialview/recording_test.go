package dialview

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// speech is a tenth of a second of a tone.
var speech = bytes.Repeat([]byte{0, 16, 0, 240}, limits.PCMRateHz/20)

func (w *world) listener(id string) *fakeAdapter {
	return w.connect(protocol.Hello{ID: id, Caps: []string{protocol.CapPrompt}})
}

// speak makes a whole recording, and clears the dial's inbox.
func (d *fakeDial) speak(id string) {
	d.begin(link.VoiceBegin{ID: id, Lang: "en", Confirm: true})
	d.take()
	d.say(link.VoiceEnd{})
}

func (d *fakeDial) begin(m link.VoiceBegin) {
	d.say(m)
	d.w.Audio(d.handle, speech)
}

// hear finishes the oldest transcription.
func (w *world) hear(words string) {
	sound := w.sounds[0]
	w.sounds = w.sounds[1:]
	w.Transcribed(sound, words, "")
}

func TestWordsAreSentOnlyWhenTheDialSaysSo(t *testing.T) {
	w, dial := start(t)
	a := w.listener("pi:a")
	dial.speak("pi:a")
	dial.say(link.VoiceSend{}) // too soon
	long := strings.Repeat("run the tests ", 40)
	w.hear(long)
	require.Equal(t, []protocol.Message{link.VoiceTranscript{ID: "pi:a", Text: link.ToastText.Cut(long), Preview: true}}, dial.take())
	w.pass(2 * limits.TranscriptMost)
	require.Empty(t, a.take())
	dial.say(link.VoiceSend{})
	dial.say(link.VoiceSend{})
	require.Equal(t, []protocol.Message{protocol.TurnSend{ID: "pi:a", Text: long}}, a.take())
	a.say(protocol.TurnStarted{ID: "pi:a"})
	w.pass(startWait)
	require.Empty(t, w.unsent)
}

func TestForOlderFirmwareTheHubTimesThePreview(t *testing.T) {
	w, dial := start(t)
	a := w.listener("pi:a")
	dial.begin(link.VoiceBegin{ID: "pi:a"})
	dial.say(link.VoiceEnd{})
	w.hear("ệệ")
	w.pass(limits.Transcript + 2*limits.TranscriptChar - time.Millisecond)
	require.Empty(t, a.take())
	w.pass(time.Millisecond)
	require.Len(t, a.take(), 1)
	require.Equal(t, []link.VoiceError{{Message: "Sent to a"}}, only[link.VoiceError](dial.take()))
}

func TestDiscardedWordsAreNeitherSentNorKept(t *testing.T) {
	w, dial := start(t)
	a := w.listener("pi:a")
	dial.speak("pi:a")
	dial.say(link.VoiceAbort{})
	w.hear("while it was transcribed")
	require.Empty(t, dial.take())
	dial.speak("pi:a")
	w.hear("while they were shown")
	dial.say(link.VoiceAbort{})
	dial.say(link.VoiceSend{})
	require.Empty(t, a.take())
	require.Empty(t, w.unsent)
}

func TestSilenceIsNeverTranscribed(t *testing.T) {
	w, dial := start(t)
	w.listener("pi:a")
	second := 2 * limits.PCMRateHz
	for name, pcm := range map[string][]byte{
		"nothing":   nil,
		"zeroes":    make([]byte, second),
		"an offset": bytes.Repeat([]byte{0, 16}, second),
		"hiss":      bytes.Repeat([]byte{60, 0, 196, 255}, second),
		"a click":   append(make([]byte, second), speech[:second/50]...),
	} {
		dial.say(link.VoiceBegin{ID: "pi:a", Confirm: true})
		w.Audio(dial.handle, pcm)
		dial.say(link.VoiceEnd{})
		require.Empty(t, w.sounds, name)
		require.Equal(t, []link.VoiceError{{Message: toastSilent}}, only[link.VoiceError](dial.take()), name)
	}
}

func TestARoutedRecordingGoesToWhoWasLastActiveAsItBegan(t *testing.T) {
	w, dial := start(t)
	a, b := w.listener("pi:a"), w.listener("pi:b")
	a.say(protocol.Summary{ID: "pi:a"})
	w.session("claude:deaf")
	w.connect(protocol.Hello{ID: "pi:headless", Caps: []string{protocol.CapPrompt}, Headless: true})
	dial.begin(link.VoiceBegin{Confirm: true})
	b.say(protocol.TurnStarted{ID: "pi:b"})
	dial.say(link.VoiceEnd{})
	w.hear("go")
	dial.say(link.VoiceSend{})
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
			d.begin(link.VoiceBegin{ID: "pi:a"})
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
			d.say(link.VoiceSend{})
			w.pass(startWait)
		}, protocol.Toast{Text: toastNotStarted + kept}},
		"it ends while they are shown": {func(w *world, d *fakeDial, a *fakeAdapter) {
			d.speak("pi:a")
			w.hear("go")
			a.leave()
		}, protocol.Toast{Text: toastNoAgent + kept}},
		"the dial's word to send them is lost": {func(w *world, d *fakeDial, _ *fakeAdapter) {
			d.speak("pi:a")
			w.hear("go")
			d.say(link.VoiceBegin{})
		}, protocol.Toast{Text: toastNotSent + kept}},
		"it ends as they arrive": {func(w *world, d *fakeDial, a *fakeAdapter) {
			d.speak("pi:a")
			w.hear("go")
			d.say(link.VoiceSend{})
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

func TestWordsThatComeAfterTheDialGaveUpAreNotSent(t *testing.T) {
	w, dial := start(t)
	a := w.listener("pi:a")
	dial.speak("pi:a")
	w.pass(limits.Routing)
	dial.speak("pi:a")
	w.hear("first")
	require.Equal(t, []protocol.Message{protocol.Toast{Text: toastNotSent + ". Kept in agent-dial voice: first"}}, dial.take())
	require.Empty(t, a.take())
	w.hear("")
	require.Equal(t, []protocol.Message{link.VoiceError{Message: toastNoWords}}, dial.take())
}

func TestEachDialHasARecordingOfItsOwn(t *testing.T) {
	w, first := start(t)
	second := w.dial()
	a, b := w.listener("pi:a"), w.listener("pi:b")
	first.begin(link.VoiceBegin{ID: "pi:a", Lang: "ja", Confirm: true})
	second.begin(link.VoiceBegin{ID: "pi:b", Lang: "--model"})
	w.Audio(first.handle, []byte{1, 1})
	w.Audio(second.handle, []byte{2, 2, 2})
	second.say(link.VoiceEnd{})
	first.say(link.VoiceEnd{})
	require.Equal(t, []any{[]byte{2, 2}, "en", []byte{1, 1}, "ja"}, []any{w.sounds[0].PCM[len(speech):], w.sounds[0].Lang, w.sounds[1].PCM[len(speech):], w.sounds[1].Lang})

	second.unplug()
	w.hear("for b")
	w.hear("for a")
	first.say(link.VoiceSend{})
	require.Equal(t, []protocol.Message{protocol.TurnSend{ID: "pi:a", Text: "for a"}}, a.take())
	require.Empty(t, b.take())
	require.Equal(t, []link.VoiceTranscript{{ID: "pi:a", Text: "for a", Preview: true}}, only[link.VoiceTranscript](first.take()))
}

func TestRecordingsAreBounded(t *testing.T) {
	w, dial := start(t)
	dial.begin(link.VoiceBegin{})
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

func TestADiscardedRecordingIsNeverHeard(t *testing.T) {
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
	require.True(t, only[link.VoiceTranscript](dial.take())[0].Preview)
	dial.say(link.VoiceSend{})
	require.Equal(t, []protocol.Message{link.VoiceTranscript{ID: "claw:main", Text: long}}, dial.take())
	dial.speak("claw:main")
	w.hear(long + long)
	require.Contains(t, only[link.VoiceError](dial.take())[0].Message, toastTooLong)
	require.Equal(t, []string{long + long}, w.unsent)
	require.Len(t, only[protocol.Error](w.listener("claw:main").take()), 1)
}
