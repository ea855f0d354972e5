package dialview

import (
	"slices"
	"time"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// snapshotGap is the least time between two sendings of the whole snapshot to one dial. Greetings come in bursts, and
// a dial that has fallen behind needs time to drain.
const snapshotGap = 250 * time.Millisecond

// broadcast sends to every dial that has been welcomed.
func (v *View) broadcast(messages ...protocol.Message) {
	for _, d := range v.dials {
		if d.welcomed {
			v.send(d, messages...)
		}
	}
}

// send is the only way to a dial. One that cannot keep up misses the details and gets the whole snapshot later.
func (v *View) send(d *Dial, messages ...protocol.Message) {
	for _, m := range messages {
		if d.behind {
			return
		}
		switch news := m.(type) {
		case link.Header:
			d.offered[news.ID], m = news.RequestID, v.withCard(news, d)
			v.confirmSoon(d)
		case link.Waiting:
			delete(d.offered, news.ID)
			v.confirmSoon(d)
		case link.Overview:
			if news.HiddenWaiting > 0 {
				v.confirmSoon(d)
			}
		case link.AgentGone:
			delete(d.offered, news.ID)
		}
		if !d.link.Send(m) {
			d.behind, d.owesWelcome, d.owesSnapshot, d.quietUntil = true, true, true, v.hub.Now().Add(snapshotGap)
			v.hub.TickBy(d.quietUntil)
		}
	}
}

// settle sends a dial the welcome and the snapshot that it is owed, now or as soon as the gap allows.
func (v *View) settle(d *Dial) {
	if !d.owesSnapshot {
		return
	}
	now := v.hub.Now()
	if now.Before(d.quietUntil) {
		v.hub.TickBy(d.quietUntil)
		return
	}
	welcome := d.owesWelcome
	d.behind, d.owesWelcome, d.owesSnapshot, d.quietUntil = false, false, false, now.Add(snapshotGap)
	if welcome {
		v.welcome(d)
	}
	v.sendSnapshot(d)
}

func (v *View) welcome(d *Dial) {
	if !d.welcomed {
		d.welcomed, d.nextPing = true, v.hub.Now().Add(limits.Ping)
		v.hub.TickBy(d.nextPing)
	}
	host := link.Host{Name: link.Name.Cut(v.env.Host)}
	v.send(d, link.Welcome{Proto: limits.Proto, App: link.Product, Host: host, Time: v.hub.Now().Unix(), Zone: link.ZoneRule(v.hub.Now()), Owner: v.owner()})
}

func (v *View) sendSnapshot(d *Dial) {
	clear(d.offered)
	v.send(d, link.AgentsBegin{})
	var asking []*tile
	for _, s := range v.roster.shown {
		v.send(d, s.agent, v.state(s))
		if s.Need() <= hub.NeedsTerminal {
			asking = append(asking, s)
		}
	}
	v.send(d, link.AgentsEnd{Total: len(v.roster.shown)}, v.rows())
	slices.SortFunc(asking, byClaim)
	for _, s := range asking {
		v.send(d, v.blocker(s, false))
	}
	v.send(d, v.currentOverview())
}

func (v *View) rows() link.NotifReplace {
	done := slices.DeleteFunc(slices.Clone(v.roster.shown), func(s *tile) bool { return s.Unseen.IsZero() })
	slices.SortStableFunc(done, func(a, b *tile) int { return a.Unseen.Compare(b.Unseen) })
	rows := []link.Row{}
	for _, s := range done {
		rows = append(rows, link.Row{ID: s.ID, Age: v.hub.Now().Sub(s.Unseen).Milliseconds()})
	}
	return link.NotifReplace{Rows: rows}
}

func (v *View) digest() uint32 {
	var sum uint32
	for _, s := range v.roster.shown {
		open := ""
		if len(s.Requests) > 0 {
			open = s.Requests[0].ID
		}
		sum += link.Digest(s.agent, v.state(s), open)
	}
	return sum
}
