package daemon

import (
	"net"
	"sync"
	"time"

	"agentdial/hostgo/internal/protocol"
)

const (
	// Past spareBytes of backlog a client misses what it can do without, and past outboxBytes it is cut off.
	spareBytes  = 64 << 10
	outboxBytes = 256 << 10
	flushWait   = time.Second
)

// outbox writes lines to a client that may have stopped reading. It needs no goroutine while it is empty.
type outbox struct {
	conn    net.Conn
	writer  sync.WaitGroup
	mu      sync.Mutex
	backlog []byte
	writing bool
}

// Send never blocks.
func (o *outbox) Send(m protocol.Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.backlog) > spareBytes && dispensable(m) {
		return
	}
	if len(o.backlog) > outboxBytes {
		_ = o.conn.Close()
		return
	}
	o.backlog = append(o.backlog, protocol.Lines(m)...)
	if !o.writing {
		o.writing = true
		o.writer.Go(o.write)
	}
}

// dispensable lets a script that only ever writes stay connected.
func dispensable(m protocol.Message) bool {
	switch m.(type) {
	case protocol.Mailbox, protocol.Error, protocol.Traffic:
		return true
	}
	return false
}

func (o *outbox) write() {
	for {
		o.mu.Lock()
		data := o.backlog
		o.backlog, o.writing = nil, len(data) > 0
		o.mu.Unlock()
		if len(data) == 0 {
			return
		}
		// A hook often leaves before its reply, and what it sent still counts. Only the reader ends a connection.
		_, _ = o.conn.Write(data)
	}
}

// flush gives the last lines a moment to leave. Nothing may be sent after it.
func (o *outbox) flush() {
	_ = o.conn.SetWriteDeadline(time.Now().Add(flushWait))
	o.writer.Wait()
}
