package client

import (
	"context"
	"io"

	"agentdial/hostgo/internal/protocol"
)

// Status returns a snapshot of the hub, or ErrNoHub. It starts no hub.
func (c Client) Status(ctx context.Context) (protocol.Status, error) {
	c.Spawn = ""
	s, status, err := request[protocol.Status](ctx, c, protocol.StatusGet{})
	if err == nil {
		_ = s.Close()
	}
	return status, err
}

// Attach makes the caller a dial, starting the hub if need be. The result carries the same bytes as a board's USB
// link. The context bounds only this call. When a read fails the hub has gone, and the caller should attach again.
func (c Client) Attach(ctx context.Context) (io.ReadWriteCloser, error) {
	return c.hold(ctx, protocol.Attach{})
}

// OpenTunnel has the hub open an SSH host's socket until the result is closed. It is otherwise like Attach.
func (c Client) OpenTunnel(ctx context.Context, tunnel protocol.Tunnel) (io.ReadCloser, error) {
	return c.hold(ctx, tunnel)
}

func (c Client) hold(ctx context.Context, m protocol.Message) (io.ReadWriteCloser, error) {
	if c.Spawn != "" {
		c.retire(ctx)
	}
	s, _, err := request[protocol.OK](ctx, c, m)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Do carries out a control request whose reply is OK, starting the hub if need be.
func (c Client) Do(ctx context.Context, m protocol.Message) error {
	s, _, err := request[protocol.OK](ctx, c, m)
	if err != nil {
		return err
	}
	return s.Close()
}

// Quit stops the hub and waits until it no longer listens, or returns ErrNoHub.
func (c Client) Quit(ctx context.Context) error {
	c.Spawn = ""
	return c.Do(ctx, protocol.Quit{})
}

// Monitor passes the hub's traffic to show until the context ends or the hub goes, starting the hub if need be.
func (c Client) Monitor(ctx context.Context, show func(protocol.Traffic)) error {
	s, _, err := request[protocol.OK](ctx, c, protocol.Monitor{})
	if err != nil {
		return err
	}
	defer s.Close()
	for {
		m, err := s.receive(ctx)
		if err != nil {
			return err
		}
		if traffic, ok := m.(protocol.Traffic); ok {
			show(traffic)
		}
	}
}

// request sends one control request. Unless it fails, the caller closes the stream.
func request[Reply protocol.Message](ctx context.Context, c Client, m protocol.Message) (*stream, Reply, error) {
	ctx, cancel := c.withTimeout(ctx)
	defer cancel()
	var reply Reply
	s, err := c.connect(ctx, c.Home.ControlSocket(), protocol.ToControl)
	if err != nil {
		return nil, reply, err
	}
	if reply, err = exchange[Reply](ctx, s, m); err != nil {
		_ = s.Close()
		return nil, reply, err
	}
	return s, reply, nil
}
