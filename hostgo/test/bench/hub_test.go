//go:build cgo

package bench

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/testkit/dialtest"
)

// desk is a hub process with 160 working sessions, and a virtual dial on the first session's tile.
type desk struct {
	*dialtest.Rig
	dial     *sim.Dial
	sessions []*client.Conn
}

// sessions is ten times what a dial shows.
const sessions = 10 * limits.Sessions

func sessionID(n int) string { return fmt.Sprintf("bench:%d", n%sessions) }

func newDesk(b *testing.B) desk {
	d := desk{Rig: dialtest.New(b), dial: sim.New(sim.Options{})}
	b.Cleanup(d.dial.Close)
	d.StartHub()
	go d.dial.StayAttached(b.Context(), nil, d.Client.Attach)
	for n := range sessions {
		conn, _, err := d.Client.Open(b.Context(), protocol.Hello{ID: sessionID(n), Name: sessionID(n)})
		require.NoError(b, err)
		b.Cleanup(func() { _ = conn.Close() })
		d.sessions = append(d.sessions, conn)
		d.report(b, n)
		d.await(b, fmt.Sprint(n+1, " working"))
	}
	state := d.await(b, strconv.Itoa(sessions)+" sessions")
	d.dial.Play(gesture.Right(), frontend.Seen{Look: state.Look, For: limits.Guard})
	d.await(b, sessionID(0))
	return d
}

// await returns the first state that shows text.
func (d desk) await(b *testing.B, text string) frontend.State {
	deadline := time.After(dialtest.Patience)
	for {
		state, changed := d.dial.Watch()
		if state.Scene.Shows(text) {
			return state
		}
		select {
		case <-changed:
		case <-deadline:
			b.Fatalf("waited in vain for %q in %s", text, state.Scene)
		}
	}
}

// report sends event n from its session, and returns its text.
func (d desk) report(b *testing.B, n int) string {
	text := fmt.Sprintf("$ make step%d;", n)
	require.NoError(b, d.sessions[n%sessions].Send(b.Context(), protocol.TurnStarted{ID: sessionID(n), Text: text}))
	return text
}

// residentMB returns the hub's resident memory.
func (d desk) residentMB(b *testing.B) float64 {
	status, err := d.Client.Status(b.Context())
	require.NoError(b, err)
	require.Zero(b, status.Refused)
	out, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(status.PID)).Output()
	require.NoError(b, err)
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	require.NoError(b, err)
	return kilobytes / 1024
}

func BenchmarkLatency(b *testing.B) {
	d := newDesk(b)
	var times []time.Duration
	for round := 1; round <= 5000; round++ {
		d.report(b, round) // Most sessions are not on the dial.
		began := time.Now()
		d.await(b, d.report(b, (round+1)*sessions))
		times = append(times, time.Since(began))
	}
	note("adapter message to scene, 160 sessions, median", percentile(times, 50), "ms")
	within(b, "adapter message to scene, 160 sessions, p99", percentile(times, 99), 2, "ms")
}

func BenchmarkHubMemory(b *testing.B) {
	const events, batch, samples = 1_000_000, sessions, 10
	d := newDesk(b)
	var resident []float64
	for n := 1; n <= events; n++ {
		text := d.report(b, n)
		if n%batch == 0 {
			d.await(b, text)
		}
		if n%(events/samples) == 0 {
			resident = append(resident, d.residentMB(b))
		}
	}
	note("hub resident after 100,000 events", resident[0], "MB")
	within(b, "hub resident after 1,000,000 events", resident[samples-1], 25, "MB")
	within(b, "the second over the first", resident[samples-1]/resident[0], 1.1, "x")
}

func BenchmarkFirmwareState(b *testing.B) {
	within(b, "firmware state with this machine's pointers", float64(machine.StateBytes)/1024, 36, "KB")
}
