package hub

import (
	"slices"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// firstGreeting is how long a board that was already plugged in takes to greet a new hub.
const firstGreeting = limits.Greet + time.Second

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
	pingedAt   time.Time
	pinged     uint32            // the digest in the last ping
	offered    map[string]string // the request id in each session's last header
	take       *take             // what it records, or waits for
	clawJobs   []*ClawJob
	shells     []*Shell
	reserved   int // places that it keeps for other sources

	welcomed                 bool
	behind                   bool // It gets nothing until the present.
	owesWelcome, owesPresent bool
	quietUntil               time.Time
}

// Heard reports whether the link's other end ever showed itself to be a dial.
func (d *Dial) Heard() bool { return d.heard }

// Attach returns the handle for a new link.
func (h *Hub) Attach(link Link, socket Socket) *Dial {
	d := &Dial{link: link, socket: socket, offered: map[string]string{}, attachedAt: h.env.Now()}
	d.deadline = d.attachedAt.Add(socket.Listen)
	h.dials = append(h.dials, d)
	h.tickBy(d.deadline)
	if socket.Trusted {
		h.ping(d) // A dial that is not linked answers with its greeting.
		h.welcome(d)
		h.sendPresent(d)
	}
	return d
}

// Detach forgets a link. If it was the last dial, requests that need one give it a while to return.
func (h *Hub) Detach(d *Dial) {
	h.dials, d.take = without(h.dials, d), nil
	d.failClawJobs()
	d.failShells()
	h.reserve(d, 0)
	if !d.heard {
		return
	}
	h.noteLeaving()
	if h.attached() == 0 {
		h.setDialDeadlines(h.env.Now().Add(limits.DialReturn))
	}
}

func (h *Hub) setDialDeadlines(deadline time.Time) {
	for _, r := range h.requests {
		if r.needsDial {
			r.dialDeadline = deadline
			h.tickBy(deadline)
		}
	}
}

// attached counts the dials that a person could answer on.
func (h *Hub) attached() int {
	count := 0
	for _, d := range h.dials {
		if d.heard {
			count++
		}
	}
	return count
}

// FromDial acts on one message.
func (h *Hub) FromDial(d *Dial, m protocol.Message) {
	greeting, greets := m.(link.Greeting)
	if greets && (greeting.Product != link.Product || greeting.Proto != limits.Proto) || !greets && !d.welcomed {
		return
	}
	if !d.heard {
		d.heard = true
		h.setDialDeadlines(time.Time{})
	}
	d.deadline = h.env.Now().Add(limits.PortSilence)

	switch m := m.(type) {
	case link.Greeting:
		h.greeted(d, m)
	case link.Pong:
		h.heal(d, m)
		h.reserve(d, m.Reserved)
	case link.AgentsList:
		d.owesPresent = true
	case protocol.WiFiState:
		h.noteNetwork(d, m)
	case protocol.ClawOut:
		h.passClawOut(d, m)
	case protocol.ShellOut:
		h.passShellOut(d, m)
	case link.VoiceBegin:
		h.beginTake(d, m)
	case link.VoiceEnd:
		h.endTake(d)
	case link.VoiceAbort:
		d.take = nil
	default:
		h.fromPerson(d, m)
	}
	h.settle(d)
}

func (h *Hub) fromPerson(d *Dial, m protocol.Message) {
	onShown := func(id string, act func(*session)) {
		if s := h.sessions[id]; s != nil && s.shown {
			act(s)
		}
	}
	switch m := m.(type) {
	case link.Focus:
		onShown(m.ID, h.seen)
	case link.AgentOpen:
		onShown(m.ID, h.seen)
	case protocol.TurnSend:
		if h.validIDs(m.ID) {
			h.sendTyped(d, m)
		}
	case protocol.TurnStop:
		if s := h.sessions[m.ID]; s != nil {
			h.stop(d, s)
		}
	case link.CardTouch:
		if r := h.offeredTo(d, m.ID, m.RequestID); r != nil {
			h.extendHold(r)
		}
	case link.CardGet:
		if h.validIDs(m.ID, m.RequestID) {
			h.sendCardPart(d, m)
		}
	case link.Choice:
		if h.validIDs(m.ID, m.RequestID) {
			h.choose(d, m)
		}
	}
}

// validIDs counts a refusal if any id is not valid.
func (h *Hub) validIDs(ids ...string) bool {
	if slices.ContainsFunc(ids, func(id string) bool { return !protocol.ValidID(id) }) {
		h.CountRefusal()
		return false
	}
	return true
}

func (h *Hub) greeted(d *Dial, m link.Greeting) {
	d.greeting = m
	h.reserve(d, m.Reserved)
	d.link.SetWindow(m.Window)
	if !m.Linked {
		d.take, d.asked = nil, 0 // It has restarted.
		d.failClawJobs()
		d.failShells()
	}
	if !m.Linked || !d.welcomed {
		d.owesWelcome, d.owesPresent = true, true
	}
	if d.socket.Port != "" {
		h.reviewPairing(d)
	}
	h.preferCable()
}

func (h *Hub) ping(d *Dial) {
	d.pinged, d.pingedAt = h.digest(), h.env.Now()
	d.nextPing = d.pingedAt.Add(limits.Ping)
	h.send(d, link.Ping{Digest: d.pinged})
}

// Toast shows a line on every dial.
func (h *Hub) Toast(text string) { h.broadcast(protocol.Toast{Text: link.ToastText.Cut(text)}) }
