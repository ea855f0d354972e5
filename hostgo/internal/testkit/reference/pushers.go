package reference

import "agentdial/hostgo/internal/protocol/limits"

// pushers turns presses and releases into gestures. A pusher is known by the gesture of its click.
type pushers struct {
	leftDown, rightDown bool

	stage    stage
	first    gesture
	began    Time
	joinedAt Time
	pending  gesture // what a parting chord gives once both are up

	void    bool  // the gesture will not count
	guarded bool  // It began just after a card, so it will not count as Enter.
	sight   sight // when it began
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

// sight is what the person has before them.
type sight struct {
	screen         Screen
	focus, request string
	asleep         bool
}

func (d *Dial) sight() sight {
	s := sight{screen: d.screen, focus: d.focus, asleep: d.asleep}
	if d.screen == Question {
		s.request = d.find(d.focus).request.id
	}
	return s
}

func (d *Dial) push(pusher gesture, down bool) {
	if down && !d.pushers.anyDown() {
		woke := d.wake()
		d.pushers.void = woke || d.screen == Question && d.now.since(d.cardAt) < limits.Guard
		d.pushers.guarded = d.screen != Question && d.guarded
		if d.voice.preview > 0 {
			d.voice.preview = max(d.voice.preview, d.now.since(d.voice.began)+2*limits.ChordBack)
		}
		d.pushers.sight = d.sight()
	}
	d.finishPush(d.pushers.change(pusher, down, d.now))
}

// finishPush performs a pusher gesture, unless anything else has been on screen since it began. It is called after every
// change, mostly with nothing to perform.
func (d *Dial) finishPush(g gesture) {
	d.pushers.void = d.pushers.void || d.pushers.sight != d.sight()
	if g != nothing && !d.pushers.void && (g != enter || !d.pushers.guarded) {
		d.onGesture(g, "")
	}
}
