package dialview

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/process"
)

var allCaps = []string{protocol.CapAnswer, protocol.CapApprove, protocol.CapStop}

// The hub's rules, as the protocol's page states them.
const (
	overtake      = 2 * time.Second
	processPoll   = time.Second
	watchLag      = time.Second
	unseenLife    = time.Hour
	scopeLinger   = time.Minute
	scopeSessions = limits.HubSessions / 8
	scopeRequests = limits.HubRequests / 8
)

// world is a hub with everything around it under the test's control.
type world struct {
	*hub.Hub
	*View
	t           require.TestingT
	now         time.Time
	running     map[int]bool
	noProcesses bool // Looking for one fails the test.
	idle        bool // what every watched file says
	looks       int  // at watched files
	record      home.Device
	recordsText bool
	randoms     int
	fakes       []*fakeDial
	sounds      []Sound         // those that wait to be transcribed
	decisions   []home.Decision // every line
	unsent      []string
	kept        map[string]home.Session
}

func newWorld(t require.TestingT) *world {
	w := &world{t: t, now: time.Unix(1_800_000_000, 0), running: map[int]bool{}, kept: map[string]home.Session{}}
	w.boot()
	return w
}

// boot starts a hub and its view.
func (w *world) boot() {
	random := func(bytes int) string { w.randoms++; return fmt.Sprintf("%0*x", 2*bytes, w.randoms) }
	w.Hub = hub.New(hub.Env{
		Now: func() time.Time { return w.now }, Keep: w.keepSession, RecordsText: func() bool { return w.recordsText },
		Random:      random,
		Record:      func(d home.Decision) { w.decisions = append(w.decisions, d) },
		FindProcess: func(pid int) (process.ID, bool) { return w.findProcess(pid), w.running[pid] },
	})
	w.View = New(w.Hub, Env{
		Host: "desk", Store: w, Random: random, Transcribe: func(sound Sound) { w.sounds = append(w.sounds, sound) },
	})
}

// start returns a world with a dial attached.
func start(t *testing.T) (*world, *fakeDial) {
	t.Parallel()
	w := newWorld(t)
	return w, w.dial()
}

func (w *world) findProcess(pid int) process.ID {
	require.False(w.t, w.noProcesses)
	if w.running[pid] {
		return process.ID{PID: pid}
	}
	return process.ID{}
}

func (w *world) Device() (home.Device, error)   { return w.record, nil }
func (w *world) SaveDevice(d home.Device) error { w.record = d; return nil }

func (w *world) keepSession(id string, saved *home.Session) {
	if delete(w.kept, id); saved != nil {
		w.kept[id] = *saved
	}
}

func (w *world) KeepUnsent(take home.Unsent) error {
	w.unsent = append(w.unsent, take.Text)
	return nil
}

// pass moves the clock, and ticks only when the hub asked for it.
func (w *world) pass(d time.Duration) {
	end := w.now.Add(d)
	for next := w.NextTick(); !next.IsZero() && !next.After(end); next = w.NextTick() {
		if next.After(w.now) {
			w.now = next
		}
		for _, probe := range w.Hub.Tick() {
			w.Report(probe, w.look(probe))
		}
		for _, fake := range w.fakes {
			fake.keepUp()
		}
	}
	w.now = end
}

func (w *world) look(probe hub.Probe) hub.Finding {
	if probe.Process.PID != 0 && !w.running[probe.Process.PID] {
		return hub.ProcessEnded
	}
	if probe.Watch != nil {
		if w.looks++; w.idle {
			return hub.HarnessIdle
		}
	}
	return hub.NothingNew
}

func (w *world) ago(d time.Duration) int64 { return w.now.Add(-d).UnixMilli() }

// shows returns the named session's status, which is zero if there is none.
func (w *world) shows(id string) protocol.SessionStatus {
	for _, s := range w.Status().Sessions {
		if s.ID == id {
			return s
		}
	}
	return protocol.SessionStatus{}
}

// inbox collects what the hub sends.
type inbox []protocol.Message

// take empties the inbox.
func (in *inbox) take() []protocol.Message {
	got := *in
	*in = nil
	return got
}

func only[M protocol.Message](messages []protocol.Message) []M {
	var found []M
	for _, m := range messages {
		if m, ok := m.(M); ok {
			found = append(found, m)
		}
	}
	return found
}

type fakeAdapter struct {
	inbox
	w       *world
	handle  *hub.Adapter
	id      string
	mailbox protocol.Mailbox
}

func (a *fakeAdapter) Send(m protocol.Message) { a.inbox = append(a.inbox, m) }
func (a *fakeAdapter) leave()                  { a.w.Disconnect(a.handle) }

func (a *fakeAdapter) say(messages ...protocol.Message) *fakeAdapter {
	for _, m := range messages {
		a.w.FromAdapter(a.handle, m)
	}
	return a
}

// ask opens an approval whose command is also its request id.
func (a *fakeAdapter) ask(command string, changes ...func(*protocol.Question)) *fakeAdapter {
	q := protocol.Question{ID: a.id, RequestID: command, Questions: protocol.Approval("Run"), Detail: command}
	for _, change := range changes {
		change(&q)
	}
	return a.say(q)
}

func (a *fakeAdapter) wantDecision(command, label string) {
	want := protocol.Answer{ID: a.id, RequestID: command, Answers: map[string]string{protocol.DecisionKey: label}}
	want.Decision = protocol.Decision(strings.ToLower(label))
	require.Equal(a.w.t, []protocol.Message{want}, a.take())
}

func (a *fakeAdapter) wantHandedBack(command string, why protocol.Reason) {
	require.Equal(a.w.t, []protocol.Message{protocol.QuestionClose{ID: a.id, RequestID: command, Reason: why}}, a.take())
}

func (w *world) connect(hello protocol.Hello) *fakeAdapter { return w.connectFrom(nil, hello) }

func (w *world) connectFrom(scope *hub.Scope, hello protocol.Hello) *fakeAdapter {
	a := &fakeAdapter{w: w, id: hello.ID}
	a.handle = w.ConnectFrom(scope, a)
	if mailboxes := only[protocol.Mailbox](a.say(hello).inbox); len(mailboxes) > 0 {
		a.mailbox, a.inbox = mailboxes[0], nil
	}
	return a
}

func (w *world) session(id string) *fakeAdapter {
	return w.connect(protocol.Hello{ID: id, Caps: allCaps})
}

// hook is one short-lived connection.
func (w *world) hook(hello protocol.Hello, events ...protocol.Message) protocol.Mailbox {
	a := w.connect(hello).say(events...)
	a.leave()
	return a.mailbox
}

// fakeDial answers pings with their own digest, and otherwise does only what the test says.
type fakeDial struct {
	inbox
	w                    *world
	handle               *Dial
	headers              map[string]link.Header
	overview             link.Overview // the last
	pings                []link.Ping
	silent, full, closed bool
}

func (d *fakeDial) Send(m protocol.Message) bool {
	require.LessOrEqual(d.w.t, len(protocol.Encode(m)), limits.DeviceJSONBytes)
	if ping, ok := m.(link.Ping); ok {
		d.pings = append(d.pings, ping)
	} else if overview, ok := m.(link.Overview); ok {
		d.overview = overview
	} else if !d.full {
		d.inbox = append(d.inbox, m)
	}
	if header, ok := m.(link.Header); ok {
		d.headers[header.ID] = header
	}
	return !d.full
}

func (d *fakeDial) SetWindow(int)          {}
func (d *fakeDial) Corrupt() int           { return 0 }
func (d *fakeDial) Close()                 { d.closed = true }
func (d *fakeDial) say(m protocol.Message) { d.w.FromDial(d.handle, m) }

func (d *fakeDial) unplug() {
	d.w.Detach(d.handle)
	d.w.fakes = without(d.w.fakes, d)
}

func (d *fakeDial) keepUp() {
	if len(d.pings) > 0 && !d.silent {
		d.say(link.Pong{Digest: d.pings[len(d.pings)-1].Digest, Done: d.w.rowDigest()})
		d.pings = nil
	}
}

func choice(h link.Header, decision protocol.Decision, picks ...[]int) link.Choice {
	return link.Choice{ID: h.ID, RequestID: h.RequestID, CRC: h.CRC, Decision: decision, Picks: picks}
}

// decide answers the last request that the dial was sent for a session.
func (d *fakeDial) decide(id string, decision protocol.Decision, picks ...[]int) {
	d.say(choice(d.headers[id], decision, picks...))
}

func greeting() link.Greeting {
	return link.Greeting{Product: link.Product, Proto: limits.Proto, MAC: "AA:BB:CC:DD:EE:FF"}
}

// plug attaches a link that has said nothing yet.
func (w *world) plug(socket Socket) *fakeDial {
	d := &fakeDial{w: w, headers: map[string]link.Header{}}
	socket.Listen = limits.PortSilence
	d.handle = w.Attach(d, socket)
	w.fakes = append(w.fakes, d)
	return d
}

// dial attaches a dial that has greeted and been sent the present, which it has cleared from its inbox.
func (w *world) dial() *fakeDial {
	d := w.plug(Socket{})
	d.say(greeting())
	d.take()
	return d
}
