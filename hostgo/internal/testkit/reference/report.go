package reference

import (
	"cmp"
	"hash/crc32"
	"slices"
)

// Reply is what a dial says in response to one frame.
type Reply struct {
	Messages []Message
	Slots    Slots // the zero value unless the frame is answered with diag.state
}

// Message is any message from a dial that the reference sends too.
type Message struct {
	T         string `json:"t"`
	ID        string `json:"id"`
	RequestID string `json:"requestId"`
	Reason    string `json:"reason"`
	Decision  string `json:"decision"`
	CRC       uint32 `json:"crc"`
	Digest    uint32 `json:"digest"`
	Revs      uint32 `json:"revs"`
	N         uint32 `json:"n"`
	Lang      string `json:"lang"`
	Rate      int    `json:"sr"`
	Why       string `json:"why"`
}

// Effects are what the last frame asked for, before mute and the rate limit.
type Effects struct {
	Emit  string `json:"emit"`
	Sound string `json:"sound"`
	Toast string `json:"toast"`
}

var noEffects = Effects{Sound: "none"}

// Status holds the fields that diag.dump and diag.state share.
type Status struct {
	Connected   bool   `json:"connected"`
	Screen      Screen `json:"screen"`
	Focus       string `json:"focus"`
	Voice       string `json:"voice"`
	VoiceTarget string `json:"voice_target"`
	Awake       bool   `json:"awake"`
	Badge       int    `json:"badge"`
	Effects
}

// Dump is the reply to diag.dump.
type Dump struct {
	Status
	Digest   uint32    `json:"digest"`
	Sessions []Session `json:"sessions"`
	Rows     []string  `json:"rows"`
}

// Session is a session in a [Dump].
type Session struct {
	ID        string `json:"id"`
	Working   bool   `json:"working"`
	Asking    bool   `json:"asking"`
	Waiting   bool   `json:"waiting"` // at its terminal
	Outcome   string `json:"outcome"`
	Row       string `json:"row"`
	Caps      int    `json:"caps"`
	RequestID string `json:"requestId"`
}

// Slots is diag.state: the 25 fields of a scenario, which know only the sessions a, b and c.
type Slots struct {
	Status

	AState  string `json:"a_state"`
	AUnread string `json:"a_unread"`
	AAsking bool   `json:"a_asking"`
	AStop   bool   `json:"a_stop"`
	APrompt bool   `json:"a_prompt"`

	BState  string `json:"b_state"`
	BUnread string `json:"b_unread"`
	BAsking bool   `json:"b_asking"`
	BStop   bool   `json:"b_stop"`
	BPrompt bool   `json:"b_prompt"`

	CState  string `json:"c_state"`
	CUnread string `json:"c_unread"`
	CAsking bool   `json:"c_asking"`
	CStop   bool   `json:"c_stop"`
	CPrompt bool   `json:"c_prompt"`
}

// Dump returns the dial's state.
func (d *Dial) Dump() Dump {
	dump := Dump{Status: d.status(), Digest: d.digest(), Rows: d.inbox()}
	dump.Sessions = make([]Session, len(d.sessions))
	for i, s := range d.sessions {
		dump.Sessions[i] = Session{
			ID: s.id, Working: s.working, Asking: s.asking(), Row: d.rowOf(s.id), Caps: s.caps, RequestID: s.request.id,
			Waiting: s.request.atTerminal, Outcome: s.outcome,
		}
	}
	return dump
}

func (d *Dial) status() Status {
	status := Status{
		Connected: d.connected, Screen: d.screen, Focus: d.focus, Awake: !d.asleep, Badge: len(d.rows), Effects: d.effects,
		Voice: [...]string{off: "off", recording: "recording", routing: "routing"}[d.voice.phase],
	}
	if d.voice.phase != off {
		status.VoiceTarget = cmp.Or(d.voice.target, "routed")
	}
	return status
}

func (d *Dial) slots() Slots {
	s := Slots{Status: d.status()}
	s.Focus, s.VoiceTarget = cmp.Or(s.Focus, "none"), cmp.Or(s.VoiceTarget, "none")
	s.AState, s.AUnread, s.AAsking, s.AStop, s.APrompt = d.slot("a")
	s.BState, s.BUnread, s.BAsking, s.BStop, s.BPrompt = d.slot("b")
	s.CState, s.CUnread, s.CAsking, s.CStop, s.CPrompt = d.slot("c")
	return s
}

func (d *Dial) slot(id string) (state, unread string, asking, stop, prompt bool) {
	s := d.find(id)
	if s == nil {
		return "none", "none", false, false, false
	}
	state = "idle"
	if s.working {
		state = "working"
	}
	return state, d.rowOf(id), s.asking(), s.can(canStop), s.can(canPrompt)
}

func (d *Dial) rowOf(id string) string {
	switch {
	case !slices.Contains(d.rows, id):
		return "none"
	case d.find(id).waiting():
		return "question"
	default:
		return "done"
	}
}

func (d *Dial) digest() (sum uint32) {
	var record []byte
	for _, s := range d.sessions {
		working := "0"
		if s.working {
			working = "1"
		}
		record = record[:0]
		for _, field := range []string{
			s.id, s.name, s.harness, string(rune('A' + s.caps)), working, s.activity, s.recap, s.request.id,
		} {
			record = append(append(record, field...), 0)
		}
		sum += crc32.ChecksumIEEE(record)
	}
	return sum
}

func (d *Dial) revs() (sum uint32) {
	for _, s := range d.sessions {
		sum += s.rev + crc32.ChecksumIEEE([]byte(s.outcome))
		if s.request.atTerminal {
			sum += crc32.ChecksumIEEE(append([]byte(s.request.text), 0))
		}
	}
	return sum + d.overview.rev
}
