package board

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
)

// A Conn is firmware at the other end of a byte stream, driven one exchange at a time.
type Conn struct {
	Stream io.ReadWriter
	Pass   func(time.Duration) error // lets time go by on the dial

	decoder frame.Decoder
	frames  []frame.Frame // decoded and not yet looked at
	syncs   uint32
	logs    []string
	Pulls   []link.CardGet // not yet served
	Pixels  []byte         // of a screenshot
}

// Connect opens a serial port for some work, and closes it at Ctrl-C or when the dial keeps silent.
func (h *Host) Connect(ctx context.Context, port string, work func(*Conn) error) error {
	stream, err := usb.Open(port)
	if err != nil {
		return fmt.Errorf("%s: %w", port, err)
	}
	defer stream.Close()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(ctx, func() { _ = stream.Close() })()
	silence := time.AfterFunc(h.Timeout, func() {
		cancel(fmt.Errorf("no answer from %s in %v; if it is not a dial yet, run `agent-dial flash IMAGE`", port, h.Timeout))
	})
	defer silence.Stop()

	err = work(&Conn{
		Stream: watched{stream, func() { silence.Reset(h.Timeout) }},
		Pass:   func(length time.Duration) error { return Sleep(ctx, length) },
	})
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// watched reports each write, and writes all of it, as a serial port may take only part at a time.
type watched struct {
	io.ReadWriter
	onWrite func()
}

func (s watched) Write(data []byte) (written int, err error) {
	s.onWrite()
	for n := 0; written < len(data) && err == nil; written += n {
		n, err = s.ReadWriter.Write(data[written:])
	}
	return written, err
}

// Diag returns a diagnostic that has no fields.
func Diag(name string) []byte { return fmt.Appendf(nil, `{"t":"diag.%s"}`, name) }

// Exchange sends JSON frames in one write, and returns the last message of each type that the dial sent in return. A
// sync marks the end of those, and keeps the next exchange within the dial's window.
func (c *Conn) Exchange(payloads ...[]byte) (replies map[string][]byte, err error) {
	c.syncs++
	var frames []byte
	for _, payload := range append(payloads, protocol.Encode(link.Sync{N: c.syncs})) {
		encoded, err := frame.Encode(frame.JSON, payload)
		if err != nil {
			return nil, err
		}
		frames = append(frames, encoded...)
	}
	if _, err := c.Stream.Write(frames); err != nil {
		return nil, err
	}
	for replies = map[string][]byte{}; ; {
		t, payload, err := c.nextMessage()
		if err != nil {
			return nil, err
		}
		replies[t] = payload
		switch m, _ := link.FromDial.Decode(payload); m := m.(type) {
		case link.CardGet:
			c.Pulls = append(c.Pulls, m)
		case link.Synced:
			if m.N == c.syncs {
				return replies, nil
			}
		}
	}
}

func (c *Conn) nextMessage() (t string, payload []byte, err error) {
	buffer := make([]byte, 4096)
	for {
		for len(c.frames) == 0 {
			n, err := c.Stream.Read(buffer)
			if n == 0 && err != nil {
				return "", nil, fmt.Errorf("reading from the dial: %w", err)
			}
			c.frames = c.decoder.Feed(buffer[:n])
		}
		next := c.frames[0]
		c.frames = c.frames[1:]
		var head struct{ T string }
		switch {
		case next.Type == frame.Shot:
			c.Pixels = append(c.Pixels, next.Payload...)
		case next.Type == frame.Log:
			c.logs = append(c.logs, string(next.Payload))
		case next.Type == frame.JSON && json.Unmarshal(next.Payload, &head) == nil:
			return head.T, next.Payload, nil
		}
	}
}

// ErrNoReply means that a diagnostic got no answer.
var ErrNoReply = errors.New("the dial does not know this request")

// Ask sends a diagnostic and decodes the reply that has a given name.
func (c *Conn) Ask(request, reply string, into any) error {
	replies, err := c.Exchange(Diag(request))
	if err != nil {
		return err
	}
	payload, ok := replies["diag."+reply]
	if !ok {
		return fmt.Errorf("diag.%s: %w", request, ErrNoReply)
	}
	return json.Unmarshal(payload, into)
}

// Greet waits for a hello from a dial that has no hub. One that is still starting misses the ping, but greets unasked.
func (c *Conn) Greet() (hello link.Greeting, err error) {
	// Only a dial that believes in no hub answers a ping with hello.
	for _, payload := range [][]byte{Diag("reset"), protocol.Encode(link.Ping{})} {
		encoded, _ := frame.Encode(frame.JSON, payload) // It is short.
		if _, err := c.Stream.Write(encoded); err != nil {
			return hello, err
		}
	}
	for hello.Product != link.Product {
		t, payload, err := c.nextMessage()
		if err != nil {
			return hello, err
		}
		if t == hello.Type() {
			_ = json.Unmarshal(payload, &hello) // Another product's greeting is passed over.
		}
	}
	return hello, nil
}
