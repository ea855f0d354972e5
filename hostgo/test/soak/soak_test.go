//go:build unix && cgo

package soak

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/dialtest"
)

var (
	seed = flag.Uint64("seed", 1, "seed of the requests, the person and the noise")
	full = flag.Bool("full", false, "run the full soak")
)

func onCable(t *testing.T, sessions int) *desk {
	rig := dialtest.NewWithPort(t)
	rig.Env = append(rig.Env, "AGENT_DIAL_NO_SPAWN=1")
	dial := rig.NewDial()
	dial.PlugIn()
	d := newDesk(t, rig, dial)
	d.outage(rig.StartHub)
	d.seat(sessions)
	return d
}

// mixed returns a round of so many requests. With more sessions than fit, more of them ask than fit too.
func (d *desk) mixed(requests, spoil int, faults ...fault) round {
	fates := slices.Concat(
		slices.Repeat([]fate{touched}, 2), slices.Repeat([]fate{killed, scripted, withdrawn, withdrawn}, requests/50),
	)
	fates = append(fates, make([]fate, requests-len(fates))...)
	d.random.Shuffle(len(fates), func(i, j int) { fates[i], fates[j] = fates[j], fates[i] })
	return round{fates: fates, atOnce: min(len(d.agents)/2, 24), queue: 3, spoil: spoil, faults: faults}
}

// lone returns a round of one request that loses these frames. A busy link resyncs for many reasons, and a quiet one
// only for the right one.
func lone(aims ...string) round {
	return round{fates: []fate{hurried}, atOnce: 1, queue: 1, aims: aims}
}

func TestShortSoak(t *testing.T) {
	for name, c := range map[string]struct {
		sessions, spoil int
		faults          []fault
	}{
		"noise": {16, 8, nil},
		"cable": {16, 0, []fault{stall, reboot, cablePull}},
		"crowd": {160, 0, []fault{hubKill}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := onCable(t, c.sessions)
			d.play(d.mixed(150, c.spoil, c.faults...))
			if c.spoil > 0 {
				d.play(lone("agent.gone", "answer"))
				require.Positive(t, d.ledger.Totals().GivenAgain)
			}
			d.logTotals()
		})
	}
}

// Diagnostics can neither answer nor open what came over Wi-Fi, so these requests come one by one and get real taps.
func TestSoakOnWiFi(t *testing.T) {
	requests := 60
	if !*full {
		t.Parallel()
		requests = 5
	}
	rig, dial := dialtest.StartOnWiFi(t)
	d := newDesk(t, rig, dial.Dial)
	d.seat(16)
	random, left := rand.New(rand.NewPCG(*seed, 0)), requests
	dial.Proxy.DropReplies(func() bool {
		drop := left > 0 && random.IntN(5) == 0
		if drop {
			left--
		}
		return drop
	})
	d.play(round{fates: slices.Repeat([]fate{touched}, requests), atOnce: 1, queue: 1})
	_, d.counts["replies dropped"] = dial.Proxy.Counts()
	d.logTotals()
	require.Positive(t, d.counts["replies dropped"])
}

func TestFullSoak(t *testing.T) {
	if !*full {
		t.Skip("`go tool mage soak` runs this")
	}
	var costs []float64
	for _, sessions := range []int{16, 160} {
		require.True(t, t.Run(fmt.Sprint(sessions), func(t *testing.T) { costs = append(costs, soak(onCable(t, sessions))) }))
	}
	t.Logf("cost of an event with 160 sessions over that with 16: %.2f", costs[1]/costs[0])
	require.Less(t, costs[1]/costs[0], 1.25)
}

// soak returns the hub's processor time for an event. The second half kills neither hub nor dial, so that it can
// measure them.
func soak(d *desk) float64 {
	const rounds, requests = 10, 250
	play := func(n int, faults ...fault) { d.play(d.mixed(requests, []int{16, 0, 0}[n%3], faults...)) }
	for n := range rounds {
		faults := []fault{hubKill, reboot, cablePull, stall}
		play(n, faults[n%4], faults[d.random.IntN(2)])
	}
	var samples []usage
	for n := range rounds {
		play(n, []fault{stall, cablePull}[n%2])
		samples = append(samples, d.usage())
	}
	for _, kind := range []string{"agent.gone", "agent", "question", "card.get", "card.part", "answer"} {
		began := time.Now()
		d.play(lone(kind))
		d.t.Logf("a request and its audit, with a lost %s: %v", kind, time.Since(began).Round(time.Millisecond))
	}
	d.logTotals()
	d.t.Logf("after each round of the second half: %+v", samples)
	require.NoError(d.t, flat(samples))
	first, last := samples[0], samples[rounds-1]
	return float64(last.HubTicks-first.HubTicks) / float64(last.Events-first.Events)
}
