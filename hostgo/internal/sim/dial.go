//go:build cgo

package sim

import (
	"slices"
	"sync"
	"time"

	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/sim/scene"
)

// Options configures a Dial. The zero value works.
type Options struct {
	Port machine.Options
	// Claw describes the resident agent. With nil there is none.
	Claw *claw.Options
	// Mic is what the microphone hears at the start of every recording. Silence follows it.
	Mic []int16
	// LiveMic means that takes hear what is passed to Hear instead.
	LiveMic bool
}

// Dial is a running virtual dial. It is safe for concurrent use, and sleeps until the firmware has work.
type Dial struct {
	mu      sync.Mutex
	device  *machine.Device
	started time.Time
	timer   *time.Timer
	closed  bool

	agent   *claw.Agent // nil if there is none
	hosting sync.WaitGroup

	link     *connection // nil while unplugged
	greeting []byte      // what the firmware sent as it started, kept for the first link
	mic      microphone
	holder   *Hand // whose finger or pushers are down
	held     map[gesture.Part]bool

	state     frontend.State
	presented uint32
	changed   chan struct{}
	ticked    chan struct{} // closed by the next tick; nil unless a reply waits for that
}

// New starts a Dial, unplugged.
func New(options Options) *Dial {
	d := &Dial{
		device:  machine.New(options.Port, 0),
		started: time.Now(),
		mic:     microphone{recording: options.Mic, live: options.LiveMic},
		held:    map[gesture.Part]bool{},
		changed: make(chan struct{}),
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if options.Claw != nil {
		d.startAgent(*options.Claw)
	}
	d.device.Tick(0)
	d.greeting = d.device.Drain(nil)
	d.timer = time.AfterFunc(0, d.wake)
	d.tick()
	return d
}

// Close stops the Dial's clock and its resident agent.
func (d *Dial) Close() {
	defer d.hosting.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
	d.timer.Stop()
	if d.agent != nil {
		d.agent.Stop()
	}
}

// Watch returns the current state, and a channel that is closed when there is a newer one.
func (d *Dial) Watch() (frontend.State, <-chan struct{}) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.state, d.changed
}

// now wraps after 49 days, as a board's clock does.
func (d *Dial) now() uint32 { return uint32(time.Since(d.started).Milliseconds()) }

func (d *Dial) wake() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.tick()
}

// tick follows every call into the firmware. It passes on what the firmware did, and sets the next wake.
func (d *Dial) tick() {
	if d.closed {
		return
	}
	d.mic.feed(d.device)
	wait := time.Duration(d.device.Tick(d.now())) * time.Millisecond
	if d.device.Listening() {
		wait = min(wait, micPeriod)
	}
	d.timer.Reset(max(wait, time.Millisecond))
	d.link.queue(d.device.Drain(nil))
	d.publish()
	if d.ticked != nil {
		close(d.ticked)
		d.ticked = nil
	}
}

func (d *Dial) publish() {
	next := frontend.State{Scene: d.state.Scene, Signs: frontend.Signs{
		Status:  d.device.Status(),
		Light:   d.device.Light(),
		Beeps:   d.state.Beeps + len(d.device.Cues()),
		Tone:    d.device.Tone(),
		Left:    d.held[gesture.LeftPusher],
		Right:   d.held[gesture.RightPusher],
		Hearing: d.hearing(),
		Look:    d.state.Look,
	}}
	if presented := d.device.Presented(); presented != d.presented {
		d.presented, next.Scene = presented, d.device.Scene()
	} else if next.Signs == d.state.Signs {
		return
	}
	if !sameLook(d.state, next) {
		next.Look++
	}
	d.state = next
	close(d.changed)
	d.changed = make(chan struct{})
}

// sameLook compares the controls too, because they can move within one view, as when a list scrolls.
func sameLook(a, b frontend.State) bool {
	samePlace := func(a, b scene.Node) bool { return a.Rect == b.Rect && a.Tap == b.Tap }
	return a.View == b.View && a.GuardBegan == b.GuardBegan &&
		slices.EqualFunc(a.Scene.Controls(), b.Scene.Controls(), samePlace)
}
