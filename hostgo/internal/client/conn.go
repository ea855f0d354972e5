package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/process"
)

const harnessPoll = 500 * time.Millisecond

// Conn is an adapter's connection to the hub, for one goroutine. Once a context has ended one of its calls, it is
// good only for closing.
type Conn struct {
	client Client
	hello  protocol.Hello
	stream *stream
	// incoming is nil until listen is called, and is closed when the connection is lost.
	incoming chan protocol.Message
}

// Send delivers messages without waiting for the hub to read them.
func (c *Conn) Send(ctx context.Context, messages ...protocol.Message) error {
	ctx, cancel := c.client.withTimeout(ctx)
	defer cancel()
	return c.stream.send(ctx, messages...)
}

// Receive waits for the hub's next message, such as a protocol.TurnStop. A refusal is returned as a protocol.Error.
func (c *Conn) Receive(ctx context.Context) (protocol.Message, error) {
	c.listen()
	select {
	case <-ctx.Done():
		return nil, fmt.Errorf("the hub did not answer: %w", ctx.Err())
	case m, open := <-c.incoming:
		if refusal, refused := m.(protocol.Error); refused {
			return nil, refusal
		} else if !open {
			return nil, errHungUp
		}
		return m, nil
	}
}

// Close ends the connection, and with it any request that is still open.
func (c *Conn) Close() error {
	err := c.stream.Close()
	if c.incoming != nil {
		for range c.incoming {
			continue
		}
	}
	return err
}

// listen starts reading the hub's messages, refusals included, into incoming.
func (c *Conn) listen() {
	if c.incoming != nil {
		return
	}
	stream, incoming := c.stream, make(chan protocol.Message)
	c.incoming = incoming
	go func() {
		defer close(incoming)
		for {
			m, err := stream.receive(context.Background())
			if refusal, refused := errors.AsType[protocol.Error](err); refused {
				m = refusal
			} else if err != nil {
				return
			}
			incoming <- m
		}
	}()
}

// Finish is Close, after waiting until the hub has acted on all that was sent. It returns the first refusal.
func (c *Conn) Finish(ctx context.Context) error {
	defer c.Close()
	ctx, cancel := c.client.withTimeout(ctx)
	defer cancel()
	err := c.stream.conn.CloseWrite()
	for err == nil {
		_, err = c.Receive(ctx)
	}
	if errors.Is(err, errHungUp) {
		return nil
	}
	return err
}

// Outcome is how a request ended: with a Reply, which Answers has in words, or else undecided for a Reason.
type Outcome struct {
	Answers map[string]string
	protocol.Reply
	Reason protocol.Reason
	// HubLost says that the request was given up because no hub could be reached, so that none knows of its end.
	HubLost bool
}

// Ask puts a request to the person and waits until it ends or the context does. It fills in the session's id, and a
// RequestID if there is none; its text may be of any size. With no dial it returns at once. If the hub
// dies, it asks the next one, and gives the dial limits.DialReturn to come back. It is cancelled if the session's
// process ends. An error is never a decision.
func (c *Conn) Ask(ctx context.Context, q protocol.Question) (Outcome, error) {
	ctx, cancel := whileRunning(ctx, c.hello.PID)
	defer cancel()
	q.ID, q.Wait = c.hello.ID, new(int64(0))
	q.RequestID = cmp.Or(q.RequestID, fmt.Sprintf("%x", time.Now().UnixNano()))
	if q.AtTerminal {
		return Outcome{Reason: protocol.ReasonTerminal}, c.Send(ctx, q)
	}

	var outcome *Outcome
	k := &Keeper{client: c.client, conn: c, handle: func(m protocol.Message) {
		switch m := m.(type) {
		case protocol.Answer:
			outcome = &Outcome{Answers: m.Answers, Reply: m.Reply}
		case protocol.QuestionClose:
			outcome = &Outcome{Reason: m.Reason}
		}
	}}
	k.client.Timeout = 0 // A hook's short timeout is for its first contact.
	k.snapshot.setHello(c.hello)
	c.listen()
	for k.deliver(ctx, []protocol.Message{q}); outcome == nil && ctx.Err() == nil; {
		k.step(ctx)
	}
	if k.conn != nil {
		c.stream, c.incoming = k.conn.stream, k.conn.incoming
	}
	if outcome == nil || k.refusal != nil {
		return Outcome{}, cmp.Or(k.refusal, ctx.Err())
	}
	outcome.HubLost = k.conn == nil
	_ = c.Send(ctx, k.queue...) // It holds the receipt, without which the answer still stands.
	return *outcome, nil
}

// whileRunning returns a context that ends with a process, if that runs now. A hook outlives a killed harness, and its
// hub cannot always tell: it may be on another computer, or have started since.
func whileRunning(ctx context.Context, pid int) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if harness, running := process.Find(pid); running {
		go func() {
			defer cancel()
			for Pause(ctx, harnessPoll) {
				if !harness.Running() {
					return
				}
			}
		}()
	}
	return ctx, cancel
}

// Pause reports whether the time passed before the context ended.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
