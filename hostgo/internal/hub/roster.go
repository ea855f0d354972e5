package hub

import (
	"cmp"
	"container/heap"
	"slices"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// roster divides the sessions into those that fit on a dial and those that wait for room.
type roster struct {
	shown  []*session // in the dials' order
	hidden hiddenHeap
}

// place is a session's standing in the roster.
type place struct {
	shown  bool
	hidden int    // its index in the heap plus one, or zero
	active uint64 // the serial of its latest event
	claim  claim  // as of the last publish
}

// claim is how much a session deserves room: by rank, and within a rank by the lower order.
type claim struct {
	rank  rank
	order int64
}

type rank int

const (
	rankAsking rank = iota
	rankWorking
	rankIdle
	rankHeadlessWorking
	rankHeadlessIdle
)

func (s *session) currentClaim() claim {
	recent := -int64(s.active)
	switch {
	case len(s.requests) > 0:
		return claim{rankAsking, int64(s.requests[0].serial)}
	case s.working && s.headless:
		return claim{rankHeadlessWorking, recent}
	case s.working:
		return claim{rankWorking, recent}
	case s.headless:
		return claim{rankHeadlessIdle, recent}
	}
	return claim{rankIdle, recent}
}

func byClaim(a, b *session) int {
	return cmp.Or(cmp.Compare(a.claim.rank, b.claim.rank), cmp.Compare(a.claim.order, b.claim.order))
}

// displaces reports whether s takes the room of a shown session. Busy sessions do not take each other's: tiles would
// come and go with every event, and a card could vanish while it is being read.
func (s *session) displaces(shown *session) bool {
	if s.claim.rank != shown.claim.rank {
		return s.claim.rank < shown.claim.rank
	}
	return !s.working && len(s.requests) == 0 && byClaim(s, shown) < 0
}

// publish finds a session's place after a change, and sends the dials its news if it was or now is on them.
func (h *Hub) publish(s *session, news ...protocol.Message) {
	if s.kept != nil {
		h.save(s)
	}
	s.claim = s.currentClaim()
	switch {
	case s.shown:
		h.broadcast(news...)
		h.rebalance()
		return
	case s.hidden == 0:
		heap.Push(&h.roster.hidden, s)
	default:
		heap.Fix(&h.roster.hidden, s.hidden-1)
	}
	if h.rebalance(); s.shown {
		h.broadcast(news...)
	}
}

// reserve leaves a dial the places that it asks for, so that no session of this hub's is dropped for want of room.
func (h *Hub) reserve(d *Dial, places int) {
	if places = min(max(places, 0), limits.Sessions-1); places != d.reserved {
		d.reserved = places
		h.rebalance()
	}
}

func (h *Hub) rebalance() {
	r, room := &h.roster, limits.Sessions
	for _, d := range h.dials {
		room = min(room, limits.Sessions-d.reserved)
	}
	for len(r.hidden) > 0 || len(r.shown) > room {
		if len(r.shown) >= room {
			weakest := slices.MaxFunc(r.shown, byClaim)
			if len(r.shown) == room && !r.hidden[0].displaces(weakest) {
				return
			}
			h.hide(weakest)
			heap.Push(&r.hidden, weakest)
			continue
		}
		h.show(heap.Pop(&r.hidden).(*session))
	}
}

func (h *Hub) show(s *session) {
	s.shown, h.roster.shown = true, append(h.roster.shown, s)
	h.broadcast(s.agent, h.state(s))
	if !s.doneRow.IsZero() {
		h.broadcast(h.rows())
	}
	if len(s.requests) > 0 {
		h.broadcast(s.header())
	}
}

func (h *Hub) hide(s *session) {
	s.shown, h.roster.shown = false, without(h.roster.shown, s)
	h.broadcast(link.AgentGone{ID: s.agent.ID})
	for _, d := range h.dials {
		h.tileGone(d, s.agent.ID)
	}
}

// unlist takes a session that has ended off the roster.
func (h *Hub) unlist(s *session) {
	if s.shown {
		h.hide(s)
		h.rebalance()
	} else {
		heap.Remove(&h.roster.hidden, s.hidden-1)
	}
}

func without[T comparable](list []T, entry T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == entry })
}

// hiddenHeap has the strongest claim first.
type hiddenHeap []*session

func (q hiddenHeap) Len() int           { return len(q) }
func (q hiddenHeap) Less(i, j int) bool { return byClaim(q[i], q[j]) < 0 }

func (q hiddenHeap) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].hidden, q[j].hidden = i+1, j+1
}

func (q *hiddenHeap) Push(s any) {
	*q = append(*q, s.(*session))
	s.(*session).hidden = len(*q)
}

func (q *hiddenHeap) Pop() any {
	last := len(*q) - 1
	s := (*q)[last]
	*q, s.hidden = slices.Delete(*q, last, last+1), 0
	return s
}
