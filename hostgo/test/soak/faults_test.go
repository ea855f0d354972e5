//go:build unix && cgo

package soak

import (
	"bytes"
	"math/rand/v2"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link/frame"
)

// fault is something that happens halfway through a round.
type fault struct {
	name   string
	strike func(*desk)
}

var (
	hubKill = fault{"hubs killed", func(d *desk) {
		d.outage(func() {
			d.rig.KillHub()
			d.dial.PlugIn() // A real port, unlike a pty, gives up a dead process's claim on it.
			d.rig.StartHub()
		})
	}}
	cablePull = fault{"cables pulled", func(d *desk) {
		d.outage(func() {
			d.dial.Unplug()
			d.rig.WaitStatus("no dial", func(s protocol.Status) bool { return len(s.Dials) == 0 })
			d.dial.PlugIn()
		})
	}}
	reboot = fault{"dials rebooted", func(d *desk) { d.dial.Reboot() }}
	stall  = fault{"stalls", (*desk).stallReaders}
)

// outage excuses the askers that are sent away for want of a dial meanwhile.
func (d *desk) outage(cause func()) {
	d.outages.Add(1)
	cause()
	d.rig.WaitStatus("a dial", func(s protocol.Status) bool { return len(s.Dials) == 1 })
	d.outages.Add(1)
}

// stallReaders leaves the dial, a monitor and an adapter unread for a second, under more than their backlogs hold.
func (d *desk) stallReaders() {
	deaf := func(socket string, lines []byte) net.Conn {
		conn, err := net.Dial("unix", socket)
		require.NoError(d.t, err)
		_, err = conn.Write(lines)
		require.NoError(d.t, err)
		return conn
	}
	const id = "soak:deaf"
	chatter := protocol.Lines(protocol.Hello{ID: id}, protocol.TurnStarted{ID: id, Text: "talking without listening"})
	d.dial.Hold(func() {
		defer deaf(d.rig.Client.Home.ControlSocket(), protocol.Lines(protocol.Monitor{})).Close()
		defer deaf(d.rig.Client.Home.AdapterSocket(), bytes.Repeat(chatter, 4000)).Close()
		time.Sleep(time.Second)
	})
}

// boardWindow is the window in a board's greeting. The virtual dial has none, and would leave pacing untried.
const boardWindow = `"window":4096`

// noise is a wire that spoils frames in both directions while it has some left to spoil.
type noise struct {
	random *rand.Rand
	left   atomic.Int64
	spoilt atomic.Int64
	aims   sync.Map // the types whose next frame is spoilt for certain
}

func (n *noise) carry(f frame.Frame) []byte {
	data, _ := frame.Encode(f.Type, bytes.Replace(f.Payload, []byte(`"window":0`), []byte(boardWindow), 1)) // It fits.
	kind, _, _ := bytes.Cut(bytes.TrimPrefix(f.Payload, []byte(`{"t":"`)), []byte(`"`))
	odds := 40
	if f.Type != frame.JSON || string(kind) == "turn.started" {
		odds = 4000 // These are most of the traffic, and the next one makes up for each.
	}
	if _, aimed := n.aims.LoadAndDelete(string(kind)); !aimed && (n.left.Load() <= 0 || n.random.IntN(odds) > 0) {
		return data
	}
	n.left.Add(-1)
	n.spoilt.Add(1)
	at := n.random.IntN([]int{frame.Overhead, len(data)}[n.random.IntN(2)])
	if n.random.IntN(2) == 0 {
		return slices.Delete(data, at, at+1)
	}
	data[at] ^= 1 << n.random.IntN(8)
	return data
}
