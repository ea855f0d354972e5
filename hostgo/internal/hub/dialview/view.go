// Package dialview shows the hub on dials. It picks the sessions that fit, cuts their text to a dial's sizes, lays out
// cards, and repairs what a link loses. Whatever else travels on a device link is here too: recordings, pairing, and
// the way to a dial's own agent and shell. Like the hub it does no I/O, and it runs on the hub's goroutine.
package dialview

import (
	"cmp"
	"slices"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/home"
)

// Env is what the view needs from outside.
type Env struct {
	Host string
	// Random returns that many unguessable bytes in hexadecimal.
	Random func(bytes int) string
	// Transcribe must not block, and must lead to one call of Transcribed.
	Transcribe func(Sound)
	// ShowTerminal must not block. It calls done later, on the hub's goroutine, with a line for the person.
	ShowTerminal func(s *hub.Session, done func(line string))
	Store        Store
}

// Store keeps what outlasts the hub.
type Store interface {
	Device() (home.Device, error)
	SaveDevice(home.Device) error
	KeepUnsent(home.Unsent) error
}

// View is what all the dials of one hub are shown.
type View struct {
	hub      *hub.Hub
	env      Env
	dials    []*Dial
	tiles    map[string]*tile // by session id
	names    hub.Names
	cards    map[*hub.Request]card
	reading  laidOutAnswer
	roster   roster
	overview overview
	newest   uint64 // the highest Order that a session has had

	transcribers int // how many are running
}

// New adds a view with no dial to a hub.
func New(h *hub.Hub, env Env) *View {
	v := &View{hub: h, env: env, tiles: map[string]*tile{}, names: hub.Names{}, cards: map[*hub.Request]card{}}
	v.overview.quotas = map[string][]protocol.Quota{}
	h.AddView(v)
	return v
}

// Show implements hub.View.
func (v *View) Show(change hub.Change) {
	if change.Kind == hub.AnswerWasLate {
		v.Toast(toastLate)
		return
	}
	defer v.publishOverview()
	s := v.tiles[change.Session.ID]
	switch change.Kind {
	case hub.SessionDescribed:
		v.describe(change.Session)
	case hub.SessionEnded:
		v.remove(s)
	case hub.RequestOpened:
		v.cards[change.Request] = newCard(change.Request)
		v.publish(s, v.header(s))
	case hub.RequestClosed:
		v.closeCard(s, change.Request)
	case hub.WaitStarted:
		v.publish(s, v.blocker(s, false))
	case hub.WaitEnded:
		v.publish(s, cmp.Or[protocol.Message](v.blocker(s, true), protocol.QuestionClose{ID: s.ID}))
	case hub.TurnSeen:
		v.publish(s, link.NotifSeen{ID: s.ID})
	default:
		v.reactToRecordings(s)
		v.publish(s, v.turnNews(s, change.Kind)...)
	}
}

// turnNews brings a tile's lines up to date, and returns the messages that do the same on a dial.
func (v *View) turnNews(s *tile, kind hub.ChangeKind) []protocol.Message {
	s.activity = glance(link.Activity, s.Activity)
	hadRecap := s.recap != ""
	if s.Working {
		s.recap = ""
	}
	var news protocol.Message
	switch started := (protocol.TurnStarted{ID: s.ID, Text: s.activity}); {
	case s.Stopping():
		news = protocol.TurnDone{ID: s.ID, Outcome: link.OutcomeStopping}
	case kind == hub.TurnRestarted, kind == hub.TurnWorking && hadRecap: // Firmware 0.1 would keep the recap.
		return []protocol.Message{v.state(s), started}
	case kind == hub.TurnWorking:
		news = started
	case kind == hub.TurnFailed:
		s.recap = cmp.Or(glance(link.Recap, s.Failure), "Failed")
		news = protocol.Summary{ID: s.ID, Text: s.recap, Outcome: s.Outcome}
	case kind == hub.TurnEnded:
		news = protocol.TurnDone{ID: s.ID, Outcome: s.Outcome}
	default:
		s.recap = recap(s.Turn)
		news = protocol.Summary{ID: s.ID, Text: s.recap, Outcome: s.Outcome, Quiet: kind == hub.TurnAnsweredQuietly}
	}
	return []protocol.Message{news}
}

// Tick implements hub.View.
func (v *View) Tick() {
	v.publishOverview() // A quota may have been reset.
	for _, d := range v.dials {
		if v.hub.Due(d.deadline) {
			d.link.Close()
			continue
		}
		v.settle(d)
		v.tickRecording(d)
		if v.hub.Due(d.nextPing) {
			v.ping(d)
			v.hub.TickBy(d.nextPing)
		}
	}
}

// Screens implements hub.View.
func (v *View) Screens() (attached, expected int) {
	for _, d := range v.dials {
		if d.heard {
			attached++
		}
	}
	return attached, len(v.dials) - attached
}

func without[T comparable](list []T, entry T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == entry })
}
