package daemon

import (
	"bufio"
	"net"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/hub/dialview"
	"agentdial/hostgo/internal/protocol"
)

// serveClaw runs a job on a dial's resident agent until the client says anything more, or leaves.
func (d *daemon) serveClaw(conn net.Conn, reader *bufio.Reader, request protocol.ClawJob) {
	out := &outbox{conn: conn}
	defer out.flush()
	var job *dialview.ClawJob
	var err error
	d.do(func(*hub.Hub) { job, err = d.dials.StartClaw(request, out) })
	if err != nil {
		out.Send(result(err))
		return
	}
	_, _ = reader.ReadByte() // Whatever ends the read means the same.
	d.do(func(*hub.Hub) { d.dials.StopClaw(job) })
}
