package daemon

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

var errLongLine = fmt.Errorf("a line has %d bytes at most", limits.AdapterLineBytes)

// readLine returns the next line that is not blank; the last needs no line break. It gives up on a long line as soon
// as that is past the limit. The result is good until the next read.
func readLine(reader *bufio.Reader) ([]byte, error) {
	var long []byte
	for {
		line, err := reader.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if more || long != nil {
			long = append(long, line...)
			line = long
		}
		if len(bytes.TrimSuffix(line, []byte("\n"))) > limits.AdapterLineBytes {
			return nil, errLongLine
		}
		if more {
			continue
		}
		// Some shells start what they write with a byte order mark.
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			return line, nil
		}
		if long = nil; err != nil {
			return nil, err
		}
	}
}

// adapterPeer is the hub's way to one adapter.
type adapterPeer struct {
	daemon *daemon
	out    outbox
}

func (p *adapterPeer) Send(m protocol.Message) {
	if p.daemon.ctx.Err() != nil {
		return // A hub that is leaving closes no request: the asker takes it to the next.
	}
	p.daemon.trace(endHub, endAdapter, m)
	p.out.Send(m)
}

func (d *daemon) serveAdapter(conn net.Conn) { d.serveScoped(nil, conn) }

func (d *daemon) serveScoped(scope *hub.Scope, conn net.Conn) {
	peer := &adapterPeer{d, outbox{conn: conn}}
	var adapter *hub.Adapter
	d.do(func(h *hub.Hub) { adapter = h.ConnectFrom(scope, peer) })
	defer peer.out.flush()
	defer d.do(func(h *hub.Hub) { h.Disconnect(adapter) })

	reader := bufio.NewReader(conn)
	for {
		line, err := readLine(reader)
		if errors.Is(err, errLongLine) {
			d.do(func(h *hub.Hub) { h.Refuse(adapter, nil, err) })
		}
		if err != nil {
			return
		}
		m, err := protocol.FromAdapter.Decode(line)
		d.do(func(h *hub.Hub) {
			if err != nil {
				h.Refuse(adapter, nil, err)
				return
			}
			d.trace(endAdapter, endHub, m)
			h.FromAdapter(adapter, m)
		})
	}
}
