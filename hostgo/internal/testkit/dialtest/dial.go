package dialtest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
)

// Dial is the real firmware, run by `agent-dial sim --stdio` and driven through its diagnostics. Its input takes a
// finger's path, guard included. Use it from the test's goroutine.
type Dial struct {
	t       testing.TB
	rig     *Rig
	folder  string // holds its flash
	flags   []string
	process *Process
	cable   cable
	unplug  func()
	// These differ for a dial on Wi-Fi.
	reboot func()
	play   func([]gesture.Step)
}

// NewDial starts a dial that is plugged into nothing, with further flags for sim, such as --mic.
func (r *Rig) NewDial(flags ...string) *Dial {
	r.t.Helper()
	d := &Dial{t: r.t, rig: r, folder: r.t.TempDir(), flags: append([]string{"--mic", toneFile(r.t)}, flags...), unplug: func() {}}
	d.cable.replies = make(chan []byte, 1)
	d.play, d.reboot = d.inject, func() {
		d.process.Kill()
		d.boot()
	}
	d.boot()
	return d
}

// AttachDial starts a dial and attaches it as the virtual dial does.
func (r *Rig) AttachDial(flags ...string) *Dial {
	r.t.Helper()
	d := r.NewDial(flags...)
	d.Attach()
	return d
}

func (d *Dial) boot() {
	d.t.Helper()
	command := d.rig.Command(append([]string{"sim", "--stdio"}, d.flags...)...)
	command.Env = append(slices.Clip(command.Env), "AGENT_DIAL_HOME="+d.folder)
	command.Stdout = &frames{each: d.cable.fromFirmware}
	stdin, err := command.StdinPipe()
	require.NoError(d.t, err)
	d.cable.mu.Lock()
	d.cable.firmware = stdin
	d.cable.mu.Unlock()
	d.process = StartProcess(d.t, command)
}

// Reboot restarts the firmware, which keeps its flash and stays plugged in.
func (d *Dial) Reboot() {
	d.t.Helper()
	d.reboot()
}

// Attach connects the dial to the control socket of the rig's hub, and of any later one, and waits for the welcome.
func (d *Dial) Attach() {
	d.t.Helper()
	d.plug(func(plugged context.Context) {
		for ; plugged.Err() == nil; time.Sleep(pollPeriod) {
			if hub, err := d.rig.Client.Attach(plugged); err == nil {
				d.carry(plugged, hub)
			}
		}
	})
	d.WaitConnected()
}

// Unplug disconnects the dial from the hub. The firmware runs on.
func (d *Dial) Unplug() { d.unplug() }

// Rewire passes all later frames between hub and dial through a wire. The test's diagnostics are spared.
func (d *Dial) Rewire(wire Wire) {
	d.cable.mu.Lock()
	defer d.cable.mu.Unlock()
	d.cable.wire = wire
}

// Hold stops the dial from reading its cable while the test does something.
func (d *Dial) Hold(while func()) {
	d.cable.held.Lock()
	defer d.cable.held.Unlock()
	while()
}

// PID returns the firmware's process.
func (d *Dial) PID() int { return d.process.command.Process.Pid }

// Folder returns the home folder that holds the dial's flash.
func (d *Dial) Folder() string { return d.folder }

// plug runs a connection until Unplug or the test's end.
func (d *Dial) plug(connection func(plugged context.Context)) {
	d.unplug()
	plugged, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		connection(plugged)
	}()
	d.unplug = func() {
		cancel()
		<-done
	}
	d.t.Cleanup(d.unplug)
}

func (d *Dial) carry(plugged context.Context, hub io.ReadWriteCloser) {
	stop := context.AfterFunc(plugged, func() { _ = hub.Close() })
	defer stop()
	d.cable.connect(hub)
}

// Diag sends a diagnostic that has a reply, such as diag.dump, and decodes that.
func (d *Dial) Diag(name string, reply any) {
	d.t.Helper()
	d.exchange(jsonf(`{"t":%q}`, name), reply)
}

// Act performs a scenario's action, such as "answer", which skips the guard. The id may be empty.
func (d *Dial) Act(action, id string) {
	d.t.Helper()
	d.exchange(jsonf(`{"t":"diag.act","act":{"type":%q,"id":%q}}`, action, id), new(struct{}))
}

func (d *Dial) exchange(request frame.Frame, reply any) {
	d.t.Helper()
	d.cable.asked.Store(true)
	d.cable.toFirmware(request)
	select {
	case payload := <-d.cable.replies:
		require.NoError(d.t, json.Unmarshal(payload, reply))
	case <-time.After(Patience):
		d.t.Fatalf("the dial did not answer %s", request.Payload)
	}
}

func jsonf(format string, args ...any) frame.Frame {
	return frame.Frame{Type: frame.JSON, Payload: fmt.Appendf(nil, format, args...)}
}

// Scene returns what the dial shows.
func (d *Dial) Scene() scene.Scene {
	d.t.Helper()
	var shown scene.Scene
	d.Diag("diag.scene", &shown)
	return shown
}

// WaitFor waits until the dial shows what is wanted, and returns that.
func (d *Dial) WaitFor(what string, wanted func(scene.Scene) bool) scene.Scene {
	d.t.Helper()
	var shown scene.Scene
	if !poll(func() bool {
		shown = d.Scene()
		return wanted(shown)
	}) {
		d.t.Fatalf("waited in vain for %s; the dial shows %v", what, shown)
	}
	return shown
}

// WaitText waits until text is on the glass, however its lines break.
func (d *Dial) WaitText(text string) scene.Scene {
	d.t.Helper()
	return d.WaitFor(fmt.Sprintf("the text %q", text), func(s scene.Scene) bool { return s.Shows(text) })
}

// WaitNoText waits until text is not on the glass.
func (d *Dial) WaitNoText(text string) scene.Scene {
	d.t.Helper()
	return d.WaitFor(fmt.Sprintf("the text %q to go", text), func(s scene.Scene) bool { return !s.Shows(text) })
}

// WaitScreen waits for a screen, such as "agent" or "question".
func (d *Dial) WaitScreen(screen string) scene.Scene {
	d.t.Helper()
	return d.WaitFor("the screen "+screen, func(s scene.Scene) bool { return s.Screen == screen })
}

// WaitControl waits until a control is enabled, which on a card is after the guard.
func (d *Dial) WaitControl(label string) scene.Scene {
	d.t.Helper()
	return d.WaitFor(fmt.Sprintf("the control %q", label), func(s scene.Scene) bool {
		return slices.Contains(s.Labels(), label)
	})
}

// WaitConnected waits until a hub has welcomed the dial.
func (d *Dial) WaitConnected() {
	d.t.Helper()
	d.WaitFor("a welcome", func(scene.Scene) bool {
		var dump struct{ Connected bool }
		d.Diag("diag.dump", &dump)
		return dump.Connected
	})
}

// Tap waits until a control is enabled, and taps it.
func (d *Dial) Tap(label string) {
	d.t.Helper()
	control, _ := d.WaitControl(label).Control(label)
	d.Play(gesture.Tap(control.Center()))
}

// Play makes gestures, such as gesture.Right() or gesture.Back(), and returns once the firmware has taken them.
func (d *Dial) Play(gestures ...gesture.Gesture) {
	d.t.Helper()
	d.play(slices.Concat(gestures...))
}

func (d *Dial) inject(steps []gesture.Step) {
	d.t.Helper()
	// Steps with no time between them go in one write, so that a stall cannot part the two pushers of a chord.
	var batch []frame.Frame
	for _, step := range steps {
		if step.After > 0 {
			d.deliver(batch)
			batch = nil
			time.Sleep(step.After)
		}
		batch = append(batch, frame.Frame{Type: frame.JSON, Payload: step.Diagnostic()})
	}
	d.deliver(batch)
}

// deliver waits for a reply after frames that have none, and so knows that they were taken.
func (d *Dial) deliver(batch []frame.Frame) {
	d.t.Helper()
	d.cable.toFirmware(batch...)
	d.Scene()
}
