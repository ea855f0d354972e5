package reference

import "slices"

// OutlineSessions is how many sessions, and how many messages, an [Outline] holds.
const OutlineSessions = 3

// Outline is what the rules say of a dial after a scenario's action, without any text. It is a plain value, so that
// a hundred million of them can be compared.
type Outline struct {
	Screen           Screen
	Connected, Awake bool
	Voice            uint8 // 0 off, 1 recording, 2 routing
	Routed           bool  // The recording has no target yet.
	Sound, Toast     bool
	Sessions         [OutlineSessions]Sketch // in order of arrival
	Sent             [OutlineSessions]Sent
}

// Sketch is a session in an [Outline]. The zero value is none.
type Sketch struct {
	ID                                 byte
	Caps                               uint8
	Row                                uint8 // its place in the inbox, from 1, or 0
	Working, Asking, Focused, Targeted bool
}

// Sent is a message in an [Outline]. The zero value is none.
type Sent struct {
	T  string
	ID byte
}

// Perform carries out an action as diag.act does. Ids must be single letters, [OutlineSessions] of them at most.
func (d *Dial) Perform(a Action) Outline {
	d.effects = noEffects
	d.act(a)
	o := Outline{
		Screen: d.screen, Connected: d.connected, Awake: !d.asleep,
		Voice: uint8(d.voice.phase), Routed: d.voice.phase != off && d.voice.target == "",
		Sound: d.effects.Sound != noEffects.Sound, Toast: d.effects.Toast != "",
	}
	inbox := d.inbox()
	for i := range d.sessions {
		s := &d.sessions[i]
		o.Sessions[i] = Sketch{
			ID: s.id[0], Caps: uint8(s.caps), Row: uint8(slices.Index(inbox, s.id) + 1),
			Working: s.working, Asking: s.asking(), Focused: s.id == d.focus, Targeted: s.id == d.voice.target,
		}
	}
	for i, m := range d.reply.Messages {
		if o.Sent[i].T = m.T; m.ID != "" {
			o.Sent[i].ID = m.ID[0]
		}
	}
	d.reply = Reply{}
	return o
}
