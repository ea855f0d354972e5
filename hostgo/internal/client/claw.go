package client

import (
	"context"
	"errors"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

const (
	// A hub that has just started has yet to hear from a dial that is plugged in.
	dialWait  = limits.Greet + time.Second
	dialRetry = 100 * time.Millisecond
	// queueWait is how long a dial has to say that it has the job. One without the agent never does.
	queueWait = limits.HubSilence
)

// ErrNoClawDial means that no dial is attached by a cable.
var ErrNoClawDial = errors.New(protocol.ClawNoDial)

// Claw runs a job on a dial's resident agent, starting the hub if need be, and passes its output to show. The error is
// the agent's own if the job failed. The job stops when the context ends.
func (c Client) Claw(ctx context.Context, job protocol.ClawJob, show func(protocol.ClawOut) error) error {
	if err := job.Check(); err != nil {
		return err
	}
	s, err := c.reachDial(ctx, job)
	if err != nil {
		return err
	}
	defer s.Close()
	waiting, cancel := context.WithTimeout(ctx, queueWait)
	defer cancel()
	for ; ; waiting = ctx {
		out, err := exchange[protocol.ClawOut](waiting, s)
		switch {
		case err != nil && ctx.Err() == nil && waiting.Err() != nil:
			return errors.New("the dial did not take the request: its firmware may have been built without claw")
		case err != nil:
			return err
		case out.Kind == protocol.ClawEnd && out.Text != "":
			return errors.New(out.Text)
		case out.Kind == protocol.ClawEnd:
			return nil
		}
		if err := show(out); err != nil {
			return err
		}
	}
}

// reachDial makes a request that needs a dial on a cable.
func (c Client) reachDial(ctx context.Context, first protocol.Message) (*stream, error) {
	if c.Spawn != "" {
		c.retire(ctx)
	}
	for deadline := time.Now().Add(dialWait); ; time.Sleep(dialRetry) {
		s, _, err := request[protocol.OK](ctx, c, first)
		if refusal, ok := errors.AsType[protocol.Error](err); !ok || refusal.Message != protocol.ClawNoDial {
			return s, err
		}
		if time.Now().After(deadline) {
			return nil, ErrNoClawDial
		}
	}
}
