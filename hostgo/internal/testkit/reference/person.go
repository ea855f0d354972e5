package reference

import (
	"cmp"
	"slices"
	"time"
	"unicode/utf8"

	"agentdial/hostgo/internal/protocol/limits"
)

// gesture is something that the person does, under its name in a scenario.
type gesture string

const (
	nothing      gesture = ""
	left         gesture = "left"
	right        gesture = "right"
	enter        gesture = "enter"
	back         gesture = "back"
	tap          gesture = "tap"
	answer       gesture = "answer"
	confirmYes   gesture = "confirm_yes"
	confirmNo    gesture = "confirm_no"
	swipeDown    gesture = "swipe_down_top"
	swipeUp      gesture = "swipe_up_bottom"
	openRow      gesture = "open_row"
	next         gesture = "next"
	openSettings gesture = "open_settings"
)

// screens says what each screen makes of a gesture. The id is that of the row for openRow.
var screens = map[Screen]func(d *Dial, g gesture, id string){
	Overview: (*Dial).onOverview,
	Tile:     (*Dial).onTile,
	Question: (*Dial).onQuestion,
	Inbox:    (*Dial).onInbox,
	Confirm:  (*Dial).onConfirm,
	Voice:    (*Dial).onVoice,
	Settings: (*Dial).onSettings,
}

func (d *Dial) onGesture(g gesture, id string) {
	screens[d.screen](d, g, id)
}

func (d *Dial) onOverview(g gesture, _ string) {
	switch g {
	case left, right, swipeUp:
		if d.focus != "" {
			d.visit(d.focus)
		}
	case enter:
		d.recordRouted()
	case swipeDown:
		d.screen = Inbox
	case openSettings:
		d.screen = Settings
	}
}

func (d *Dial) onTile(g gesture, _ string) {
	s := d.find(d.focus)
	d.acknowledge(s, g)
	switch {
	case g == next:
		d.openNext()
	case g == swipeUp:
		d.screen = Overview
	case g == swipeDown:
		d.screen = Inbox
	case s == nil:
	case g == left:
		d.visit(d.neighbour(-1))
	case g == right:
		d.visit(d.neighbour(+1))
	case g == enter:
		d.recordFor(s)
	case g == back && s.working && s.can(canStop):
		d.screen, d.confirmAt = Confirm, d.now
	case g == back && s.working:
		d.toast("Can't stop this from here")
	}
}

// acknowledge clears the row of a failure or a question whose tile is up. The other gestures are controls that a tile
// does not have.
func (d *Dial) acknowledge(s *session, g gesture) {
	if s != nil && s.urgent() && slices.Contains([]gesture{left, right, enter, back, tap, swipeUp, swipeDown, next}, g) {
		d.readDoneRow(s)
	}
}

func (d *Dial) visit(id string) {
	d.focus, d.screen = id, Tile
	d.readDoneRow(d.find(id))
	d.emit(Message{T: "focus", ID: id})
}

// firstDecision is what a scenario's answer means for each kind of request.
var firstDecision = map[string]string{"approve": "allow", "ask": "pick", "oversize": "terminal", "terminal": "terminal"}

func (d *Dial) onQuestion(g gesture, _ string) {
	switch s := d.find(d.focus); g {
	case back:
		d.showTile()
	case answer:
		r := s.request
		d.emit(Message{T: "answer", ID: s.id, RequestID: r.id, CRC: r.crc, Decision: firstDecision[r.kind]})
		d.closeRequest(s, "")
	}
}

func (d *Dial) onInbox(g gesture, id string) {
	switch {
	case g == back:
		d.showTile()
	case g == openRow && d.rowOf(id) != "none":
		d.openRow(d.find(id))
	}
}

func (d *Dial) openRow(s *session) {
	d.emit(Message{T: "agent.open", ID: s.id, Reason: "row"})
	if s.asking() {
		d.openRequest(s)
	} else {
		d.focus, d.screen = s.id, Tile
		d.readDoneRow(s)
	}
}

func (d *Dial) openNext() {
	for _, id := range d.inbox() {
		if s := d.find(id); s.asking() && id != d.focus {
			d.openRow(s)
			return
		}
	}
}

func (d *Dial) onConfirm(g gesture, _ string) {
	switch g {
	case confirmYes:
		d.emit(Message{T: "turn.stop", ID: d.focus})
		d.rest(d.find(d.focus), "", "stopping")
	case confirmNo, back:
		d.showTile()
	}
}

func (d *Dial) onSettings(g gesture, _ string) {
	if g == back {
		d.screen = Overview
	}
}

type phase int

const (
	off phase = iota
	recording
	routing
)

// voice is a spoken prompt. The zero value is none.
type voice struct {
	phase  phase
	target string // empty for a routed recording until its transcript names one
	began  Time   // of this phase, or of the preview
	heard  bool
	// preview is how long the words are shown before they go. It is zero unless they wait for that.
	preview time.Duration
	reading time.Duration // what preview starts as
}

func (d *Dial) onVoice(g gesture, _ string) {
	switch {
	case g == back:
		d.discard("back")
	case d.voice.phase == recording && (g == enter || g == tap):
		d.voice.phase, d.voice.began = routing, d.now
		d.emit(Message{T: "voice.end"})
	case g == enter && d.voice.preview > 0 && d.now.since(d.voice.began) >= limits.Guard:
		d.sendWords()
	}
}

func (d *Dial) recordRouted() {
	switch {
	case !d.connected:
		d.toast("Not connected")
	case slices.ContainsFunc(d.sessions, func(s session) bool { return s.can(canPrompt) }):
		d.record("")
	case d.focus != "":
		d.toast("No session here takes prompts")
	}
}

func (d *Dial) recordFor(s *session) {
	switch {
	case !s.can(canPrompt):
		d.toast("Can't send to this harness")
	case s.request.atTerminal:
		d.toast("Answer it at the terminal first")
	case !s.asking():
		d.record(s.id)
	}
}

func (d *Dial) record(target string) {
	if d.overview.noVoice {
		d.toast("Voice is not set up. Run agent-dial voice")
		return
	}
	d.voice, d.screen = voice{phase: recording, target: target, began: d.now}, Voice
	d.emit(Message{T: "voice.begin", ID: target, Lang: "en", Rate: limits.PCMRateHz})
}

func (d *Dial) hear(s *session, f *fields) {
	if d.voice.phase != routing || d.voice.reading > 0 {
		return
	}
	d.voice.target, d.voice.heard = s.id, true
	if f.Preview {
		characters := time.Duration(utf8.RuneCountInString(clip(f.Text, limits.ToastBytes)))
		d.voice.reading = min(limits.Transcript+characters*limits.TranscriptChar, limits.TranscriptMost)
	}
	if d.screen == Voice {
		// A push that is under way still counts, though the focus may move.
		d.pushers.void = d.pushers.void || d.pushers.sight != d.sight()
		d.showVoice()
		d.pushers.sight = d.sight()
	}
}

func (d *Dial) showVoice() {
	d.screen, d.focus = Voice, cmp.Or(d.voice.target, d.focus)
	if d.voice.reading > 0 {
		d.voice.began, d.voice.preview = d.now, d.voice.reading
	}
}

func (d *Dial) sendWords() {
	d.emit(Message{T: "voice.send"})
	d.endVoice()
}

func (d *Dial) discard(why string) {
	d.emit(Message{T: "voice.abort", Why: why})
	d.endVoice()
}

func (d *Dial) endVoice() {
	if d.voice = (voice{}); d.screen == Voice {
		d.showTile()
	}
}
