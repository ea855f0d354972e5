package client

import (
	"context"
	"time"

	"agentdial/hostgo/internal/protocol"
)

// The wait before attaching again doubles while attempts fail.
const (
	firstRetry = 50 * time.Millisecond
	lastRetry  = 2 * time.Second
)

// Reattach calls serve until the context ends. serve attaches to a hub, returns when that has gone, and reports
// whether it found one.
func Reattach(ctx context.Context, serve func() (attached bool)) {
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		if serve() {
			wait = firstRetry
		}
		if !Pause(ctx, wait) {
			return
		}
	}
}

// DeskLink is a desk's connection to the hub. One goroutine may send while another receives.
type DeskLink struct{ stream *stream }

// Desk makes the caller a desk, starting the hub if need be. The context bounds only this call.
func (c Client) Desk(ctx context.Context, attach protocol.DeskAttach) (*DeskLink, error) {
	if c.Spawn != "" {
		c.retire(ctx)
	}
	s, _, err := request[protocol.OK](ctx, c, attach)
	if err != nil {
		return nil, err
	}
	return &DeskLink{s}, nil
}

// Send passes on an act. Its reply comes from Receive.
func (l *DeskLink) Send(ctx context.Context, act protocol.DeskDo) error {
	return l.stream.send(ctx, act)
}

// Receive waits for an update or a reply.
func (l *DeskLink) Receive(ctx context.Context) (protocol.Message, error) {
	return l.stream.receive(ctx)
}

// Close detaches the desk.
func (l *DeskLink) Close() error { return l.stream.Close() }
