package hub

import (
	"strings"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

const (
	// residentPrefix starts the id of the agent that lives on a dial, which the hub knows nothing else about.
	residentPrefix = "claw:"
	takeBytes      = int(limits.Take/time.Second) * limits.PCMRateHz * 2
	// mostTranscribers bounds the processes and the memory that takes can cost.
	mostTranscribers = 4
)

// Recording is a take's sound, for Env.Transcribe.
type Recording struct {
	PCM  []byte
	Lang string

	take *take
}

// take follows what a person says, from voice.begin until its dial is back on a tile.
type take struct {
	dial   *Dial
	phase  takePhase
	until  time.Time // when the phase is over
	target string    // a session's id, or empty if a routed take found none
	routed bool
	broken bool // Its tile went while it was being recorded, so the sentence may be unfinished.

	sound   Recording
	words   string
	reacted bool // The target has reported on a turn since it was sent the words.
}

type takePhase int

const (
	recording takePhase = iota
	transcribing
	reading  // The dial shows the words.
	awaiting // They have been read, and the target has not started on them.
)

func (h *Hub) enter(t *take, phase takePhase, lasts time.Duration) {
	t.phase, t.until = phase, h.env.Now().Add(lasts)
	h.tickBy(t.until)
}

func (h *Hub) beginTake(d *Dial, m link.VoiceBegin) {
	d.take = nil
	if m.ID != "" && !h.validIDs(m.ID) {
		return
	}
	t := &take{dial: d, target: m.ID, routed: m.ID == ""}
	t.sound = Recording{Lang: language(m.Lang), take: t}
	if t.routed {
		t.target = h.lastPromptable()
	}
	if t.target == "" && m.Resident {
		t.target = protocol.ClawSession
	}
	d.take = t
	h.enter(t, recording, limits.Take+limits.Routing)
}

// language lets only a language code through, since it becomes part of a command.
func language(code string) string {
	if len(code) != 2 || strings.ContainsFunc(code, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return "en"
	}
	return code
}

// lastPromptable prefers any interactive session to a headless one, which is seldom what a person is talking to.
func (h *Hub) lastPromptable() string {
	var last *session
	for _, s := range h.sessions {
		switch {
		case !s.can(protocol.CapPrompt):
		case last == nil, last.headless && !s.headless, last.headless == s.headless && s.active > last.active:
			last = s
		}
	}
	if last == nil {
		return ""
	}
	return last.agent.ID
}

// Audio adds PCM to the take that a dial is recording, up to the length of the longest.
func (h *Hub) Audio(d *Dial, pcm []byte) {
	if t := d.take; t != nil && t.phase == recording {
		wholeSamples := len(pcm) &^ 1
		t.sound.PCM = append(t.sound.PCM, pcm[:min(wholeSamples, takeBytes-len(t.sound.PCM))]...)
	}
}

func (h *Hub) endTake(d *Dial) {
	switch t := d.take; {
	case t == nil:
		h.send(d, link.VoiceError{Message: toastLostStart})
	case t.phase != recording:
	case h.transcribers == mostTranscribers:
		h.conclude(t, toastBusy)
	default:
		h.transcribers++
		// The dial's own wait began a little earlier, and what is sent after it must be a toast.
		h.enter(t, transcribing, limits.Routing-time.Second)
		h.env.Transcribe(t.sound)
		t.sound = Recording{}
	}
}

// tileGone follows an agent.gone, with which a dial silently leaves a take that is about that session.
func (h *Hub) tileGone(d *Dial, id string) {
	t := d.take
	if t == nil || t.target != id || t.routed && t.phase < reading {
		return
	}
	if t.phase == recording {
		t.broken = true
		h.endTake(d)
	}
	d.take = nil
	if t.phase >= reading && !t.reacted {
		h.keep(t, toastNotStarted)
	}
}
