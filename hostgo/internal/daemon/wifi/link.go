// Package wifi is the hub's way to a dial over the network: the exchange of docs/wifi.md on one pinned TLS
// connection, and mDNS for a dial whose address has changed.
package wifi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
)

// Path is where a dial serves the exchange.
const Path = "/v1/exchange"

const (
	backlogBytes = 64 << 10
	// A board takes a body into its heap whole, so the hub stays far below the limit.
	batchBytes = 4 << 10
	// inFlight is a poll and the request that ends it. A dial can repeat that many replies.
	inFlight = 2
	// replyWait is how long a reply that is due may take before the connection counts as lost.
	replyWait = 3 * time.Second
	// A link that has lost its connection tries for mendFor, and then lets the hub know that the dial has gone.
	mendFor   = 4 * time.Second
	mendPause = 50 * time.Millisecond
)

// Receiver takes what arrives on a link, one call at a time.
type Receiver interface {
	Message(protocol.Message)
	// Audio takes the next samples of a recording, as the device link's PCM frames hold them.
	Audio(pcm []byte)
	// Refused takes the reason why a command was not understood.
	Refused(error)
}

// Link carries the device link's messages to the paired dial. Send and Close never block.
type Link struct {
	ctx    context.Context
	cancel context.CancelFunc
	queued chan struct{}

	mu      sync.Mutex
	backlog []json.RawMessage
	size    int

	// Only Run uses these.
	device     home.Device
	id, seq    int32
	recording  recording
	unanswered [][]byte // bodies, oldest first, which are sent again on a new connection
}

// NewLink returns a link that does nothing until Run.
func NewLink(device home.Device) *Link {
	l := &Link{device: device, queued: make(chan struct{}, 1), id: 1 + rand.Int32N(math.MaxInt32)}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	return l
}

// Send queues a message. If the backlog is full it drops all of it, this message included, and returns false.
func (l *Link) Send(m protocol.Message) bool {
	data := protocol.Encode(m)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.size += len(data); l.size > backlogBytes {
		l.backlog, l.size = nil, 0
		return false
	}
	l.backlog = append(l.backlog, data)
	l.wake()
	return true
}

func (l *Link) wake() {
	select {
	case l.queued <- struct{}{}:
	default:
	}
}

// SetWindow does nothing, since TCP has back-pressure.
func (*Link) SetWindow(int) {}

// Corrupt returns zero, since TLS lets nothing corrupt through.
func (*Link) Corrupt() int { return 0 }

// Close makes Run return.
func (l *Link) Close() { l.cancel() }

// Run carries the link until Close, when it returns nil, or until the dial is out of reach. It calls moved if it
// finds the dial at another address.
func (l *Link) Run(to Receiver, moved func(home.Device)) error {
	defer l.cancel()
	conn, found, err := find(l.ctx, l.device)
	if err == nil && found != l.device {
		l.device = found
		moved(found)
	}
	if err == nil {
		err = l.keepCarrying(conn, to)
	}
	if l.ctx.Err() != nil {
		return nil
	}
	return err
}

// keepCarrying replaces each connection that fails, for as long as that gets replies.
func (l *Link) keepCarrying(conn net.Conn, to Receiver) error {
	var err error
	for giveUp := time.Now().Add(mendFor); ; conn, err = connect(l.ctx, l.device) {
		if err == nil {
			var replied bool
			if replied, err = l.carry(conn, to); replied {
				giveUp = time.Now().Add(mendFor)
			}
		}
		if _, refused := errors.AsType[refusal](err); refused || time.Now().After(giveUp) {
			return err
		}
		select {
		case <-l.ctx.Done():
			return err
		case <-time.After(mendPause):
		}
	}
}

// carry uses one connection until it fails. A poll is always open on it. New messages go in a request behind that,
// which makes the dial end the poll.
func (l *Link) carry(conn net.Conn, to Receiver) (replied bool, err error) {
	defer conn.Close()
	defer context.AfterFunc(l.ctx, func() { _ = conn.Close() })()
	replies, done := make(chan reply), make(chan struct{})
	defer close(done)
	go readReplies(conn, replies, done)

	for sent := 0; ; {
		if len(l.unanswered) < inFlight {
			l.compose()
		}
		for ; sent < len(l.unanswered); sent++ {
			if err := l.post(conn, l.unanswered[sent], sent > 0); err != nil {
				return replied, err
			}
		}
		select {
		case <-l.queued:
		case r := <-replies:
			if r.err != nil {
				return replied, r.err
			}
			replied, sent, l.unanswered = true, sent-1, l.unanswered[1:]
			_ = conn.SetDeadline(time.Now().Add(limits.ExchangeWait + replyWait)) // A closed one fails the next read.
			l.recording.deliver(r.Commands, to)
		}
	}
}

// compose adds a request if there is something to say, or no poll.
func (l *Link) compose() {
	batch := l.takeBatch()
	if len(batch) == 0 && len(l.unanswered) > 0 {
		return
	}
	l.seq++
	l.unanswered = append(l.unanswered, fmt.Appendf(nil, `{"client":"hub","link":%d,"sound":1,"seq":%d,"wait":%d,"messages":[%s]}`,
		l.id, l.seq, limits.ExchangeWait.Milliseconds(), batch))
}

// takeBatch returns the oldest messages, with commas between them.
func (l *Link) takeBatch() []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	var batch []byte
	for len(l.backlog) > 0 && (batch == nil || len(batch)+len(l.backlog[0]) <= batchBytes) {
		batch = append(append(batch, l.backlog[0]...), ',')
		l.backlog, l.size = l.backlog[1:], l.size-len(l.backlog[0])
	}
	if len(l.backlog) > 0 {
		l.wake()
	}
	return bytes.TrimSuffix(batch, []byte(","))
}

// post writes a request. One that follows a poll makes that poll's reply due.
func (l *Link) post(conn net.Conn, body []byte, endsPoll bool) error {
	wait := replyWait
	if !endsPoll {
		wait += limits.ExchangeWait
	}
	request, err := http.NewRequestWithContext(l.ctx, http.MethodPost, "https://"+address(l.device)+Path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+l.device.Token)
	request.Header.Set("Content-Type", "application/json")
	_ = conn.SetDeadline(time.Now().Add(wait)) // A closed connection fails the write.
	return request.Write(conn)
}
