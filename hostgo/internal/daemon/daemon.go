// Package daemon runs a hub: it owns the folder's lock, the two sockets, the serial ports and the clock, and feeds
// what they bring to the state machine in package hub, and to its views.
package daemon

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"log/slog"
	"os"
	"sync"
	"time"

	"agentdial/hostgo/internal/daemon/record"
	"agentdial/hostgo/internal/daemon/speech"
	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/hub/deskview"
	"agentdial/hostgo/internal/hub/dialview"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/process"
	"agentdial/hostgo/internal/sys/version"
)

// NoPort is the Port that turns serial off.
const NoPort = "none"

// Config says how to run a hub.
type Config struct {
	Home  home.Dir
	Build version.Build
	// Port names the one serial port to use, or is NoPort. If it is empty, List finds them.
	Port         string
	List         func() ([]usb.Port, error)
	ExitWhenIdle bool
	Log          *slog.Logger
}

type daemon struct {
	Config
	ctx     context.Context
	stop    context.CancelFunc
	tasks   sync.WaitGroup
	ports   *ports
	radio   *radio
	sockets *sockets
	scopes  *scopes

	// mu guards what follows. Nothing that waits for a client or a dial is done while holding it.
	mu       sync.Mutex
	hub      *hub.Hub
	dials    *dialview.View
	desks    *deskview.View
	timer    *time.Timer
	armedFor time.Time
	monitors map[*outbox]bool
}

// Run is the hub, until the context ends, a client stops it or it has been idle. It returns ErrRunning if there is one.
func Run(ctx context.Context, config Config) error {
	sockets, err := claim(ctx, config.Home, config.Build)
	if err != nil {
		return err
	}
	d := &daemon{Config: config, sockets: sockets, timer: time.NewTimer(limits.HubIdle), monitors: map[*outbox]bool{}}
	d.ctx, d.stop = context.WithCancel(ctx)
	d.ports, d.scopes, d.radio = newPorts(d), newScopes(d), &radio{daemon: d}
	host, _ := os.Hostname() // A dial does without.
	d.hub = hub.New(hub.Env{
		Now: time.Now, Build: protocol.Build(config.Build), Random: random, FindProcess: process.Find,
		Record: d.record, Keep: d.keep,
		RecordsText: d.recordsText,
	})
	d.dials = dialview.New(d.hub, dialview.Env{Host: host, Random: random, Transcribe: d.transcribe, Store: config.Home, ShowTerminal: d.showTerminal})
	d.desks = deskview.New(d.hub, d.dials.Recap)
	d.do(func(h *hub.Hub) { h.Restore(d.Home.Sessions()) })
	d.Log.Info("hub started", "version", config.Build.Release, "pid", os.Getpid(), "home", config.Home)

	if err := speech.Sweep(d.Home); err != nil {
		d.Log.Warn("old audio could not be deleted", "error", err)
	}
	d.ports.scan() // The first request must find the ports open.
	d.radio.scan(true)
	for name, err := range d.scopes.scan() {
		d.Log.Warn("a share has no socket", "share", name, "error", err)
	}
	d.tasks.Go(func() { d.accept(sockets.adapter, d.serveAdapter) })
	d.tasks.Go(func() { d.accept(sockets.control, d.serveControl) })
	d.tasks.Go(d.patrol)
	d.keepTime()

	sockets.stopListening()
	d.scopes.stopListening()
	d.tasks.Wait()
	d.Log.Info("hub stopped")
	return sockets.lock.Close()
}

func random(bytes int) string {
	data := make([]byte, bytes)
	rand.Read(data)
	return hex.EncodeToString(data)
}

// record does not hold an answer up if the disk fails.
func (d *daemon) record(decision home.Decision) {
	if err := record.Append(d.Home, decision); err != nil {
		d.Log.Warn("a decision was not recorded", "error", err)
	}
}

func (d *daemon) keep(id string, saved *home.Session) {
	var err error
	switch {
	case d.ctx.Err() != nil: // The connections of a hub that is leaving close, but their adapters tell the next.
	case saved == nil:
		err = d.Home.DropSession(id)
	default:
		err = d.Home.SaveSession(id, *saved)
	}
	if err != nil {
		d.Log.Warn("a session may not outlast this hub", "error", err)
	}
}

// do runs one step of the hub or its views, and sets the timer for its next.
func (d *daemon) do(step func(*hub.Hub)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	step(d.hub)
	if next := d.hub.NextTick(); !next.IsZero() && !next.Equal(d.armedFor) {
		d.armedFor = next
		d.timer.Reset(time.Until(next))
	}
}

// keepTime sleeps from one of the hub's deadlines to the next.
func (d *daemon) keepTime() {
	probes := make(chan []hub.Probe, 1)
	defer close(probes)
	go d.probe(probes) // It is not waited for: a file on a dead mount may never answer.
	for {
		select {
		case <-d.ctx.Done():
			return
		case <-d.timer.C:
		}
		d.do(func(h *hub.Hub) {
			d.armedFor = time.Time{}
			if due := h.Tick(); len(due) > 0 && len(probes) == 0 {
				probes <- due
			}
		})
	}
}

// patrol looks for boards, and for reasons to leave.
func (d *daemon) patrol() {
	ticker := time.NewTicker(limits.PortScan)
	defer ticker.Stop()
	for {
		select {
		case <-d.ctx.Done():
			return
		case <-ticker.C:
		}
		d.ports.scan()
		d.radio.scan(false)
		if !d.sockets.reachable() {
			d.Log.Warn("the hub's sockets were deleted")
			d.stop()
		}
		d.scopes.scan()
		mayExit, watched := d.ExitWhenIdle && !d.scopes.inUse(), 0
		d.do(func(h *hub.Hub) {
			if mayExit && h.Idle() && len(d.monitors) == 0 && !d.desks.Attached() {
				d.stop()
			}
			watched, _ = d.dials.Screens()
		})
		if watched > 0 {
			d.refreshOptions()
		}
	}
}
