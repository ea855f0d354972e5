package dialview

import (
	"time"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// A dial must show within two seconds that someone waits, even if a frame is lost. These leave time for one lost ping.
const (
	urgentPing  = 400 * time.Millisecond
	urgentRetry = time.Second
)

// confirmSoon brings the next ping forward. A slow link's pong must not be taken for the answer to a later ping.
func (v *View) confirmSoon(d *Dial) {
	now := v.hub.Now()
	soon := now.Add(urgentPing)
	if retry := d.pingedAt.Add(urgentRetry); d.pongedAt.Before(d.pingedAt) && retry.After(soon) {
		soon = retry
	}
	if d.urgentAt = now; soon.Before(d.nextPing) {
		d.nextPing = soon
		v.hub.TickBy(soon)
	}
}

// heal makes up for whatever frames a pong shows to have been lost, in either direction. The pong was written after
// its ping, so only what the hub knew before that ping is judged by it.
func (v *View) heal(d *Dial, m link.Pong) {
	d.pongedAt = v.hub.Now()
	for _, stop := range m.Stops {
		stoppedAt := d.pingedAt.Add(-time.Duration(stop.Age) * time.Millisecond)
		if s := v.tiles[stop.ID]; s != nil && (!s.Working || !s.Since.After(stoppedAt)) {
			v.stop(d, s)
		}
	}
	// The welcome or its hello was lost. The first pong is no sign of that, since a ping goes ahead of the welcome.
	if d.greeting.Product == "" && d.pingedAt.Sub(d.attachedAt) >= limits.Ping {
		d.owesWelcome, d.owesSnapshot = true, true
	}
	lostDetails := m.Revs != nil && *m.Revs != d.pingedRevs && *m.Revs != v.revs()
	if lostDetails || m.Digest != d.pinged && m.Digest != v.digest() {
		d.owesSnapshot = true // What the person saw may not be the latest recap, so that waits for the next pong.
		return
	}
	if d.urgentAt.Before(d.pingedAt) {
		d.urgentAt, d.nextPing = time.Time{}, d.pingedAt.Add(limits.Ping)
	}
	for _, id := range m.Seen {
		if s := v.tiles[id]; s != nil && !s.Unseen.After(d.pingedAt) {
			v.hub.Seen(s.Session)
		}
	}
	if len(m.Seen) > 0 || m.Done != v.rowDigest() {
		v.send(d, v.rows())
	}
}

func (v *View) rowDigest() (sum uint32) {
	for _, s := range v.roster.shown {
		if !s.Unseen.IsZero() {
			sum += link.RowDigest(s.ID)
		}
	}
	return sum
}

func (v *View) revs() (sum uint32) {
	for _, s := range v.roster.shown {
		var waiting *link.Waiting
		if s.Need() == hub.NeedsTerminal {
			waiting = &link.Waiting{Text: s.waiting()}
		}
		sum += link.Revs(s.agent, v.state(s), waiting)
	}
	return sum + v.overview.rev
}
