package daemon

import (
	"bufio"
	"net"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/hub/dialview"
	"agentdial/hostgo/internal/protocol"
)

// serveShell passes a client's messages to a dial's shell until it leaves, or sends anything else.
func (d *daemon) serveShell(conn net.Conn, reader *bufio.Reader, request protocol.ShellAttach) {
	out := &outbox{conn: conn}
	defer out.flush()
	var session *dialview.Shell
	var err error
	d.do(func(*hub.Hub) { session, err = d.dials.AttachShell(request, out) })
	if err != nil {
		out.Send(result(err))
		return
	}
	for open := true; open; {
		line, _ := readLine(reader) // What could not be read does not decode.
		m, _ := protocol.FromControl.Decode(line)
		var in protocol.ShellIn
		if in, open = m.(protocol.ShellIn); !open {
			in.Kind = protocol.ShellClose
		}
		d.do(func(*hub.Hub) { d.dials.ToShell(session, in) })
	}
}
