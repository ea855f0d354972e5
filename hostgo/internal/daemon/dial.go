package daemon

import (
	"cmp"
	"context"
	"errors"

	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/hub/dialview"
	"agentdial/hostgo/internal/protocol"
)

// dialPeer joins one link, of any kind, to the state machine.
type dialPeer struct {
	dialview.Link
	daemon *daemon
	dial   *dialview.Dial
	name   string
	carry  func() // It returns when the link has ended.
}

func (d *daemon) attach(conn *usb.Conn, socket dialview.Socket) *dialPeer {
	p := d.attachLink(conn, cmp.Or(socket.Port, endVirtual), socket)
	p.carry = func() { conn.Run(p) }
	return p
}

// attachLink leaves it to the caller to set carry.
func (d *daemon) attachLink(conn dialview.Link, name string, socket dialview.Socket) *dialPeer {
	d.refreshOptions()
	p := &dialPeer{Link: conn, daemon: d, name: name}
	d.do(func(*hub.Hub) { p.dial = d.dials.Attach(p, socket) })
	return p
}

// run carries the link until it ends, and reports whether there was a dial on it.
func (p *dialPeer) run() (heard bool) {
	defer context.AfterFunc(p.daemon.ctx, p.Close)()
	p.carry()
	p.daemon.do(func(*hub.Hub) {
		heard = p.dial.Heard()
		p.daemon.dials.Detach(p.dial)
	})
	if heard {
		p.daemon.Log.Info("dial left", "on", p.name)
	}
	return heard
}

func (p *dialPeer) Send(m protocol.Message) bool {
	if p.daemon.ctx.Err() != nil {
		return true // The connections of a hub that is leaving close, but its sessions have not ended.
	}
	p.daemon.trace(endHub, p.name, m)
	return p.Link.Send(m)
}

func (p *dialPeer) Message(m protocol.Message) {
	var arrived bool
	p.daemon.do(func(*hub.Hub) {
		p.daemon.trace(p.name, endHub, m)
		before := p.dial.Heard()
		p.daemon.dials.FromDial(p.dial, m)
		arrived = p.dial.Heard() != before
	})
	if arrived {
		p.daemon.Log.Info("dial attached", "on", p.name)
	}
}

func (p *dialPeer) Audio(pcm []byte) {
	p.daemon.do(func(*hub.Hub) { p.daemon.dials.Audio(p.dial, pcm) })
}

func (p *dialPeer) Log(line string) {
	p.daemon.do(func(*hub.Hub) { p.daemon.traceText(p.name, endHub, func() string { return "log " + line }) })
}

// Refused does not count a message that only a newer dial knows.
func (p *dialPeer) Refused(err error) {
	if !errors.Is(err, protocol.ErrUnknownType) {
		p.daemon.do((*hub.Hub).CountRefusal)
	}
}
