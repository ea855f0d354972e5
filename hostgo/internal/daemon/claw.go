package daemon

import (
	"bufio"
	"net"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
)

// serveClaw runs a job on a dial's resident agent until the client says anything more, or leaves.
func (d *daemon) serveClaw(conn net.Conn, reader *bufio.Reader, request protocol.ClawJob) {
	out := &outbox{conn: conn}
	defer out.flush()
	var job *hub.ClawJob
	var err error
	d.do(func(h *hub.Hub) { job, err = h.StartClaw(request, out) })
	if err != nil {
		out.Send(result(err))
		return
	}
	_, _ = reader.ReadByte() // Whatever ends the read means the same.
	d.do(func(h *hub.Hub) { h.StopClaw(job) })
}
