//go:build unix && cgo

package dialtest

import (
	"context"
	"io"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine"
)

// WiFiDial is a Dial with a radio, behind a proxy. Diagnostics cannot answer what came over Wi-Fi, so it runs in the
// test's own process, where Tap and Play are a real finger.
type WiFiDial struct {
	*Dial
	Proxy *Proxy

	flash   machine.MemoryFlash
	virtual *sim.Dial
	radio   machine.Radio
	stop    func()
}

// StartOnWiFi returns a rig whose hub is running, and a paired dial that it has reached over Wi-Fi. PlugIn and Unplug
// work as for a board.
func StartOnWiFi(t testing.TB) (*Rig, *WiFiDial) {
	t.Helper()
	rig := NewWithPort(t)
	dial := rig.NewWiFiDial()
	require.NoError(t, dial.virtual.Pair(rig.Client.Home, dial.radio))
	rig.StartHub()
	rig.WaitLink(protocol.LinkWiFi)
	return rig, dial
}

// NewWiFiDial starts a dial that is on the network, unpaired and plugged into nothing.
func (r *Rig) NewWiFiDial() *WiFiDial {
	r.t.Helper()
	w := &WiFiDial{Dial: &Dial{t: r.t, rig: r, unplug: func() {}}, Proxy: NewProxy(r.t), flash: machine.MemoryFlash{}}
	w.cable.replies = make(chan []byte, 1)
	w.play, w.reboot = w.touch, func() {
		w.stop()
		w.start()
	}
	w.start()
	r.t.Cleanup(func() { w.stop() })
	return w
}

func (w *WiFiDial) start() {
	w.t.Helper()
	listener, err := sim.Listen(netip.MustParseAddrPort("127.0.0.1:0"), w.flash)
	require.NoError(w.t, err)
	w.Proxy.LeadTo(listener.Addr().String())
	w.radio = listener.Radio
	w.radio.Port = w.Proxy.Address.Port()
	virtual := sim.New(sim.Options{Port: machine.Options{Flash: w.flash, Radio: &w.radio}, LiveMic: true})
	usb, toUSB := io.Pipe()
	w.cable.mu.Lock()
	w.virtual, w.cable.firmware = virtual, toUSB
	w.cable.mu.Unlock()

	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { virtual.ServeExchange(ctx, listener) })
	running.Go(func() { _ = virtual.Serve(usb, &frames{each: w.cable.fromFirmware}) }) // Neither end fails.
	w.stop = func() {
		cancel()
		_ = toUSB.Close()
		running.Wait()
		virtual.Close()
	}
}

// State returns all that a person can see and hear, such as the number of beeps.
func (w *WiFiDial) State() frontend.State {
	state, _ := w.virtual.Watch()
	return state
}

// Hear adds samples to the recording. The microphone hears nothing else.
func (w *WiFiDial) Hear(samples []int16) { w.virtual.Hear(samples) }

// Inject makes gestures through the diagnostics, as a program on the cable could.
func (w *WiFiDial) Inject(gestures ...gesture.Gesture) { w.inject(slices.Concat(gestures...)) }

func (w *WiFiDial) touch(steps []gesture.Step) {
	hand, held := w.virtual.Hand(), map[gesture.Part]bool{}
	for _, step := range steps {
		time.Sleep(step.After)
		if held[step.Part] {
			hand.Continue(step)
		} else {
			hand.Press(step, frontend.Seen{Look: w.State().Look, For: limits.Guard})
		}
		held[step.Part] = step.Down
	}
}
