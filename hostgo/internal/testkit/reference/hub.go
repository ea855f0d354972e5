package reference

import (
	"cmp"
	"strings"

	"agentdial/hostgo/internal/protocol/limits"
)

func (d *Dial) handle(payload []byte) {
	f, ok := parse(payload)
	if !ok {
		return
	}
	if strings.HasPrefix(f.T, "diag.") {
		d.diagnose(f)
		return
	}
	d.effects, d.heardAt = noEffects, d.now
	d.fromHub(f)
}

func (d *Dial) fromHub(f *fields) {
	switch {
	case f.T == "welcome":
		d.connected = d.connected || f.Proto == limits.Proto && f.App == "agent-dial"
	case f.T == "sync":
		d.send(Message{T: "synced", N: f.N})
	case d.connected:
		d.fromLinkedHub(f)
	}
}

func (d *Dial) fromLinkedHub(f *fields) {
	switch f.T {
	case "ping":
		d.send(Message{T: "pong", Digest: d.digest(), Revs: d.revs()})
	case "agents.begin":
		d.beginRoster()
	case "agents.end":
		d.endRoster(f.Total)
	case "agent":
		if validID(f.ID) {
			d.announce(f)
		}
	case "notif.replace":
		d.replaceDoneRows(f.Rows)
	case "toast":
		d.toast(f.Text)
	case "voice.error":
		if d.voice.phase == routing {
			d.endVoice()
			d.toast(f.Message)
		}
	default:
		if s := d.find(f.ID); s != nil {
			d.aboutSession(s, f)
		}
	}
}

func (d *Dial) aboutSession(s *session, f *fields) {
	switch f.T {
	case "agent.gone":
		d.remove(s.id)
	case "agent.state":
		d.restate(s, f)
	case "focus":
		if d.browsing() {
			d.focus = s.id
		}
	case "turn.started":
		s.work(f.Text)
		if d.voice.phase == routing && d.voice.target == s.id {
			d.endVoice()
		}
	case "turn.done":
		s.rest()
	case "turn.error":
		s.rest()
		d.toast(cmp.Or(f.Message, "The turn failed"))
	case "summary":
		d.summarise(s, f.Text, f.Quiet)
	case "question":
		if f.isHeader() {
			d.ask(s, request{id: f.RequestID, kind: f.Kind, crc: f.CRC})
		}
	case "question.close":
		d.closeRequest(s, f.RequestID)
	case "notif.seen":
		d.dropDoneRow(s)
	case "voice.transcript":
		if d.voice.phase == routing {
			d.voice.target, d.focus = s.id, s.id
		}
	}
}

func (d *Dial) restate(s *session, f *fields) {
	s.rest()
	if f.Working {
		s.work(f.Text)
	}
	s.seen, s.recap = s.seen && f.Recap == s.recap, clip(f.Recap, limits.RecapBytes)
	if !f.Asking {
		d.closeRequest(s, "")
	}
}

func (d *Dial) summarise(s *session, recap string, quiet bool) {
	s.rest()
	s.recap = clip(recap, limits.RecapBytes)
	d.beep()
	watched := !d.asleep && d.screen == Tile && d.focus == s.id
	if !quiet && !watched && !s.asking() {
		d.fileRow(s.id)
	}
	s.seen = s.seen || watched && d.rowOf(s.id) == "none"
	if d.wake() {
		d.screen = Inbox
	}
}

func (d *Dial) ask(s *session, r request) {
	if s.request.id == r.id {
		return
	}
	s.request = r
	d.fileRow(s.id)
	d.wake()
	d.beep()
	d.emit(Message{T: "agent.open", ID: s.id, Reason: "question"})
	if d.showsRequestOf(s) || d.screen != Question && d.screen != Voice {
		d.openRequest(s)
	}
}

func (d *Dial) showsRequestOf(s *session) bool {
	return d.screen == Question && d.focus == s.id
}

func (d *Dial) openRequest(s *session) {
	d.focus, d.screen, d.cardAt = s.id, Question, d.now
}

// closeRequest ends a session's request if it has this id. No id stands for any.
func (d *Dial) closeRequest(s *session, id string) {
	if !s.asking() || id != "" && id != s.request.id {
		return
	}
	s.request = request{}
	d.dropRow(s.id)
	if d.showsRequestOf(s) {
		d.showTile()
	}
}
