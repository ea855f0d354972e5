package daemon

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/hub/dialview"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

const (
	// A strange board is held only long enough to boot and greet, as its owner may want to flash it.
	listenToStranger = 2*limits.Greet + time.Second
	// A dial that still believes in an earlier hub greets much more seldom.
	listenToLinked = limits.GreetLinked + limits.Greet

	notADial = "it did not greet as a dial, and is left alone until it is plugged in again"
)

// ports decides which serial ports are open.
type ports struct {
	daemon *daemon

	mu        sync.Mutex
	present   map[usb.Port]*port
	wereDials map[string]bool // by USB serial number
	scanned   bool
	listError error
}

type port struct {
	peer    *dialPeer
	ended   chan struct{} // It is closed after heard is set.
	heard   bool
	trusted bool
	foreign bool
	problem string
}

func newPorts(d *daemon) *ports {
	return &ports{daemon: d, present: map[usb.Port]*port{}, wereDials: map[string]bool{}}
}

// scan opens what should be open. During a pause it returns once everything is closed.
func (p *ports) scan() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.daemon.Port == NoPort || p.daemon.ctx.Err() != nil {
		return
	}
	found := []usb.Port{{Name: p.daemon.Port}}
	if p.daemon.Port == "" {
		if found, p.listError = p.daemon.List(); p.listError != nil {
			return
		}
	}
	paused := time.Now().Before(p.daemon.Home.PausedUntil())
	for id, state := range p.present {
		p.noteEnd(id, state)
		// A pause is for flashing, so what was foreign may be a dial after it.
		if paused || !slices.Contains(found, id) {
			p.drop(id, state)
		}
	}
	if paused {
		return
	}
	for _, id := range found {
		state := cmp.Or(p.present[id], &port{})
		if p.present[id] = state; state.peer == nil && !state.foreign {
			p.open(id, state)
		}
	}
	p.scanned = true
}

// noteEnd takes in how a link ended, if it has.
func (p *ports) noteEnd(id usb.Port, state *port) {
	select {
	case <-state.ended:
	default:
		return
	}
	state.peer, state.ended = nil, nil
	if state.heard {
		p.wereDials[id.Serial] = true
	} else if !state.trusted {
		state.foreign = true
		p.report(id, state, notADial)
	}
}

func (p *ports) drop(id usb.Port, state *port) {
	if state.peer != nil {
		state.peer.Close()
		<-state.ended
		p.wereDials[id.Serial] = p.wereDials[id.Serial] || state.heard
	}
	delete(p.present, id)
}

func (p *ports) open(id usb.Port, state *port) {
	stream, err := usb.Open(id.Name)
	if err != nil {
		p.report(id, state, err.Error())
		return
	}
	socket := dialview.Socket{Port: id.Name, Listen: listenToStranger}
	switch {
	case p.daemon.Port != "" || p.isPaired(id):
		socket.Trusted, socket.Listen = true, limits.PortSilence
	case !p.scanned || p.wereDials[id.Serial]:
		socket.Listen = listenToLinked
	}
	peer, ended := p.daemon.attach(usb.New(stream), socket), make(chan struct{})
	*state = port{peer: peer, ended: ended, trusted: socket.Trusted}
	p.daemon.tasks.Go(func() {
		heard := peer.run()
		state.heard = heard
		close(ended)
		p.daemon.radio.scan(heard) // The dial keeps its sessions only so long.
	})
}

func (p *ports) isPaired(id usb.Port) bool {
	digits := strings.NewReplacer(":", "", "-", "").Replace
	record, err := p.daemon.Home.Device()
	return err == nil && record.Token != "" && id.Serial != "" && strings.EqualFold(digits(record.ID), digits(id.Serial))
}

// report logs a problem once, however often the scan meets it.
func (p *ports) report(id usb.Port, state *port, problem string) {
	if problem != state.problem {
		state.problem = problem
		p.daemon.Log.Warn("port not in use", "port", id.Name, "why", problem)
	}
}

func (p *ports) problems() []protocol.PortStatus {
	p.mu.Lock()
	defer p.mu.Unlock()
	var problems []protocol.PortStatus
	if p.listError != nil {
		problems = append(problems, protocol.PortStatus{Port: "USB", Problem: p.listError.Error()})
	}
	byName := func(a, b usb.Port) int { return cmp.Compare(a.Name, b.Name) }
	for _, id := range slices.SortedFunc(maps.Keys(p.present), byName) {
		if problem := p.present[id].problem; problem != "" {
			problems = append(problems, protocol.PortStatus{Port: id.Name, Problem: problem})
		}
	}
	return problems
}
