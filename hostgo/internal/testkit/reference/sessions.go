package reference

import (
	"cmp"
	"slices"

	"agentdial/hostgo/internal/protocol/limits"
)

// The capabilities, as the digest sums them.
const (
	canAnswer = 1 << iota
	canApprove
	canStop
	canPrompt
)

var capabilities = map[string]int{"answer": canAnswer, "approve": canApprove, "stop": canStop, "prompt": canPrompt}

type session struct {
	id, name, harness string
	caps              int
	rev               uint32
	working           bool
	activity, recap   string
	outcome           string
	request           request
	filedAt           Time // its row
	listed            bool // named since the last agents.begin
	seen              bool // The person saw the recap, and the hub may not know.
}

// request is the header of a session's open request, or what it waits for at its terminal. The zero value is none.
type request struct {
	atTerminal bool
	text       string // only at the terminal
	id, kind   string
	crc        uint32
}

func (s *session) asking() bool { return s.request.id != "" }

func (s *session) waiting() bool { return s.asking() || s.request.atTerminal }

// urgent reports whether its turn ended in a way that needs the person.
func (s *session) urgent() bool { return s.outcome == "failed" || s.outcome == "question" }

func (s *session) can(capability int) bool { return s.caps&capability != 0 }

func (d *Dial) work(s *session, activity string) {
	if !s.working {
		s.outcome, s.recap = "", ""
		d.dropDoneRow(s)
	}
	s.working, s.activity = true, clip(activity, limits.ActivityBytes)
}

// rest ends a turn with the outcome that a message gives, if that is a known one.
func (d *Dial) rest(s *session, given, otherwise string) {
	s.working, s.activity, s.outcome = false, "", otherwise
	if slices.Contains([]string{"done", "question", "failed", "stopped", "stopping"}, given) {
		s.outcome = given
	}
	if d.screen == Confirm && d.focus == s.id {
		d.showTile()
	}
}

// roster tracks what has arrived since agents.begin.
type roster struct {
	open, overflowed bool
	count            int64
}

func (d *Dial) index(id string) int {
	for i := range d.sessions {
		if d.sessions[i].id == id {
			return i
		}
	}
	return -1
}

// find returns a session, or nil. The pointer is good until a session arrives or leaves.
func (d *Dial) find(id string) *session {
	if i := d.index(id); i >= 0 {
		return &d.sessions[i]
	}
	return nil
}

// neighbour returns the id of the session one step from the focused one.
func (d *Dial) neighbour(step int) string {
	n := len(d.sessions)
	return d.sessions[(d.index(d.focus)+step+n)%n].id
}

func (d *Dial) announce(f *fields) {
	d.roster.count++
	if d.find(f.ID) == nil {
		if len(d.sessions) == limits.Sessions {
			d.roster.overflowed = true
			return
		}
		place := d.index(f.Before)
		if place < 0 {
			place = len(d.sessions)
		} else if d.screen == Inbox {
			d.pushers.void = true
		}
		d.sessions = slices.Insert(d.sessions, place, session{id: f.ID})
	}
	s := d.find(f.ID)
	s.name, s.harness = clip(f.Name, limits.NameBytes), clip(f.Harness, limits.HarnessBytes)
	s.caps, s.rev, s.listed = 0, f.Rev, true
	for _, name := range f.Caps {
		s.caps |= capabilities[name]
	}
	if d.focus == "" {
		d.focus = f.ID
	}
}

func (d *Dial) remove(id string) {
	hadFocus := d.focus == id
	if hadFocus {
		d.focus = d.neighbour(+1)
	}
	d.sessions = slices.DeleteFunc(d.sessions, func(s session) bool { return s.id == id })
	d.dropRow(id)
	if len(d.sessions) == 0 {
		d.focus = ""
	}
	if d.voice.target == id {
		d.endVoice()
	}
	switch {
	case d.screen == Inbox:
		d.pushers.void = true
	case hadFocus && (d.screen == Question || d.screen == Confirm):
		d.showTile()
	}
}

func (d *Dial) beginRoster() {
	d.roster = roster{open: true}
	for i := range d.sessions {
		d.sessions[i].listed = false
	}
}

func (d *Dial) endRoster(total int64) {
	whole := d.roster.open && d.roster.count == total
	if whole {
		for _, s := range slices.Clone(d.sessions) {
			if !s.listed {
				d.remove(s.id)
			}
		}
	}
	if !whole || d.roster.overflowed && len(d.sessions) < limits.Sessions {
		d.send(Message{T: "agents.list"})
	}
	d.roster = roster{}
}

func (d *Dial) fileRow(id string) {
	d.dropRow(id)
	d.find(id).seen, d.find(id).filedAt = false, d.now
	d.rows = slices.Insert(d.rows, 0, id)
}

// inbox returns the rows in the order in which they are shown.
func (d *Dial) inbox() []string {
	if len(d.rows) < 2 {
		return slices.Clone(d.rows)
	}
	var blocked, failed, questions, finished, working []string
	for _, id := range d.rows {
		switch s := d.find(id); {
		case s.waiting():
			blocked = slices.Insert(blocked, 0, id)
		case s.outcome == "failed":
			failed = append(failed, id)
		case s.outcome == "question":
			questions = append(questions, id)
		case s.working:
			working = append(working, id)
		default:
			finished = append(finished, id)
		}
	}
	slices.SortStableFunc(blocked, func(a, b string) int {
		return cmp.Compare(d.now.since(d.find(b).filedAt), d.now.since(d.find(a).filedAt))
	})
	return slices.Concat(blocked, failed, questions, finished, working)
}

func (d *Dial) dropRow(id string) {
	d.rows = slices.DeleteFunc(d.rows, func(row string) bool { return row == id })
}

func (d *Dial) dropDoneRow(s *session) {
	if !s.waiting() {
		d.dropRow(s.id)
	}
	s.seen = false
}

// readDoneRow is for the person's own visit, which the hub may never hear of.
func (d *Dial) readDoneRow(s *session) {
	if d.rowOf(s.id) == "done" {
		d.dropRow(s.id)
		s.seen = true
	}
}

// replaceDoneRows leaves a row that is already there in its place, so that telling the dial what it knows changes
// nothing.
func (d *Dial) replaceDoneRows(oldestFirst []row) {
	for i := range d.sessions {
		s := &d.sessions[i]
		if !slices.ContainsFunc(oldestFirst, func(r row) bool { return r.ID == s.id }) {
			d.dropDoneRow(s)
		}
	}
	for _, r := range oldestFirst {
		if s := d.find(r.ID); s != nil && !s.seen && !slices.Contains(d.rows, r.ID) {
			d.fileRow(r.ID)
		}
	}
}
