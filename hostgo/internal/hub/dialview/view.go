// Package dialview shows the hub on dials. It picks the sessions that fit, cuts their text to a dial's sizes, lays out
// cards, and repairs what a link loses. Whatever else travels on a device link is here too: recordings, pairing, and
// the way to a dial's own agent and shell. Like the hub it does no I/O, and it runs on the hub's goroutine.
package dialview

import (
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
	Store      Store
}

// Store keeps what outlasts the hub.
type Store interface {
	Device() (home.Device, error)
	SaveDevice(home.Device) error
	KeepUnsent(home.Unsent) error
}

// View is what all the dials of one hub are shown.
type View struct {
	hub    *hub.Hub
	env    Env
	dials  []*Dial
	tiles  map[string]*tile // by session id
	names  hub.Names
	cards  map[*hub.Request]card
	roster roster
	newest uint64 // the highest Order that a session has had

	transcribers int // how many are running
}

// New adds a view with no dial to a hub.
func New(h *hub.Hub, env Env) *View {
	v := &View{hub: h, env: env, tiles: map[string]*tile{}, names: hub.Names{}, cards: map[*hub.Request]card{}}
	h.AddView(v)
	return v
}

// Show implements hub.View.
func (v *View) Show(change hub.Change) {
	if change.Kind == hub.AnswerWasLate {
		v.Toast(toastLate)
		return
	}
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
	case hub.WaitStarted, hub.WaitEnded:
		v.publish(s)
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
	if s.Working {
		s.recap = ""
	}
	var news protocol.Message
	switch kind {
	case hub.TurnRestarted:
		return []protocol.Message{v.state(s), protocol.TurnStarted{ID: s.ID, Text: s.activity}}
	case hub.TurnWorking:
		news = protocol.TurnStarted{ID: s.ID, Text: s.activity}
	case hub.TurnFailed:
		news = protocol.TurnError{ID: s.ID, Message: glance(link.ToastText, s.Failure)}
	case hub.TurnAnswered, hub.TurnAnsweredQuietly:
		s.recap = recap(s.Turn)
		news = protocol.Summary{ID: s.ID, Text: s.recap, Outcome: s.Outcome, Quiet: kind == hub.TurnAnsweredQuietly}
	default:
		news = protocol.TurnDone{ID: s.ID, Outcome: s.Outcome}
	}
	return []protocol.Message{news}
}

// Tick implements hub.View.
func (v *View) Tick() {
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
