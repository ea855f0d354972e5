package dialview

import (
	"cmp"
	"container/heap"
	"slices"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// roster divides the sessions into those that fit on a dial and those that wait for room.
type roster struct {
	shown  []*tile // in the dials' order
	hidden hiddenHeap
}

// place is a session's standing in the roster.
type place struct {
	shown    bool
	hidden   int   // its index in the heap plus one, or zero
	succeeds bool  // It has yet to take the place of the session that it follows.
	claim    claim // as of the last publish
}

// claim is how much a session deserves room: by rank, and within a rank by the lower order.
type claim struct {
	rank  rank
	order int64
}

type rank int

const (
	rankAsking rank = iota
	rankAtTerminal
	rankUnseenProblem // It failed, or ended on a question.
	rankWorking
	rankIdle
	rankHeadlessWorking
	rankHeadlessIdle
	rankFinishedScript
)

func (s *tile) currentClaim() claim {
	recent := -int64(s.Active)
	switch need := s.Need(); {
	case need == hub.NeedsDecision:
		return claim{rankAsking, int64(s.Requests[0].Serial)}
	case need == hub.NeedsTerminal:
		return claim{rankAtTerminal, int64(s.Waits[0].Serial)}
	case need == hub.NeedsRepair, need == hub.NeedsReply && !s.Headless && !s.Finished():
		return claim{rankUnseenProblem, recent}
	case s.Finished():
		return claim{rankFinishedScript, recent}
	case s.Working && s.Headless:
		return claim{rankHeadlessWorking, recent}
	case s.Working:
		return claim{rankWorking, recent}
	case s.Headless:
		return claim{rankHeadlessIdle, recent}
	}
	return claim{rankIdle, recent}
}

// weakest returns the shown session that gives way first. One that is being spoken to does so last.
func (v *View) weakest() *tile {
	spokenTo := func(s *tile) int {
		if slices.ContainsFunc(v.dials, func(d *Dial) bool { return d.recording != nil && d.recording.target == s.ID }) {
			return 1
		}
		return 0
	}
	return slices.MaxFunc(v.roster.shown, func(a, b *tile) int { return cmp.Or(spokenTo(b)-spokenTo(a), byClaim(a, b)) })
}

func byClaim(a, b *tile) int {
	return cmp.Or(cmp.Compare(a.claim.rank, b.claim.rank), cmp.Compare(a.claim.order, b.claim.order))
}

// displaces reports whether s takes the room of a shown session. Busy sessions do not take each other's: tiles would
// come and go with every event, and a card could vanish while it is being read.
func (s *tile) displaces(shown *tile) bool {
	if s.claim.rank != shown.claim.rank {
		return s.claim.rank < shown.claim.rank
	}
	return s.State() == "idle" && byClaim(s, shown) < 0
}

// publish finds a session's place after a change, and sends the dials its news if it was or now is on them.
func (v *View) publish(s *tile, news ...protocol.Message) {
	s.claim = s.currentClaim()
	switch {
	case s.shown:
		v.broadcast(news...)
		v.rebalance()
		return
	case s.hidden == 0:
		heap.Push(&v.roster.hidden, s)
	default:
		heap.Fix(&v.roster.hidden, s.hidden-1)
	}
	v.recount(s)
	if v.rebalance(); s.shown {
		v.broadcast(news...)
	}
}

// reserve leaves a dial the places that it asks for, so that no session of this hub's is dropped for want of room.
func (v *View) reserve(d *Dial, places int) {
	if places = min(max(places, 0), limits.Sessions-1); places != d.reserved {
		d.reserved = places
		v.rebalance()
		v.publishOverview()
	}
}

func (v *View) rebalance() {
	r, room := &v.roster, limits.Sessions
	for _, d := range v.dials {
		room = min(room, limits.Sessions-d.reserved)
	}
	for len(r.hidden) > 0 || len(r.shown) > room {
		if len(r.shown) >= room {
			weakest := v.weakest()
			if len(r.shown) == room && !r.hidden[0].displaces(weakest) {
				return
			}
			v.hide(weakest)
			heap.Push(&r.hidden, weakest)
			v.recount(weakest)
			continue
		}
		v.show(heap.Pop(&r.hidden).(*tile))
	}
}

func (v *View) show(s *tile) {
	place := len(v.roster.shown)
	if s.succeeds {
		place, s.succeeds = slices.IndexFunc(append(v.roster.shown, s), func(other *tile) bool { return other.Order >= s.Order }), false
	}
	s.shown, v.roster.shown = true, slices.Insert(v.roster.shown, place, s)
	v.recount(s)
	agent := s.agent
	if place+1 < len(v.roster.shown) {
		agent.Before = v.roster.shown[place+1].ID
	}
	v.broadcast(agent, v.state(s))
	if !s.Unseen.IsZero() {
		v.broadcast(v.rows())
	}
	if blocker := v.blocker(s, false); blocker != nil {
		v.broadcast(blocker)
	}
}

func (v *View) hide(s *tile) {
	s.shown, v.roster.shown = false, without(v.roster.shown, s)
	v.broadcast(link.AgentGone{ID: s.ID})
	for _, d := range v.dials {
		v.tileGone(d, s.ID)
	}
}

// unlist takes a session that has ended off the roster.
func (v *View) unlist(s *tile) {
	if s.shown {
		v.hide(s)
		v.rebalance()
	} else {
		heap.Remove(&v.roster.hidden, s.hidden-1)
	}
}

// hiddenHeap has the strongest claim first.
type hiddenHeap []*tile

func (q hiddenHeap) Len() int           { return len(q) }
func (q hiddenHeap) Less(i, j int) bool { return byClaim(q[i], q[j]) < 0 }

func (q hiddenHeap) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].hidden, q[j].hidden = i+1, j+1
}

func (q *hiddenHeap) Push(s any) {
	*q = append(*q, s.(*tile))
	s.(*tile).hidden = len(*q)
}

func (q *hiddenHeap) Pop() any {
	last := len(*q) - 1
	s := (*q)[last]
	*q, s.hidden = slices.Delete(*q, last, last+1), 0
	return s
}
