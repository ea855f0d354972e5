package dialview

import (
	"strings"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

const (
	recordingBytes = int(limits.Recording/time.Second) * limits.PCMRateHz * 2
	// mostTranscribers bounds the processes and the memory that recordings can cost.
	mostTranscribers = 4
)

// Sound is a recording's sound, for Env.Transcribe.
type Sound struct {
	PCM  []byte
	Lang string

	recording *recording
}

// recording follows what a person says, from voice.begin until the words have started a turn or been dropped.
type recording struct {
	dial      *Dial
	phase     recordingPhase
	until     time.Time // when the phase is over
	target    string    // a session's id, or empty if a routed recording found none
	request   string    // the id of the request that it replies to, if it is no prompt
	routed    bool
	confirms  bool // The dial says when to send the words. For firmware 0.1 the hub keeps the time.
	discarded bool
	broken    bool // Its tile went while it was being recorded, so the sentence may be unfinished.

	sound Sound
	words string
}

type recordingPhase int

const (
	listening recordingPhase = iota
	transcribing
	previewing // The dial shows the words, or will when a card has gone.
	awaiting   // They have been sent, and the target has not started on them.
)

func (v *View) enter(t *recording, phase recordingPhase, lasts time.Duration) {
	t.phase, t.until = phase, v.hub.Now().Add(lasts)
	v.hub.TickBy(t.until)
}

func (v *View) beginRecording(d *Dial, m link.VoiceBegin) {
	v.dropRecording(d, toastNotSent)
	if m.ID != "" && !v.validIDs(m.ID) {
		return
	}
	t := &recording{dial: d, target: m.ID, request: m.RequestID, routed: m.ID == "", confirms: m.Confirm}
	t.sound = Sound{Lang: language(m.Lang), recording: t}
	if t.routed {
		t.target = v.lastPromptable()
	}
	if t.target == "" && m.Resident {
		t.target = protocol.ClawSession
	}
	d.recording = t
	v.enter(t, listening, limits.Recording+limits.Routing)
}

// language lets only a language code through, since it becomes part of a command.
func language(code string) string {
	if len(code) != 2 || strings.ContainsFunc(code, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return "en"
	}
	return code
}

// lastPromptable prefers any interactive session to a headless one, which is seldom what a person is talking to.
func (v *View) lastPromptable() string {
	var last *tile
	for _, s := range v.tiles {
		switch {
		case !s.shown || !s.Can(protocol.CapPrompt):
		case last == nil, last.Headless && !s.Headless, last.Headless == s.Headless && s.Active > last.Active:
			last = s
		}
	}
	if last == nil {
		return ""
	}
	return last.ID
}

// Audio adds PCM to a dial's recording, up to the length of the longest.
func (v *View) Audio(d *Dial, pcm []byte) {
	if t := d.recording; t != nil && t.phase == listening {
		wholeSamples := len(pcm) &^ 1
		t.sound.PCM = append(t.sound.PCM, pcm[:min(wholeSamples, recordingBytes-len(t.sound.PCM))]...)
	}
}

func (v *View) endRecording(d *Dial) {
	switch t := d.recording; {
	case t == nil:
		v.send(d, link.VoiceError{Message: toastLostStart})
	case t.phase != listening:
	case isSilent(t.sound.PCM) && v.sampleFor(t) == "":
		v.conclude(t, toastSilent) // A transcriber would make up words.
	case v.transcribers == mostTranscribers:
		v.conclude(t, toastBusy)
	default:
		v.transcribers++
		// The dial's own wait began a little earlier, and what is sent after it must be a toast.
		v.enter(t, transcribing, limits.Routing-time.Second)
		v.env.Transcribe(t.sound)
		t.sound = Sound{}
	}
}

// tileGone follows an agent.gone, with which a dial silently leaves a recording that is about that session.
func (v *View) tileGone(d *Dial, id string) {
	t := d.recording
	if t == nil || t.target != id || t.routed && t.phase < previewing {
		return
	}
	if t.phase == listening {
		t.broken = true
		v.endRecording(d)
	}
	if t.phase == awaiting {
		v.keep(t, toastNotStarted)
	}
	v.dropRecording(d, toastNoAgent)
}

// dropRecording forgets a recording that its dial has left. Words that were neither sent nor discarded are kept.
func (v *View) dropRecording(d *Dial, why string) {
	t := d.recording
	if d.recording = nil; t != nil && t.phase == previewing {
		v.keep(t, why)
	}
}

func (v *View) discardRecording(d *Dial) {
	if t := d.recording; t != nil && t.phase != awaiting {
		t.discarded, d.recording = true, nil
	}
}
