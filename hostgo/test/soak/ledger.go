package soak

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"agentdial/hostgo/internal/protocol/limits"
)

// Ledger is the account of one run. Requests are known by the job number in their text. Any goroutine may use it.
type Ledger struct {
	mu       sync.Mutex
	jobs     map[int]*entry
	sessions map[string]Tile // the living
	faults   []string
	totals   Totals
}

type entry struct {
	asked time.Time
	given []string // An answer that is lost brings the card back, and the person may then choose another.
	seen  bool
	ended bool
}

// Totals counts what a Ledger was told.
type Totals struct {
	Asked, Answered, Left int
	GivenAgain            int
	LongestWait           time.Duration
}

// NewLedger returns an empty account.
func NewLedger() *Ledger { return &Ledger{jobs: map[int]*entry{}, sessions: map[string]Tile{}} }

func (l *Ledger) fault(format string, args ...any) {
	l.faults = append(l.faults, fmt.Sprintf(format, args...))
}

func (l *Ledger) with(job int, change func(*entry)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.jobs[job]; e != nil {
		change(e)
	} else {
		l.fault("job %d was never asked", job)
	}
}

// Asked comes before a request is sent.
func (l *Ledger) Asked(job int, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.jobs[job] = &entry{asked: now}
	l.totals.Asked++
}

// Saw notes that the person read a job's card.
func (l *Ledger) Saw(job int) { l.with(job, func(e *entry) { e.seen = true }) }

// Gave comes before the person's finger moves.
func (l *Ledger) Gave(job int, answer string) {
	l.with(job, func(e *entry) {
		if e.given = append(e.given, answer); len(e.given) == 2 {
			l.totals.GivenAgain++
		}
	})
}

// Got notes how a request ended for its asker.
func (l *Ledger) Got(job int, answer string, now time.Time) {
	l.with(job, func(e *entry) {
		switch {
		case e.ended:
			l.fault("job %d got %q after it had ended", job, answer)
		case !e.seen || !slices.Contains(e.given, answer):
			l.fault("job %d got %q, but the person gave it %q", job, answer, e.given)
		}
		e.ended = true
		l.totals.Answered++
		l.totals.LongestWait = max(l.totals.LongestWait, now.Sub(e.asked))
	})
}

// Left notes that an asker withdrew its request or was killed.
func (l *Ledger) Left(job int) {
	l.with(job, func(e *entry) {
		e.ended = true
		l.totals.Left++
	})
}

// SetSession notes that a session lives, and its state. An empty Outcome stands for any.
func (l *Ledger) SetSession(tile Tile) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sessions[tile.ID] = tile
}

// ForgetOutcomes follows the death of a hub, since the next does not know how earlier turns ended.
func (l *Ledger) ForgetOutcomes() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, tile := range l.sessions {
		tile.Outcome = ""
		l.sessions[id] = tile
	}
}

// EndSession notes that a session has ended.
func (l *Ledger) EndSession(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.sessions, id)
}

// Faults returns what has gone wrong, which includes any living asker that has waited past the timeout.
func (l *Ledger) Faults(now time.Time, timeout time.Duration) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	faults := slices.Clone(l.faults)
	for job, e := range l.jobs {
		if !e.ended && now.Sub(e.asked) > timeout {
			faults = append(faults, fmt.Sprintf("job %d still waits; seen %t, given %q", job, e.seen, e.given))
		}
	}
	return faults
}

// Totals returns the counts so far.
func (l *Ledger) Totals() Totals {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.totals
}

// Tile is a session as a dial or a hub lists it.
type Tile struct {
	ID              string
	Working, Asking bool
	Waiting         bool // at its terminal
	Outcome         string
}

// Audit returns how the tiles of a dial and of its hub differ from the living sessions, at a time when nobody asks.
func (l *Ledger) Audit(dial, hub []Tile) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return append(l.audit("dial", dial, limits.Sessions), l.audit("hub", hub, len(l.sessions))...)
}

func (l *Ledger) audit(where string, tiles []Tile, room int) (faults []string) {
	unlisted := maps.Clone(l.sessions)
	for _, tile := range tiles {
		want, lives := unlisted[tile.ID]
		if want.Outcome = cmp.Or(want.Outcome, tile.Outcome); !lives {
			faults = append(faults, fmt.Sprintf("%s is a ghost on the %s", tile.ID, where))
		} else if tile != want {
			faults = append(faults, fmt.Sprintf("the %s has %+v, which is out of date", where, tile))
		}
		delete(unlisted, tile.ID)
	}
	unblocked := slices.ContainsFunc(tiles, func(tile Tile) bool { return !tile.Waiting })
	for id, tile := range unlisted {
		if tile.Waiting && unblocked {
			faults = append(faults, fmt.Sprintf("%s is blocked, but the %s shows another in its place", id, where))
		}
	}
	if len(tiles) < room && len(unlisted) > 0 {
		faults = append(faults, fmt.Sprintf("the %s has room, but lacks %q", where, slices.Sorted(maps.Keys(unlisted))))
	}
	return faults
}
