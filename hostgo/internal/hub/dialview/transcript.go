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
const NoTranscriber = "Set AGENT_DIAL_STT on your computer"

const (
	toastNoAgent    = "No agent to send that to"
	toastNoWords    = "Didn't catch that"
	toastLostStart  = "The start of that was lost. Say it again."
	toastBusy       = "Still transcribing earlier recordings. Try again soon."
	toastNotStarted = "Sent, but no turn has started"
	toastTooLong    = "Too long for this agent"
)

// startWait is how long a target has to start its turn, once the words have been read, before the person is told.
const startWait = 15 * time.Second

// Transcribed takes the result of Env.Transcribe: the words, which may be none, or else a line that names the fault.
func (v *View) Transcribed(sound Sound, words, fault string) {
	v.transcribers--
	t := sound.recording
	s := v.tiles[t.target]
	if fault == NoTranscriber && s != nil && s.Sample != "" {
		words, fault = s.Sample, ""
	}
	t.words = words
	switch {
	case fault != "":
		v.conclude(t, fault)
	case words == "" && t.broken:
		v.conclude(t, toastNoAgent)
	case words == "":
		v.conclude(t, toastNoWords)
	case strings.HasPrefix(t.target, protocol.ClawPrefix):
		v.returnToResident(t)
	case t.broken || s == nil || !s.TakesPrompts():
		v.keep(t, toastNoAgent)
	default:
		v.prompt(t, s)
	}
}

// awaited reports whether a recording's dial still waits for it.
func (t *recording) awaited() bool { return t.dial.recording == t }

func (v *View) prompt(t *recording, s *tile) {
	s.SendPrompt(t.words)
	shown := link.ToastText.Cut(t.words)
	if !t.awaited() || !s.shown {
		v.conclude(t, "Sent to "+s.agent.Name+": "+shown)
		return
	}
	v.send(t.dial, link.VoiceTranscript{ID: s.ID, Text: shown})
	t.reacted = s.Working // It takes the words up when it can.
	v.enter(t, reading, limits.Transcript+time.Duration(utf8.RuneCountInString(shown))*limits.TranscriptChar)
}

// returnToResident sends the words uncut, because on the dial they are the prompt itself.
func (v *View) returnToResident(t *recording) {
	switch transcript := (link.VoiceTranscript{ID: t.target, Text: t.words}); {
	case !t.awaited():
		v.keep(t, toastNoAgent)
	case len(protocol.Encode(transcript)) >= limits.DeviceJSONBytes:
		v.keep(t, toastTooLong)
	default:
		t.dial.recording = nil
		v.send(t.dial, transcript)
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

// spareRecording returns what to send a dial in place of a message. A target's turn.started would end the overlay before
// the words or the error have been seen, so until then the same news goes as an agent.state.
func (v *View) spareRecording(d *Dial, m protocol.Message) protocol.Message {
	if started, ok := m.(protocol.TurnStarted); ok && d.recording != nil && d.recording.target == started.ID {
		return v.state(v.tiles[started.ID])
	}
	return m
}

// reactToRecordings notes that a session has reported on a turn, which is what the words sent to it were waiting for.
func (v *View) reactToRecordings(s *tile) {
	for _, d := range v.dials {
		if t := d.recording; t != nil && t.target == s.ID && t.phase >= reading {
			if t.reacted = true; t.phase == awaiting {
				v.enter(t, awaiting, 0)
			}
		}
	}
}

func (v *View) tickRecording(d *Dial) {
	switch t := d.recording; {
	case t == nil || !v.hub.Due(t.until):
	case t.phase < reading:
		d.recording = nil
	case t.reacted:
		// Only a turn.started ends the overlay, even if the turn is already over.
		s := v.tiles[t.target]
		d.recording = nil
		v.send(d, protocol.TurnStarted{ID: t.target, Text: s.activity}, v.state(s))
	case t.phase == reading:
		v.enter(t, awaiting, startWait)
	default:
		v.keep(t, toastNotStarted)
	}
}
