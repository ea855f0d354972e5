package reference

import "agentdial/hostgo/internal/limits"

// pushers turns presses and releases into gestures. A pusher is known by the gesture of its click.
type pushers struct {
	leftDown, rightDown bool

	stage    stage
	first    gesture
	began    Time
	joinedAt Time
	pending  gesture // what a parting chord gives once both are up

	void    bool   // the gesture began too early to count
	request string // the request on show when it began
}

type stage int

const (
	released stage = iota
	alone
	joined
	parting
)

func (p *pushers) anyDown() bool { return p.leftDown || p.rightDown }

// change takes a press or a release, and returns the gesture that it completes.
func (p *pushers) change(pusher gesture, down bool, now Time) gesture {
	level := &p.leftDown
	if pusher == right {
		level = &p.rightDown
	}
	if *level == down {
		return nothing
	}
	*level = down
	if down {
		p.press(pusher, now)
		return nothing
	}
	return p.release(pusher, now)
}

func (p *pushers) press(pusher gesture, now Time) {
	switch {
	case p.stage == released:
		p.stage, p.first, p.began = alone, pusher, now
	case p.stage == alone && now.since(p.began) <= limits.ChordJoin:
		p.stage, p.joinedAt = joined, now
		if now == p.began {
			p.first = left
		}
	}
}

func (p *pushers) release(pusher gesture, now Time) gesture {
	switch {
	case p.stage == alone && pusher == p.first:
		p.stage, p.pending = parting, nothing
		if !p.anyDown() && now.since(p.began) <= limits.Click {
			p.pending = p.first
		}
	case p.stage == joined:
		p.stage, p.pending = parting, p.first
		if now.since(p.joinedAt) >= limits.ChordEnter {
			p.pending = enter
		}
	}
	if p.anyDown() {
		return nothing
	}
	p.stage = released
	return p.pending
}

// hold returns Back, once, when a chord has been held for long enough.
func (p *pushers) hold(now Time) gesture {
	if p.stage != joined || now.since(p.joinedAt) < limits.ChordBack {
		return nothing
	}
	p.stage, p.pending = parting, nothing
	return back
}

func (d *Dial) push(pusher gesture, down bool) {
	begins := down && !d.pushers.anyDown()
	woke := d.wake()
	if begins {
		d.pushers.request = d.requestOnShow()
		d.pushers.void = woke || d.screen == Question && d.now.since(d.cardAt) < limits.Guard
	}
	d.obey(d.pushers.change(pusher, down, d.now))
}

// obey performs a pusher gesture unless it only woke the panel or was not meant for the card that is up.
func (d *Dial) obey(g gesture) {
	if g != nothing && !d.pushers.void && d.pushers.request == d.requestOnShow() {
		d.perform(g, "")
	}
}

func (d *Dial) requestOnShow() string {
	if d.screen != Question {
		return ""
	}
	return d.find(d.focus).request.id
}
