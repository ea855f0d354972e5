package dialview

import (
	"slices"
	"time"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// Link is the way to a dial. No method may block.
type Link interface {
	// Send returns false if the dial had fallen so far behind that what was waiting has been dropped.
	Send(protocol.Message) bool
	// SetWindow passes on the dial's window; see docs/contributing/device-link.md.
	SetWindow(bytes int)
	// Close must lead to a call of Detach.
	Close()
	// Corrupt counts the frames that arrived with a bad CRC.
	Corrupt() int
}

// Socket describes where a link is plugged in.
type Socket struct {
	// Port is the serial port, or empty for a dial that is local or on Wi-Fi.
	Port string
	// WiFi is the MAC address of the paired dial, if the link is to that over Wi-Fi.
	WiFi string
	// Trusted means that it may be written to before it greets.
	Trusted bool
	// Listen is how long it has to be heard from.
	Listen time.Duration
}

// Dial is one link, with or without a dial at its end.
type Dial struct {
	link     Link
	socket   Socket
	greeting link.Greeting
	pairing
	radio

	heard      bool // It has shown itself to be a dial.
	attachedAt time.Time
	deadline   time.Time
	nextPing   time.Time
	pongedAt   time.Time
	pingedAt   time.Time
	pinged     uint32 // the digest in the last ping
	pingedRevs uint32
	urgentAt   time.Time         // when it was last told that someone waits, until a pong shows that it knows
	offered    map[string]string // the request id in each session's last header
	recording  *recording        // what it records, or waits for
	clawJobs   []*ClawJob
	shells     []*Shell
	reserved   int // places that it keeps for other sources

	welcomed                  bool
	behind                    bool // Messages to it were dropped, so it gets no more until a whole snapshot.
	owesWelcome, owesSnapshot bool
	quietUntil                time.Time
}

// Heard reports whether the link's other end ever showed itself to be a dial.
func (d *Dial) Heard() bool { return d.heard }

// Attach returns the handle for a new link.
func (v *View) Attach(link Link, socket Socket) *Dial {
	d := &Dial{link: link, socket: socket, offered: map[string]string{}, attachedAt: v.hub.Now()}
	d.deadline = d.attachedAt.Add(socket.Listen)
	v.dials = append(v.dials, d)
	v.hub.TickBy(d.deadline)
	if socket.Trusted {
		v.ping(d) // A dial that is not linked answers with its greeting.
		v.welcome(d)
		v.sendSnapshot(d)
	}
	return d
}

// Detach forgets a link. If it was the last dial, requests that need one give it a while to return.
func (v *View) Detach(d *Dial) {
	v.dials, d.recording = without(v.dials, d), nil
	d.failClawJobs()
	d.failShells()
	v.reserve(d, 0)
	if d.heard {
		v.hub.ScreensChanged()
	}
}

// FromDial acts on one message.
func (v *View) FromDial(d *Dial, m protocol.Message) {
	greeting, greets := m.(link.Greeting)
	if greets && (greeting.Product != link.Product || greeting.Proto != limits.Proto) || !greets && !d.welcomed {
		return
	}
	if !d.heard {
		d.heard = true
		v.hub.ScreensChanged()
	}
	d.deadline = v.hub.Now().Add(limits.PortSilence)

	switch m := m.(type) {
	case link.Greeting:
		v.greeted(d, m)
	case link.Pong:
		v.heal(d, m)
		v.reserve(d, m.Reserved)
	case link.AgentsList:
		d.owesSnapshot = true
	case protocol.WiFiState:
		v.noteNetwork(d, m)
	case link.ClawCard:
		v.recordClawCard(d, m)
	case protocol.ClawOut:
		v.passClawOut(d, m)
	case protocol.ShellOut:
		v.passShellOut(d, m)
	case link.VoiceBegin:
		v.beginRecording(d, m)
	case link.VoiceEnd:
		v.endRecording(d)
	case link.VoiceSend:
		v.confirmRecording(d)
	case link.VoiceAbort:
		v.discardRecording(d)
	default:
		v.fromPerson(d, m)
	}
	v.settle(d)
}

func (v *View) fromPerson(d *Dial, m protocol.Message) {
	onShown := func(id string, act func(*hub.Session)) {
		if s := v.tiles[id]; s != nil && s.shown {
			act(s.Session)
		}
	}
	switch m := m.(type) {
	case link.Focus:
		onShown(m.ID, v.hub.Seen)
	case link.AgentOpen:
		onShown(m.ID, v.hub.Seen)
	case protocol.TurnSend:
		if v.validIDs(m.ID) {
			v.sendTyped(d, m)
		}
	case protocol.TurnStop:
		if s := v.tiles[m.ID]; s != nil {
			v.stop(d, s)
		}
	case link.TerminalShow:
		onShown(m.ID, func(s *hub.Session) { v.showTerminal(d, s) })
	case link.CardTouch:
		if r := v.offeredTo(d, m.ID, m.RequestID); r != nil {
			v.hub.ExtendHold(r)
		}
	case link.TextGet:
		if v.validIDs(m.ID) {
			v.sendTextPart(d, m)
		}
	case link.CardGet:
		if v.validIDs(m.ID, m.RequestID) {
			v.sendCardPart(d, m)
		}
	case link.Choice:
		if v.validIDs(m.ID, m.RequestID) {
			v.choose(d, m)
		}
	}
}

// stop tells a dial the session's true state if there was no turn to stop.
func (v *View) stop(d *Dial, s *tile) {
	if !v.hub.Stop(s.Session) {
		v.send(d, v.state(s))
	}
	if s.CutOff() {
		v.send(d, protocol.Toast{Text: hub.NotStopped})
	}
}

// validIDs counts a refusal if any id is not valid.
func (v *View) validIDs(ids ...string) bool {
	if slices.ContainsFunc(ids, func(id string) bool { return !protocol.ValidID(id) }) {
		v.hub.CountRefusal()
		return false
	}
	return true
}

func (v *View) greeted(d *Dial, m link.Greeting) {
	if m.NeedsBasicCards() && !d.greeting.NeedsBasicCards() {
		for id, requestID := range d.offered { // These were announced before the dial had said what it is.
			v.send(d, protocol.QuestionClose{ID: id, RequestID: requestID})
			d.owesSnapshot = true
		}
	}
	d.greeting = m
	v.reserve(d, m.Reserved)
	d.link.SetWindow(m.Window)
	if !m.Linked {
		d.recording, d.asked = nil, 0 // It has restarted.
		d.failClawJobs()
		d.failShells()
	}
	if !m.Linked || !d.welcomed {
		d.owesWelcome, d.owesSnapshot = true, true
	}
	if d.socket.Port != "" {
		v.reviewPairing(d)
	}
	v.preferCable()
}

func (v *View) ping(d *Dial) {
	d.pinged, d.pingedRevs, d.pingedAt = v.digest(), v.revs(), v.hub.Now()
	if d.nextPing = d.pingedAt.Add(limits.Ping); !d.urgentAt.IsZero() {
		d.nextPing = d.pingedAt.Add(urgentRetry)
	}
	v.send(d, link.Ping{Digest: d.pinged})
}

// Toast shows a line on every dial.
func (v *View) Toast(text string) { v.broadcast(protocol.Toast{Text: link.ToastText.Cut(text)}) }
