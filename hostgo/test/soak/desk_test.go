//go:build unix && cgo

package soak

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/record"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/testkit/dialtest"
)

const (
	eventsPerJob = 100
	// timeout is for a loaded machine. How long healing takes is measured, and is tested with a clock in package hub.
	timeout = 2 * dialtest.Patience
)

// desk is one hub, one dial and their agents. The test's goroutine is the person, and causes the faults.
type desk struct {
	t      *testing.T
	ctx    context.Context
	rig    *dialtest.Rig
	dial   *dialtest.Dial
	ledger *Ledger
	agents []*agent
	noise  noise

	events  atomic.Int64
	outages atomic.Int64 // odd during one

	random       *rand.Rand
	jobs         map[int]*job
	counts       map[string]int
	longestAudit time.Duration
}

func newDesk(t *testing.T, rig *dialtest.Rig, dial *dialtest.Dial) *desk {
	d := &desk{
		t: t, rig: rig, dial: dial, ledger: NewLedger(), ctx: t.Context(),
		random: rand.New(rand.NewPCG(*seed, 1<<32)), jobs: map[int]*job{}, counts: map[string]int{},
	}
	require.NoError(t, rig.Client.Home.ChangeSettings(func(s *home.Settings) { s.RecordText = true })) // It names the jobs.
	d.noise.random = rand.New(rand.NewPCG(*seed, 0))
	dial.Rewire(d.noise.carry)
	return d
}

func (d *desk) seat(sessions int) {
	for place := range sessions {
		d.agents = append(d.agents, d.newAgent(place))
	}
}

// round is a batch of requests, after which the desk comes to rest and is audited.
type round struct {
	fates  []fate
	atOnce int      // turns under way
	queue  int      // the most requests that a turn asks together
	spoil  int      // the most frames that the wire spoils
	aims   []string // types of which it spoils the first
	faults []fault
}

func (d *desk) play(r round) {
	before := d.ledger.Totals()
	d.noise.left.Store(int64(r.spoil))
	for _, kind := range r.aims {
		d.noise.aims.Store(kind, true)
	}
	d.agents[0].renew() // It has only hooks, so a killed hub could bring it back.
	finished, kills := d.startTurns(r), d.counts[hubKill.name]
	for checked, running := time.Now(), true; running; d.attend() {
		select {
		case <-finished:
			running = false
		default:
		}
		if len(r.faults) > 0 && d.ledger.Totals().Asked-before.Asked > len(r.fates)/(len(r.faults)+1) {
			r.faults[0].strike(d)
			d.counts[r.faults[0].name]++
			r.faults = r.faults[1:]
		}
		if time.Since(checked) > time.Second {
			checked = time.Now()
			require.Empty(d.t, d.ledger.Faults(checked, timeout), "seed %d; the dial shows %v", *seed, d.dial.Scene())
		}
	}
	require.Empty(d.t, r.faults, "the round was too short for these")
	if d.counts[hubKill.name] > kills {
		d.ledger.ForgetOutcomes()
	}
	d.noise.left.Store(0)
	d.noise.aims.Clear()
	d.audit()
}

// startTurns returns a channel that is closed when all of a round's turns have ended.
func (d *desk) startTurns(r round) <-chan struct{} {
	turns := make(chan []*job, len(r.fates))
	for fates := r.fates; len(fates) > 0; {
		var jobs []*job
		for size := 1 + d.random.IntN(r.queue); size > 0 && len(fates) > 0; size, fates = size-1, fates[1:] {
			j := newJob(len(d.jobs)+1, fates[0], d.random)
			d.jobs[j.number], jobs = j, append(jobs, j)
		}
		turns <- jobs
	}
	close(turns)
	idle := make(chan *agent, len(d.agents))
	for _, place := range d.random.Perm(len(d.agents)) {
		idle <- d.agents[place]
	}
	var running sync.WaitGroup
	for range r.atOnce {
		running.Go(func() {
			for jobs := range turns {
				if d.ctx.Err() == nil {
					a := <-idle
					a.turn(jobs)
					idle <- a
				}
			}
		})
	}
	finished := make(chan struct{})
	go func() { running.Wait(); close(finished) }()
	d.t.Cleanup(func() { <-finished })
	return finished
}

// audit waits, with nobody touching anything, until the dial and the hub list exactly the living sessions.
func (d *desk) audit() {
	began := time.Now()
	for {
		var listed []Tile
		for _, s := range d.status().Sessions {
			listed = append(listed, Tile{
				ID: s.ID, Working: s.State != "idle", Asking: s.State == "asking" && s.Waiting == "", Waiting: s.Waiting != "",
				Outcome: string(s.Outcome),
			})
		}
		faults := d.ledger.Audit(d.tiles(), listed)
		if len(faults) == 0 {
			break
		}
		require.Less(d.t, time.Since(began), timeout, "seed %d: %q", *seed, faults)
		time.Sleep(20 * time.Millisecond)
	}
	d.longestAudit = max(d.longestAudit, time.Since(began))
	d.noteRepeats()
	require.Empty(d.t, d.ledger.Faults(time.Now(), 0), "seed %d", *seed)
}

// noteRepeats tells the ledger of the second answers that a Keeper kept from its user, and reported as late.
func (d *desk) noteRepeats() {
	decisions, _, err := record.Read(d.rig.Client.Home)
	require.NoError(d.t, err)
	for _, decision := range decisions {
		if decision.Delivery == home.DeliveryLate {
			d.ledger.Got(jobIn(decision.Request), decision.Answer, time.Now())
		}
	}
}

func (d *desk) status() protocol.Status {
	return d.rig.WaitStatus("a status", func(protocol.Status) bool { return true })
}

func (d *desk) logTotals() {
	d.counts["frames spoilt"] = int(d.noise.spoilt.Load())
	d.t.Logf("%d events, %+v, longest audit %v, %v", d.events.Load(), d.ledger.Totals(), d.longestAudit, d.counts)
}
