package client

import (
	"context"

	"agentdial/hostgo/internal/protocol"
)

// ShellLink carries one session to a dial's shell. It is a shell.Link.
type ShellLink struct{ stream *stream }

// Shell reaches the shell of a dial on a cable, starting the hub if need be. The name may be empty.
func (c Client) Shell(ctx context.Context, dial string) (ShellLink, error) {
	s, err := c.reachDial(ctx, protocol.ShellAttach{Dial: dial})
	return ShellLink{s}, err
}

// Send gives the shell a message.
func (l ShellLink) Send(ctx context.Context, in protocol.ShellIn) error {
	return l.stream.send(ctx, in)
}

// Receive waits for the shell's next message.
func (l ShellLink) Receive(ctx context.Context) (protocol.ShellOut, error) {
	m, err := l.stream.receive(ctx)
	out, _ := m.(protocol.ShellOut)
	return out, err
}

// Close ends the session, and interrupts its command.
func (l ShellLink) Close() error { return l.stream.Close() }
