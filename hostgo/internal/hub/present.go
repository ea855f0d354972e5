package hub

import (
	"slices"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// presentGap is the least time between two sendings of the whole present to one dial. Greetings come in bursts, and
// a dial that has fallen behind needs time to drain.
const presentGap = 250 * time.Millisecond

// broadcast sends to every dial that has been welcomed.
func (h *Hub) broadcast(messages ...protocol.Message) {
	for _, d := range h.dials {
		if d.welcomed {
			h.send(d, messages...)
		}
	}
}

// send is the only way to a dial. One that cannot keep up misses the details and gets the whole present later.
func (h *Hub) send(d *Dial, messages ...protocol.Message) {
	for _, m := range messages {
		if d.behind {
			return
		}
		m = h.spareTake(d, m)
		switch m := m.(type) {
		case link.Header:
			d.offered[m.ID] = m.RequestID
		case link.AgentGone:
			delete(d.offered, m.ID)
		}
		if !d.link.Send(m) {
			d.behind, d.owesWelcome, d.owesPresent, d.quietUntil = true, true, true, h.env.Now().Add(presentGap)
			h.tickBy(d.quietUntil)
		}
	}
}

// settle sends a dial the welcome and the present that it is owed, now or as soon as the gap allows.
func (h *Hub) settle(d *Dial) {
	if !d.owesPresent {
		return
	}
	now := h.env.Now()
	if now.Before(d.quietUntil) {
		h.tickBy(d.quietUntil)
		return
	}
	welcome := d.owesWelcome
	d.behind, d.owesWelcome, d.owesPresent, d.quietUntil = false, false, false, now.Add(presentGap)
	if welcome {
		h.welcome(d)
	}
	h.sendPresent(d)
}

func (h *Hub) welcome(d *Dial) {
	if !d.welcomed {
		d.welcomed, d.nextPing = true, h.env.Now().Add(limits.Ping)
		h.tickBy(d.nextPing)
	}
	host := link.Host{Name: link.Name.Cut(h.env.Host)}
	h.send(d, link.Welcome{Proto: limits.Proto, App: link.Product, Host: host, Time: h.env.Now().Unix(), Owner: h.owner()})
}

func (h *Hub) sendPresent(d *Dial) {
	clear(d.offered)
	h.send(d, link.AgentsBegin{})
	var asking []*session
	for _, s := range h.roster.shown {
		h.send(d, s.agent, h.state(s))
		if len(s.requests) > 0 {
			asking = append(asking, s)
		}
	}
	h.send(d, link.AgentsEnd{Total: len(h.roster.shown)}, h.rows())
	slices.SortFunc(asking, byClaim)
	for _, s := range asking {
		h.send(d, s.header())
	}
}

func (h *Hub) rows() link.NotifReplace {
	done := slices.DeleteFunc(slices.Clone(h.roster.shown), func(s *session) bool { return s.doneRow.IsZero() })
	slices.SortStableFunc(done, func(a, b *session) int { return a.doneRow.Compare(b.doneRow) })
	rows := []link.Row{}
	for _, s := range done {
		rows = append(rows, link.Row{ID: s.agent.ID, Age: h.env.Now().Sub(s.doneRow).Milliseconds()})
	}
	return link.NotifReplace{Rows: rows}
}

func (h *Hub) digest() uint32 {
	var sum uint32
	for _, s := range h.roster.shown {
		open := ""
		if len(s.requests) > 0 {
			open = s.requests[0].id
		}
		sum += link.Digest(s.agent, h.state(s), open)
	}
	return sum
}
