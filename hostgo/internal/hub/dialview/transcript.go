package dialview

import (
	"strings"
	"time"
	"unicode/utf8"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/home"
)

// NoTranscriber is the fault of a recording on a computer that has none.
const NoTranscriber = "Run agent-dial voice setup on your computer"

const (
	toastNoAgent    = "No agent to send that to"
	toastNoWords    = "Didn't catch that"
	toastLostStart  = "The start of that was lost. Say it again."
	toastBusy       = "Still transcribing earlier recordings. Try again soon."
	toastNotStarted = "Sent, but no turn has started"
	toastSilent     = "Nothing was heard. Is the microphone on?"
	toastNotSent    = "Not sent"
	toastTooLong    = "Too long for this agent"
)

// startWait is how long a target has to start its turn, before the person is told.
const startWait = 15 * time.Second

// Transcribed takes the result of Env.Transcribe: the words, which may be none, or else a line that names the fault.
func (v *View) Transcribed(sound Sound, words, fault string) {
	v.transcribers--
	t := sound.recording
	if fault == NoTranscriber && v.sampleFor(t) != "" {
		words, fault = v.sampleFor(t), ""
	}
	t.words = words
	switch {
	case t.discarded:
	case fault != "":
		v.conclude(t, fault)
	case words == "" && t.broken:
		v.conclude(t, toastNoAgent)
	case words == "":
		v.conclude(t, toastNoWords)
	case t.request != "":
		v.returnReply(t)
	case t.broken || !v.hasTarget(t):
		v.keep(t, toastNoAgent)
	case !t.awaited():
		v.keep(t, toastNotSent) // Nobody has seen these words.
	case t.forResident() && len(protocol.Encode(t.whole())) >= limits.DeviceJSONBytes:
		v.keep(t, toastTooLong)
	case t.forResident() && !t.confirms:
		v.sendWords(t)
	default:
		v.preview(t)
	}
}

func (v *View) sampleFor(t *recording) string {
	if s := v.tiles[t.target]; s != nil {
		return s.Sample
	}
	return ""
}

func (v *View) hasTarget(t *recording) bool {
	s := v.tiles[t.target]
	return t.forResident() || s != nil && s.shown && s.TakesPrompts()
}

func (t *recording) forResident() bool { return strings.HasPrefix(t.target, protocol.ClawPrefix) }

// whole returns the words uncut, as the dial's own agent needs them.
func (t *recording) whole() link.VoiceTranscript {
	return link.VoiceTranscript{ID: t.target, Text: t.words}
}

// awaited reports whether a recording's dial still waits for it.
func (t *recording) awaited() bool { return t.dial.recording == t && t.phase != awaiting }

func (v *View) preview(t *recording) {
	shown := link.ToastText.Cut(t.words)
	v.send(t.dial, link.VoiceTranscript{ID: t.target, Text: shown, Preview: true})
	lasts := limits.Recording
	if !t.confirms {
		lasts = min(limits.Transcript+time.Duration(utf8.RuneCountInString(shown))*limits.TranscriptChar, limits.TranscriptMost)
	}
	v.enter(t, previewing, lasts)
}

// confirmRecording takes a voice.send, with which the dial has left the recording.
func (v *View) confirmRecording(d *Dial) {
	if t := d.recording; t != nil && t.phase == previewing {
		d.recording = nil
		v.sendWords(t)
	}
}

func (v *View) sendWords(t *recording) {
	switch s := v.tiles[t.target]; {
	case t.forResident():
		t.dial.recording = nil
		v.send(t.dial, t.whole())
	case !v.hasTarget(t):
		v.keep(t, toastNoAgent)
	default:
		s.SendPrompt(t.words)
		v.conclude(t, "Sent to "+s.agent.Name)
		if !s.Working { // One that works takes the words up when it can.
			t.dial.recording = t
			v.enter(t, awaiting, startWait)
		}
	}
}

// keep stores words that started no turn, and says so.
func (v *View) keep(t *recording, why string) {
	if v.env.Store.KeepUnsent(home.Unsent{At: v.hub.Now(), Text: t.words}) == nil {
		why += ". Kept in agent-dial voice"
	}
	v.conclude(t, why+": "+t.words)
}

// conclude ends a recording with a line of text. A dial that no longer waits for it would ignore a voice.error.
func (v *View) conclude(t *recording, line string) {
	if !t.awaited() {
		v.Toast(line)
		return
	}
	t.dial.recording = nil
	v.send(t.dial, link.VoiceError{Message: link.ToastText.Cut(line)})
}

// reactToRecordings notes that a session has reported on a turn, which is what the words sent to it were waiting for.
func (v *View) reactToRecordings(s *tile) {
	for _, d := range v.dials {
		if t := d.recording; t != nil && t.target == s.ID && t.phase == awaiting {
			d.recording = nil
		}
	}
}

func (v *View) tickRecording(d *Dial) {
	switch t := d.recording; {
	case t == nil || !v.hub.Due(t.until):
	case t.phase == previewing && !t.confirms:
		v.sendWords(t)
	case t.phase == previewing:
		v.keep(t, toastNotSent)
	case t.phase == awaiting:
		v.keep(t, toastNotStarted)
		d.recording = nil
	default:
		d.recording = nil
	}
}
