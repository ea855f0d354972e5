package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/process"
)

const (
	reconnectGap = 100 * time.Millisecond
	harnessPoll  = 500 * time.Millisecond
)

// Conn is an adapter's connection to the hub, for one goroutine. Once a context has ended one of its calls, it is
// good only for closing.
type Conn struct {
	client Client
	hello  protocol.Hello
	stream *stream
}

// Send delivers messages without waiting for the hub to read them.
func (c *Conn) Send(ctx context.Context, messages ...protocol.Message) error {
	ctx, cancel := c.client.patient(ctx)
	defer cancel()
	return c.stream.send(ctx, messages...)
}

// Receive waits for the hub's next message, such as a protocol.TurnStop. A refusal is returned as a protocol.Error.
func (c *Conn) Receive(ctx context.Context) (protocol.Message, error) { return c.stream.receive(ctx) }

// Close ends the connection, and with it any request that is still open.
func (c *Conn) Close() error { return c.stream.Close() }

// Finish is Close, after waiting until the hub has acted on all that was sent. It returns the first refusal.
func (c *Conn) Finish(ctx context.Context) error {
	defer c.Close()
	ctx, cancel := c.client.patient(ctx)
	defer cancel()
	err := c.stream.conn.CloseWrite()
	for err == nil {
		_, err = c.stream.receive(ctx)
	}
	if errors.Is(err, errHungUp) {
		return nil
	}
	return err
}

// Outcome is how a request ended: with Answers, or else undecided for a Reason.
type Outcome struct {
	Answers map[string]string
	protocol.Reply
	Reason protocol.Reason
}

// Ask puts a request to the person and waits until it ends or the context does. It fills in the session's id, and a
// RequestID if there is none; the detail and diff may be of any size. With no dial it returns at once. If the hub
// dies, it asks the next one, and gives the dial limits.DialReturn to come back. It is cancelled if the session's
// process ends. An error is never a decision.
func (c *Conn) Ask(ctx context.Context, q protocol.Question) (Outcome, error) {
	ctx, cancel := whileRunning(ctx, c.hello.PID)
	defer cancel()
	q = q.Bounded()
	q.ID, q.Wait = c.hello.ID, new(int64(0))
	if q.RequestID == "" {
		q.RequestID = fmt.Sprintf("%x", time.Now().UnixNano())
	}
	if size := len(protocol.Encode(q)); size > limits.AdapterLineBytes {
		return Outcome{}, fmt.Errorf("the request has %d bytes, and the hub takes %d at most", size, limits.AdapterLineBytes)
	}
	for {
		outcome, err := c.askOnce(ctx, q)
		if outcome.Answers != nil || outcome.Reason == protocol.ReasonTerminal {
			_ = c.Send(ctx, protocol.Receipt{ID: q.ID, RequestID: q.RequestID}) // The answer stands without it.
		}
		if !errors.Is(err, errHungUp) {
			return outcome, err
		}
		giveUp := time.Now().Add(limits.DialReturn)
		if !c.reconnect(ctx, giveUp) {
			return Outcome{Reason: protocol.ReasonNoDial}, ctx.Err()
		}
		q.Wait = new(max(time.Until(giveUp).Milliseconds(), 0))
	}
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

func (c *Conn) askOnce(ctx context.Context, q protocol.Question) (Outcome, error) {
	err := c.Send(ctx, q)
	for err == nil {
		var m protocol.Message
		m, err = c.Receive(ctx)
		if answer, ok := m.(protocol.Answer); ok && answer.ID == q.ID && answer.RequestID == q.RequestID {
			return Outcome{Answers: answer.Answers, Reply: answer.Reply}, nil
		}
		if closed, ok := m.(protocol.QuestionClose); ok && closed.ID == q.ID && closed.RequestID == q.RequestID {
			return Outcome{Reason: closed.Reason}, nil
		}
	}
	return Outcome{}, err
}

func (c *Conn) reconnect(ctx context.Context, giveUp time.Time) bool {
	_ = c.Close()
	ctx, cancel := context.WithDeadline(ctx, giveUp)
	defer cancel()
	patient := c.client
	patient.Patience = limits.DialReturn
	for Pause(ctx, reconnectGap) {
		if next, _, err := patient.Open(ctx, c.hello); err == nil {
			c.stream = next.stream
			return true
		}
	}
	return false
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
