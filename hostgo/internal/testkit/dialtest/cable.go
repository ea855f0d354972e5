package dialtest

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"

	"agentdial/hostgo/internal/protocol/link/frame"
)

// cable lies between a hub and the firmware. It passes whole frames, so that a test can put diagnostics between
// them, and it keeps the replies to those from the hub.
type cable struct {
	replies chan []byte
	asked   atomic.Bool // the next reply to a diagnostic is the test's
	held    sync.Mutex  // While it is locked, nothing of the hub's is read.

	mu       sync.Mutex
	wire     Wire // nil for a sound one
	firmware io.Writer
	toHub    chan []byte // nil while no hub is connected
}

// A Wire returns the bytes that arrive for a frame between hub and dial. It gets one call at a time.
type Wire func(f frame.Frame) []byte

// frames is a writer that takes a byte stream apart.
type frames struct {
	decoder frame.Decoder
	each    func(frame.Frame)
}

func (f *frames) Write(data []byte) (int, error) {
	for _, decoded := range f.decoder.Feed(data) {
		f.each(decoded)
	}
	return len(data), nil
}

func encode(batch ...frame.Frame) []byte {
	var stream []byte
	for _, f := range batch {
		encoded, _ := frame.Encode(f.Type, f.Payload) // It is a diagnostic, or came out of a frame, so it fits.
		stream = append(stream, encoded...)
	}
	return stream
}

func (c *cable) toFirmware(batch ...frame.Frame) { c.write(encode(batch...)) }

func (c *cable) fromHub(f frame.Frame) {
	c.held.Lock()
	defer c.held.Unlock()
	c.mu.Lock()
	data := c.carried(f)
	c.mu.Unlock()
	c.write(data)
}

func (c *cable) carried(f frame.Frame) []byte {
	if c.wire == nil {
		return encode(f)
	}
	return c.wire(f)
}

func (c *cable) write(data []byte) {
	c.mu.Lock()
	firmware := c.firmware
	c.mu.Unlock()
	_, _ = firmware.Write(data) // A board that is restarting loses what is sent to it.
}

func (c *cable) fromFirmware(f frame.Frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	to, data := c.replies, f.Payload
	if f.Type != frame.JSON || !bytes.HasPrefix(f.Payload, []byte(`{"t":"diag.`)) || !c.asked.Swap(false) {
		to, data = c.toHub, c.carried(f)
	}
	select {
	case to <- data:
	default: // A board drops what nobody reads.
	}
}

// connect carries frames to and from a hub until its end closes.
func (c *cable) connect(hub io.ReadWriteCloser) {
	toHub := make(chan []byte, 4096)
	c.mu.Lock()
	c.toHub = toHub
	c.mu.Unlock()

	var writing sync.WaitGroup
	writing.Go(func() {
		for data := range toHub {
			_, _ = hub.Write(data) // The read below notices a hub that has gone.
		}
	})
	_, _ = io.Copy(&frames{each: c.fromHub}, hub)

	c.mu.Lock()
	c.toHub = nil
	c.mu.Unlock()
	close(toHub)
	_ = hub.Close()
	writing.Wait()
}
