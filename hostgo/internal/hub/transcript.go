package hub

import (
	"strings"
	"time"
	"unicode/utf8"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/home"
)

// NoTranscriber is the fault of a take on a computer that has none.
const NoTranscriber = "Set AGENT_DIAL_STT on your computer"

const (
	toastNoAgent    = "No agent to send that to"
	toastNoWords    = "Didn't catch that"
	toastLostStart  = "The start of that was lost. Say it again."
	toastBusy       = "Still transcribing earlier takes. Try again soon."
	toastNotStarted = "Sent, but no turn has started"
	toastTooLong    = "Too long for this agent"
)

const (
	// The words stay on the glass for a glance and then so long for each character.
	readingGlance = 1200 * time.Millisecond
	readingChar   = 30 * time.Millisecond
	// startWait is how long after that a target has to start its turn before the person is told.
	startWait = 15 * time.Second
)

// Transcribed takes the result of Env.Transcribe: the words, which may be none, or else a line that names the fault.
func (h *Hub) Transcribed(sound Recording, words, fault string) {
	h.transcribers--
	t := sound.take
	s := h.sessions[t.target]
	if fault == NoTranscriber && s != nil && s.sample != "" {
		words, fault = s.sample, ""
	}
	t.words = words
	switch {
	case fault != "":
		h.conclude(t, fault)
	case words == "" && t.broken:
		h.conclude(t, toastNoAgent)
	case words == "":
		h.conclude(t, toastNoWords)
	case strings.HasPrefix(t.target, residentPrefix):
		h.returnToResident(t)
	case t.broken || s == nil || !s.takesPrompts():
		h.keep(t, toastNoAgent)
	default:
		h.prompt(t, s)
	}
}

// onGlass reports whether a take's dial still waits for it.
func (t *take) onGlass() bool { return t.dial.take == t }

func (h *Hub) prompt(t *take, s *session) {
	s.sendPrompt(t.words)
	shown := link.ToastText.Cut(t.words)
	if !t.onGlass() || !s.shown {
		h.conclude(t, "Sent to "+s.agent.Name+": "+shown)
		return
	}
	h.send(t.dial, link.VoiceTranscript{ID: s.agent.ID, Text: shown})
	t.reacted = s.working // It takes the words up when it can.
	h.enter(t, reading, readingGlance+time.Duration(utf8.RuneCountInString(shown))*readingChar)
}

// returnToResident sends the words uncut, because on the dial they are the prompt itself.
func (h *Hub) returnToResident(t *take) {
	switch transcript := (link.VoiceTranscript{ID: t.target, Text: t.words}); {
	case !t.onGlass():
		h.keep(t, toastNoAgent)
	case len(protocol.Encode(transcript)) >= limits.DeviceJSONBytes:
		h.keep(t, toastTooLong)
	default:
		t.dial.take = nil
		h.send(t.dial, transcript)
	}
}

// keep stores words that started no turn, and says so.
func (h *Hub) keep(t *take, why string) {
	if h.env.Store.KeepUnsent(home.Unsent{At: h.env.Now(), Text: t.words}) == nil {
		why += ". Kept in agent-dial voice"
	}
	h.conclude(t, why+": "+t.words)
}

// conclude ends a take with a line of text. A dial that no longer waits for it would ignore a voice.error.
func (h *Hub) conclude(t *take, line string) {
	if !t.onGlass() {
		h.Toast(line)
		return
	}
	t.dial.take = nil
	h.send(t.dial, link.VoiceError{Message: link.ToastText.Cut(line)})
}

// spareTake returns what to send a dial in place of a message. A target's turn.started would end the overlay before
// the words or the error have been seen, so until then the same news goes as an agent.state.
func (h *Hub) spareTake(d *Dial, m protocol.Message) protocol.Message {
	if started, ok := m.(protocol.TurnStarted); ok && d.take != nil && d.take.target == started.ID {
		return h.state(h.sessions[started.ID])
	}
	return m
}

// reactToTakes notes that a session has reported on a turn, which is what the words sent to it were waiting for.
func (h *Hub) reactToTakes(s *session) {
	for _, d := range h.dials {
		if t := d.take; t != nil && t.target == s.agent.ID && t.phase >= reading {
			if t.reacted = true; t.phase == awaiting {
				h.enter(t, awaiting, 0)
			}
		}
	}
}

func (h *Hub) tickTake(d *Dial) {
	switch t := d.take; {
	case t == nil || !h.due(t.until):
	case t.phase < reading:
		d.take = nil
	case t.reacted:
		// Only a turn.started ends the overlay, even if the turn is already over.
		s := h.sessions[t.target]
		d.take = nil
		h.send(d, protocol.TurnStarted{ID: t.target, Text: s.activity}, h.state(s))
	case t.phase == reading:
		h.enter(t, awaiting, startWait)
	default:
		h.keep(t, toastNotStarted)
	}
}
