package daemon

import (
	"bufio"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"agentdial/hostgo/internal/daemon/speech"
	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/hub/dialview"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// serveControl takes one request. None of them carries input, an answer or a diagnostic to a dial.
func (d *daemon) serveControl(conn net.Conn) {
	reader := bufio.NewReader(conn)
	line, err := readLine(reader)
	if err != nil && !errors.Is(err, errLongLine) {
		return
	}
	var request protocol.Message
	if err == nil {
		request, err = protocol.FromControl.Decode(line)
	}
	// A client that has gone needs no reply, and the next read shows it.
	reply := func(m protocol.Message) { _, _ = conn.Write(protocol.Lines(m)) }
	switch request := request.(type) {
	case nil:
		d.do((*hub.Hub).CountRefusal)
		reply(result(err))
	case protocol.StatusGet:
		reply(d.status())
	case protocol.Attach:
		reply(protocol.OK{})
		d.attach(usb.New(readThrough{conn, reader}), dialview.Socket{Trusted: true, Listen: limits.PortSilence}).run()
	case protocol.Monitor:
		d.monitor(conn)
	case protocol.DeskAttach:
		d.serveDesk(conn, reader, request)
	case protocol.ClawJob:
		d.serveClaw(conn, reader, request)
	case protocol.ShellAttach:
		d.serveShell(conn, reader, request)
	case protocol.Tunnel:
		d.scopes.serveTunnel(conn, request, reply)
	case protocol.Quit:
		d.sockets.stopListening() // Whoever gets the reply must not reach this hub again.
		reply(protocol.OK{})
		d.stop()
	default:
		reply(result(d.carryOut(request)))
	}
}

func (d *daemon) carryOut(request protocol.Message) (err error) {
	switch request := request.(type) {
	case protocol.PortsRescan:
		d.ports.scan()
		d.radio.scan(true)
	case protocol.WiFi:
		d.do(func(*hub.Hub) { err = d.dials.JoinNetwork(request) })
	case protocol.Share:
		err = d.scopes.scanFor(request.Name)
	case protocol.BoardPair:
		d.do(func(*hub.Hub) { err = d.dials.Pair() })
	case protocol.BoardForget:
		d.do(func(*hub.Hub) { err = d.dials.Forget() })
	case protocol.DeskDo:
		err = errors.New("desk.do comes after desk, on the same connection")
	case protocol.Toast:
		d.do(func(*hub.Hub) { d.dials.Toast(request.Text) })
	}
	return err
}

func result(err error) protocol.Message {
	if err != nil {
		return protocol.Error{Message: err.Error()}
	}
	return protocol.OK{}
}

func (d *daemon) status() protocol.Status {
	var status protocol.Status
	d.do(func(*hub.Hub) {
		status = d.dials.Status()
		status.Desks = d.desks.Names()
	})
	status.PID, status.Ports = os.Getpid(), append(d.ports.problems(), d.radio.problems(status.Dials)...)
	status.Transcriber = speech.Overridden()
	if until := d.Home.PausedUntil(); time.Now().Before(until) {
		status.PausedUntil = until
	}
	return status
}

// readThrough is a connection whose first bytes may already be in a reader's buffer.
type readThrough struct {
	io.WriteCloser
	io.Reader
}
