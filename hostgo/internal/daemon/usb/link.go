// Package usb carries frames between the hub and a dial over any byte stream, and finds and opens serial ports.
package usb

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
)

const (
	// backlogBytes holds the whole present twice over, and bounds how long a new card waits behind older news.
	backlogBytes = 64 << 10
	syncWait     = time.Second
	// syncBytes is the size of the longest sync frame.
	syncBytes = len(`{"t":"sync","n":4294967295}`) + frame.Overhead
)

// Conn is one link. Send, SetWindow and Close never block, whatever the other end does.
type Conn struct {
	stream  io.ReadWriteCloser
	window  atomic.Int64
	corrupt atomic.Int64

	mu      sync.Mutex
	backlog [][]byte
	size    int

	queued chan struct{}
	synced chan uint32
	done   chan struct{}
	close  sync.Once
}

// New returns a link over a stream, which Run closes.
func New(stream io.ReadWriteCloser) *Conn {
	return &Conn{stream: stream, queued: make(chan struct{}, 1), synced: make(chan uint32, 4), done: make(chan struct{})}
}

// Send queues a message. If the backlog is full it drops all of it, this message included, and returns false.
func (c *Conn) Send(m protocol.Message) bool {
	data := encode(m)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size += len(data); c.size > backlogBytes {
		c.backlog, c.size = nil, 0
		return false
	}
	c.backlog = append(c.backlog, data)
	select {
	case c.queued <- struct{}{}:
	default:
	}
	return true
}

// encode returns nothing for a message that no frame could hold. The hub cuts its text so that there is none.
func encode(m protocol.Message) []byte {
	data, _ := frame.Encode(frame.JSON, protocol.Encode(m))
	return data
}

// SetWindow limits the bytes that the dial has not yet confirmed. Zero means no limit.
func (c *Conn) SetWindow(bytes int) { c.window.Store(int64(bytes)) }

// Corrupt counts the frames that arrived with a bad CRC.
func (c *Conn) Corrupt() int { return int(c.corrupt.Load()) }

// Close makes Run return.
func (c *Conn) Close() { c.close.Do(func() { close(c.done) }) }

// Receiver takes what arrives on a link, one call at a time.
type Receiver interface {
	Message(protocol.Message)
	Log(line string)
	Audio(pcm []byte)
	// Refused takes the reason why a frame was not understood.
	Refused(error)
}

// Run carries the link until the stream fails or Close is called, and then closes the stream.
func (c *Conn) Run(to Receiver) {
	defer c.stream.Close()
	defer c.Close()
	go c.write()
	chunks := make(chan []byte)
	go c.read(chunks)

	var decoder frame.Decoder
	for {
		var quiet <-chan time.Time
		if decoder.Pending() {
			quiet = time.After(limits.FrameQuiet)
		}
		var frames []frame.Frame
		select {
		case chunk := <-chunks:
			frames = decoder.Feed(chunk)
		case <-quiet:
			frames = decoder.Abandon()
		case <-c.done:
			return
		}
		c.corrupt.Store(int64(decoder.Corrupt))
		for _, f := range frames {
			c.deliver(f, to)
		}
	}
}

func (c *Conn) read(chunks chan<- []byte) {
	defer c.Close()
	buffer := make([]byte, 4096)
	for {
		n, err := c.stream.Read(buffer)
		select {
		case chunks <- append([]byte(nil), buffer[:n]...):
		case <-c.done:
			return
		}
		if err != nil {
			return
		}
	}
}

func (c *Conn) deliver(f frame.Frame, to Receiver) {
	switch f.Type {
	case frame.Log:
		to.Log(string(f.Payload))
	case frame.PCM:
		to.Audio(f.Payload)
	case frame.JSON:
		m, err := link.FromDial.Decode(f.Payload)
		if err != nil {
			to.Refused(err)
			return
		}
		if synced, ok := m.(link.Synced); ok {
			select {
			case c.synced <- synced.N:
			default:
			}
		}
		to.Message(m)
	}
}
