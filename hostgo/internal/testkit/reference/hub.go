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
	case "overview":
		d.takeOverview(f)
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
		d.work(s, f.Text)
		if d.voice.heard && d.voice.reading == 0 && d.voice.target == s.id {
			d.endVoice()
		}
	case "turn.done":
		if s.outcome == "stopping" {
			s.outcome = "stopped"
		}
		d.rest(s, f.Outcome, s.outcome)
	case "turn.error":
		d.rest(s, "", "failed")
		d.toast(cmp.Or(f.Message, "The turn failed"))
	case "summary":
		d.summarise(s, f)
	case "question":
		if f.isHeader() {
			d.ask(s, request{id: f.RequestID, kind: f.Kind, crc: f.CRC}, f.Age)
		}
	case "waiting":
		d.wait(s, f)
	case "question.close":
		d.closeRequest(s, f.RequestID)
	case "notif.seen":
		d.dropDoneRow(s)
	case "voice.transcript":
		d.hear(s, f)
	}
}

// overview is what the rules need of the hub's last overview message.
type overview struct {
	rev     uint32
	noVoice bool
}

func (d *Dial) takeOverview(f *fields) {
	d.overview = overview{f.Rev, f.NoVoice}
	if f.Quota == "" {
		return
	}
	near := f.QuotaPercent >= limits.QuotaWarning
	if near && !d.warned {
		d.wake()
		d.beep()
		d.toast("Your plan's quota is nearly used up")
	}
	d.warned = near
}

func (d *Dial) restate(s *session, f *fields) {
	if f.Working {
		d.work(s, f.Text)
		if newTurn := d.now-d.confirmAt >= Time(f.Elapsed); newTurn && d.screen == Confirm && d.focus == s.id {
			d.showTile()
		}
	} else {
		d.rest(s, f.Outcome, "")
	}
	s.seen, s.recap = s.seen && f.Recap == s.recap, clip(f.Recap, limits.RecapBytes)
	if !f.Asking {
		d.closeRequest(s, "")
	}
}

func (d *Dial) summarise(s *session, f *fields) {
	d.rest(s, f.Outcome, "done")
	s.recap = clip(f.Text, limits.RecapBytes)
	watched := !d.asleep && d.screen == Tile && d.focus == s.id && !s.urgent()
	if (s.urgent() || !f.Quiet) && !watched && !s.waiting() {
		d.fileRow(s.id)
	}
	s.seen = s.seen || watched && d.rowOf(s.id) == "none"
	d.alert()
}

func (d *Dial) alert() {
	d.beep()
	if d.wake() {
		d.screen = Inbox
	}
}

func (d *Dial) wait(s *session, f *fields) {
	if !s.waiting() {
		d.fileRow(s.id)
		s.filedAt -= Time(f.Age)
		if !f.Quiet {
			d.alert()
		}
	}
	s.request = request{atTerminal: true, text: clip(f.Text, limits.PreviewBytes)}
	if d.showsRequestOf(s) {
		d.showTile()
	}
}

func (d *Dial) ask(s *session, r request, age uint32) {
	if s.request.id == r.id {
		return
	}
	s.request = r
	d.fileRow(s.id)
	s.filedAt -= Time(age)
	d.wake()
	d.beep()
	d.emit(Message{T: "agent.open", ID: s.id, Reason: "question"})
	speaking := d.screen == Voice && (d.voice.phase == recording || d.voice.heard)
	if d.showsRequestOf(s) || d.screen != Question && !speaking {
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
	if !s.waiting() || id != "" && id != s.request.id {
		return
	}
	s.request = request{}
	d.dropRow(s.id)
	if d.showsRequestOf(s) {
		d.showTile()
	}
}
