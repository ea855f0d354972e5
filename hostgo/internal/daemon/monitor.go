package daemon

import (
	"encoding/json"
	"io"
	"net"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/redact"
)

// The ends of a line of traffic, besides the names of serial ports.
const (
	endHub     = "hub"
	endAdapter = "adapter"
	endVirtual = "virtual"
	endWiFi    = "wifi"
)

func (d *daemon) monitor(conn net.Conn) {
	out := &outbox{conn: conn}
	d.do(func(*hub.Hub) {
		out.Send(protocol.OK{})
		d.monitors[out] = true
	})
	_, _ = io.Copy(io.Discard, conn)
	d.do(func(*hub.Hub) { delete(d.monitors, out) })
	out.flush()
}

// trace shows a message to the monitors. The caller holds the lock.
func (d *daemon) trace(from, to string, m protocol.Message) {
	d.traceText(from, to, func() string { return outline(m) })
}

func (d *daemon) traceText(from, to string, text func() string) {
	if len(d.monitors) == 0 {
		return
	}
	line := protocol.Field{Chars: limits.LogLineBytes, Bytes: limits.LogLineBytes}.Cut(redact.Text(text()))
	for out := range d.monitors {
		out.Send(protocol.Traffic{From: from, To: to, Text: line})
	}
}

// publicFields are those that a monitor shows. A field that is not listed, such as any text, label or token, stays
// hidden, so a new one cannot leak by default.
var publicFields = []string{
	"id", "requestId", "harness", "caps", "pid", "ttl", "kind", "decision", "picks", "reason", "stop", "working",
	"asking", "quiet", "size", "offset", "more", "total", "digest", "n", "fw", "hw", "paired", "linked", "window",
}

// outline returns a message's type and its public fields.
func outline(m protocol.Message) string {
	if q, asks := m.(protocol.Question); asks {
		m = q.WithoutText() // Its reason is the agent's own text.
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(protocol.Encode(m), &fields) // What Encode writes is an object.
	line := m.Type()
	for _, name := range publicFields {
		if value, ok := fields[name]; ok {
			line += " " + name + "=" + protocol.Prefix(string(value), limits.NoteBytes)
		}
	}
	return line
}
