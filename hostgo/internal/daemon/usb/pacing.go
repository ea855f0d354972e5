package usb

import (
	"time"

	"agentdial/hostgo/internal/protocol/link"
)

// write sends the backlog, stopping for a sync whenever the dial's window would overflow.
func (c *Conn) write() {
	defer c.Close()
	var syncs uint32
	unconfirmed := 0
	for {
		data, open := c.next()
		if !open {
			return
		}
		if window := int(c.window.Load()); window > 0 && unconfirmed > 0 && unconfirmed+len(data)+syncBytes > window {
			syncs++
			if !c.put(encode(link.Sync{N: syncs})) || !c.await(syncs) {
				return
			}
			unconfirmed = 0
		}
		if !c.put(data) {
			return
		}
		unconfirmed = min(unconfirmed+len(data), backlogBytes) // It must not overflow on a link with no window.
	}
}

// next waits for a frame, or returns false once the link is closed.
func (c *Conn) next() ([]byte, bool) {
	for {
		c.mu.Lock()
		if len(c.backlog) > 0 {
			data := c.backlog[0]
			c.backlog, c.size = c.backlog[1:], c.size-len(data)
			c.mu.Unlock()
			return data, true
		}
		c.mu.Unlock()
		select {
		case <-c.queued:
		case <-c.done:
			return nil, false
		}
	}
}

// put writes all of data, as a serial port may take only part at a time.
func (c *Conn) put(data []byte) bool {
	for len(data) > 0 {
		n, err := c.stream.Write(data)
		if err != nil {
			return false
		}
		data = data[n:]
	}
	return true
}

// await waits for the answer to a sync, but not for ever: it may have been lost. It returns false on a closed link.
func (c *Conn) await(sync uint32) bool {
	timeout := time.After(syncWait)
	for {
		select {
		case n := <-c.synced:
			if n == sync {
				return true
			}
		case <-timeout:
			return true
		case <-c.done:
			return false
		}
	}
}
