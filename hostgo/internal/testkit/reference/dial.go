// Package reference is a second opinion on the firmware: the rules of docs/contributing/rules.md and the messages of
// docs/contributing/device-link.md, written again from those descriptions. Package checker gives both
// the same frames and compares them after each one.
//
// It covers what diag.dump reports and the messages that follow from it. It has no panel, so it knows nothing of
// touches or the settings. [Approval] models a card's pages and its guard apart from the rest.
package reference

import (
	"time"

	"agentdial/hostgo/internal/protocol/limits"
)

// Time is a reading of the dial's millisecond clock, which wraps.
type Time uint32

func (t Time) since(earlier Time) time.Duration {
	return time.Duration(t-earlier) * time.Millisecond
}

// Screen names what the dial shows.
type Screen string

// The screens.
const (
	Overview Screen = "overview"
	Tile     Screen = "agent"
	Question Screen = "question"
	Inbox    Screen = "drawer"
	Confirm  Screen = "confirm"
	Voice    Screen = "voice"
	Settings Screen = "settings"
)

// Dial is one dial with one hub.
type Dial struct {
	now Time

	connected bool
	heardAt   Time
	roster    roster
	overview  overview
	warned    bool // of the quota

	sessions []session // in order of arrival
	focus    string
	rows     []string // newest first; a row is a question row exactly while its session is waiting

	screen    Screen
	voice     voice
	confirmAt Time // when the stop confirmation came up
	cardAt    Time // when the question screen last showed something new

	onCard, guarded bool
	cardLeftAt      Time

	asleep   bool
	activeAt Time

	pushers pushers
	minted  int // requests that diag.act has made up

	effects Effects
	toastAt Time
	reply   Reply
}

// New returns a dial that has just started.
func New(now Time) *Dial {
	return &Dial{now: now, activeAt: now, screen: Overview, effects: noEffects}
}

// CopyFrom makes this dial like another, from where it goes its own way.
func (d *Dial) CopyFrom(other *Dial) {
	sessions, rows := d.sessions[:0], d.rows[:0]
	*d = *other
	sessions, rows = append(sessions, other.sessions...), append(rows, other.rows...)
	d.sessions, d.rows = sessions, rows
}

// Receive runs the timers up to now, handles the payload of a JSON frame and returns what the dial says meanwhile.
// With an empty payload only time passes.
func (d *Dial) Receive(payload []byte, now Time) Reply {
	d.now = now
	d.runTimers()
	if len(payload) > 0 {
		d.handle(payload)
		d.runTimers()
	}
	reply := d.reply
	d.reply = Reply{}
	return reply
}

func (d *Dial) runTimers() {
	if d.heldAwake() {
		d.activeAt = d.now
	}
	if d.now.since(d.heardAt) >= limits.HubSilence {
		d.loseHub()
	}
	switch age := d.now.since(d.voice.began); {
	case d.voice.phase == recording && age >= limits.Recording:
		d.discard("limit")
		d.toast("The recording ran too long, and was not sent")
	case d.voice.phase == routing && d.voice.reading == 0 && age >= limits.Routing:
		d.endVoice()
	}
	if d.now.since(d.activeAt) >= limits.Sleep {
		d.asleep = true
	}
	if d.now.since(d.toastAt) >= limits.Toast {
		d.effects.Toast = ""
	}
	d.noteScreen()
	d.guarded = d.guarded && d.now.since(d.cardLeftAt) < limits.Guard
	d.finishPush(d.pushers.hold(d.now))
	if d.screen == Voice && d.voice.preview > 0 && d.now.since(d.voice.began) >= d.voice.preview {
		d.sendWords()
	}
	d.noteScreen()
}

// noteScreen starts the guard on whatever follows a card.
func (d *Dial) noteScreen() {
	if d.onCard && d.screen != Question {
		d.guarded, d.cardLeftAt = true, d.now
	}
	d.onCard = d.screen == Question
}

func (d *Dial) heldAwake() bool {
	s := d.find(d.focus)
	return d.screen == Voice || d.screen == Question || d.screen == Tile && s != nil && s.working
}

// wake restarts the idle clock and reports whether the panel was asleep.
func (d *Dial) wake() (wasAsleep bool) {
	wasAsleep = d.asleep
	d.asleep, d.activeAt = false, d.now
	if wasAsleep {
		d.cardAt = d.now
	}
	return wasAsleep
}

func (d *Dial) loseHub() {
	if !d.connected {
		return
	}
	d.connected, d.roster, d.overview = false, roster{}, overview{}
	d.sessions, d.rows, d.focus = nil, nil, ""
	d.voice, d.screen = voice{}, Overview
}

// showTile shows the focused session's tile, or the Overview when there is none.
func (d *Dial) showTile() {
	d.screen = Tile
	if d.voice.phase == routing {
		d.showVoice()
	} else if d.focus == "" {
		d.screen = Overview
	}
}

// browsing reports whether the Overview or a tile is up.
func (d *Dial) browsing() bool {
	return d.screen == Overview || d.screen == Tile
}

func (d *Dial) send(m Message) {
	d.reply.Messages = append(d.reply.Messages, m)
}

// emit sends a message that a scenario can expect.
func (d *Dial) emit(m Message) {
	d.send(m)
	d.effects.Emit = m.T
	if m.ID != "" {
		d.effects.Emit += " " + m.ID
	}
}

func (d *Dial) beep() {
	if d.voice.phase != recording {
		d.effects.Sound = "beep"
	}
}

func (d *Dial) toast(text string) {
	d.effects.Toast, d.toastAt = clip(text, limits.ToastBytes), d.now
}
