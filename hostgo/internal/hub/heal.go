package hub

import (
	"time"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// heal makes up for whatever frames a pong shows to have been lost, in either direction. The pong was written after
// its ping, so only what the hub knew before that ping is judged by it.
func (h *Hub) heal(d *Dial, m link.Pong) {
	for _, stop := range m.Stops {
		stoppedAt := d.pingedAt.Add(-time.Duration(stop.Age) * time.Millisecond)
		if s := h.sessions[stop.ID]; s != nil && (!s.working || !s.since.After(stoppedAt)) {
			h.stop(d, s)
		}
	}
	// The welcome or its hello was lost. The first pong is no sign of that, since a ping goes ahead of the welcome.
	if d.greeting.Product == "" && d.pingedAt.Sub(d.attachedAt) >= limits.Ping {
		d.owesWelcome, d.owesPresent = true, true
	}
	if m.Digest != d.pinged && m.Digest != h.digest() {
		d.owesPresent = true // What the person saw may not be the latest recap, so that waits for the next pong.
		return
	}
	for _, id := range m.Seen {
		if s := h.sessions[id]; s != nil && !s.doneRow.After(d.pingedAt) {
			h.seen(s)
		}
	}
	if len(m.Seen) > 0 || m.Done != h.rowDigest() {
		h.send(d, h.rows())
	}
}

func (h *Hub) rowDigest() (sum uint32) {
	for _, s := range h.roster.shown {
		if !s.doneRow.IsZero() {
			sum += link.RowDigest(s.agent.ID)
		}
	}
	return sum
}
