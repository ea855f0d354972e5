package web

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/coder/websocket"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/redact"
)

// deskBytes is the most that a page may send in one message.
const deskBytes = 128 << 10

// What the desk socket carries to a page, besides the hub's updates and replies. assets/desk/link.js has the same
// shapes.
type (
	// welcome is the first message.
	welcome struct {
		Command   string   `json:"command"`
		Demo      bool     `json:"demo"`
		Dial      bool     `json:"dial"`
		Phone     bool     `json:"phone"`
		GuardMs   int64    `json:"guardMs"`
		MostBytes int      `json:"mostBytes"`
		Replies   []string `json:"replies,omitempty"` // the person's own
	}

	// hubGone means that every session is unknown until the next update, which has them all.
	hubGone struct{}

	formattedTurn struct {
		protocol.DeskTurn
		HTML string `json:"html,omitempty"` // of the answer
	}

	formattedRequest struct {
		protocol.DeskRequest
		HTML string `json:"html,omitempty"` // of a plan
	}
)

func (welcome) Type() string { return "welcome" }
func (hubGone) Type() string { return "hub.gone" }

// deskSocket is one open page.
type deskSocket struct {
	*Page
	open    context.Context
	socket  *websocket.Conn
	visitor Visitor
	link    atomic.Pointer[client.DeskLink] // nil while there is no hub
}

func (p *Page) serveDesk(open context.Context, socket *websocket.Conn, visitor Visitor) {
	open, leave := context.WithCancel(open)
	defer leave()
	d := &deskSocket{Page: p, open: open, socket: socket, visitor: visitor}
	socket.SetReadLimit(deskBytes)
	settings, _ := p.Hub.Home.Settings() // `agent-dial replies` says what is wrong with the file.
	d.send(welcome{p.Command, p.Demo, p.Dial != nil, p.Phone, limits.Guard.Milliseconds(), deskBytes, settings.Replies})
	go client.Reattach(open, d.relay)
	if p.Settings != nil {
		go d.sendSettings()
	}
	for {
		if _, data, err := socket.Read(open); err != nil || !d.handle(data) {
			return
		}
	}
}

// send leaves a failure to the next read.
func (d *deskSocket) send(m protocol.Message) {
	_ = d.socket.Write(d.open, websocket.MessageText, protocol.Encode(m))
}

// relay passes on what a hub says until it or the page has gone.
func (d *deskSocket) relay() (attached bool) {
	link, err := d.Hub.Desk(d.open, protocol.DeskAttach{Name: d.visitor.Name, Screen: true})
	if err != nil {
		return false
	}
	defer link.Close()
	defer d.send(hubGone{})
	d.link.Store(link)
	defer d.link.Store(nil)
	for {
		m, err := link.Receive(d.open)
		if err != nil {
			return true
		}
		d.send(format(m))
	}
}

// format masks a turn's secrets, as a dial does, and renders Markdown. A request stays verbatim.
func format(m protocol.Message) protocol.Message {
	switch m := m.(type) {
	case protocol.DeskTurn:
		m.Prompt, m.Answer, m.Failure = redact.Text(m.Prompt), redact.Text(m.Answer), redact.Text(m.Failure)
		return formattedTurn{m, renderMarkdown(m.Answer)}
	case protocol.DeskRequest:
		if m.Request.Kind == protocol.RequestPlan {
			return formattedRequest{m, renderMarkdown(m.Request.Detail)}
		}
	case protocol.DeskDone:
		m.Text = redact.Text(m.Text)
		return m
	}
	return m
}

func (d *deskSocket) sendSettings() {
	for {
		settings, changed := d.Settings.Watch(d.visitor)
		d.send(settings)
		select {
		case <-changed:
		case <-d.open.Done():
			return
		}
	}
}

// handle acts on a page's message, and reports whether it was one.
func (d *deskSocket) handle(data []byte) bool {
	var m struct {
		T string
		protocol.DeskDo
	}
	if json.Unmarshal(data, &m) != nil {
		return false
	}
	done := protocol.DeskDone{N: m.N}
	switch link := d.link.Load(); {
	case m.T == "ping":
	case m.T == "record":
		d.send(readRecord(d.Hub.Home, m.N))
		return true
	case m.T == "settings" && d.Settings != nil:
		if err := d.Settings.Change(d.visitor, data); err != nil {
			done.Refusal = err.Error()
		}
	case m.T != m.Type():
		return false
	case link != nil && link.Send(d.open, m.DeskDo) == nil:
		return true
	default:
		done.Refusal = "The hub is not running."
	}
	d.send(done)
	return true
}
