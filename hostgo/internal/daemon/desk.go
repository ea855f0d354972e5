package daemon

import (
	"bufio"
	"context"
	"net"
	"sync"

	"agentdial/hostgo/internal/daemon/terminal"
	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/hub/deskview"
	"agentdial/hostgo/internal/protocol"
)

// serveDesk keeps a desk up to date, and carries out its acts until it leaves or sends anything else. Messages are
// encoded and written outside the lock, so a 4 MB diff or a desk that has stopped reading holds up nobody else.
func (d *daemon) serveDesk(conn net.Conn, reader *bufio.Reader, request protocol.DeskAttach) {
	send := func(m protocol.Message) { _, _ = conn.Write(protocol.Lines(m)) } // The next read shows that it has gone.
	var desk *deskview.Desk
	d.do(func(*hub.Hub) { desk = d.desks.Attach(request) })
	send(protocol.OK{})

	var tasks sync.WaitGroup
	defer tasks.Wait()
	defer conn.Close()
	defer d.do(func(*hub.Hub) { d.desks.Detach(desk) })
	ctx, leave := context.WithCancel(d.ctx)
	defer leave()
	tasks.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-desk.Ready():
			}
			var update protocol.DeskUpdate
			d.do(func(*hub.Hub) { update = d.desks.Update(desk) })
			if ctx.Err() == nil { // The connections of a hub that is leaving close, but its sessions have not ended.
				send(update)
			}
		}
	})

	for {
		line, _ := readLine(reader) // What could not be read does not decode.
		m, _ := protocol.FromControl.Decode(line)
		act, isAct := m.(protocol.DeskDo)
		if !isAct {
			return
		}
		var reply protocol.Message
		d.do(func(h *hub.Hub) {
			if s := h.Session(act.ID); s != nil && act.Act == protocol.DeskTerminal {
				place := terminal.Of(s)
				tasks.Go(func() { send(protocol.DeskDone{N: act.N, Text: place.Raise(ctx)}) })
			} else {
				reply = d.desks.Do(desk, act)
			}
		})
		if reply != nil {
			send(reply)
		}
	}
}

// showTerminal raises a terminal for a dial, outside the lock.
func (d *daemon) showTerminal(s *hub.Session, done func(line string)) {
	place := terminal.Of(s)
	d.tasks.Go(func() {
		line := place.Raise(d.ctx)
		d.do(func(*hub.Hub) { done(line) })
	})
}
