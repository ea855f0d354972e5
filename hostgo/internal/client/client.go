// Package client talks to the hub, and starts one when there is none.
//
// An adapter calls Open, which announces a session, delivers events and returns the mailbox in one round trip, and
// then perhaps Conn.Ask. One that lives as long as its sessions calls Keep instead. The other methods of Client use
// the control socket.
package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/version"
)

// ErrNoHub means that no hub is listening and none could be started.
var ErrNoHub = errors.New("no hub is running")

// DistantVariable is set to 1 where the hub is across a network, so that a hook allows for the round trips.
const DistantVariable = "AGENT_DIAL_REMOTE"

const defaultTimeout = 10 * time.Second

// Client says how to reach a hub. With only Home set, it never starts one.
type Client struct {
	Home home.Dir
	// Socket, if set, takes the place of the adapter socket in Home.
	Socket string
	// Spawn is the agent-dial binary to start when the hub is absent or older. If it is empty, none is started.
	Spawn string
	// Timeout bounds each exchange with the hub, starting it included, but never the wait for a person. Zero
	// means ten seconds. A context's deadline may be sooner.
	Timeout time.Duration
}

// FromEnv returns the client that AGENT_DIAL_HOME, AGENT_DIAL_SOCKET and AGENT_DIAL_NO_SPAWN describe. It starts
// the running executable as the hub, so a test binary should fill in a Client by hand.
func FromEnv() (Client, error) {
	dir, err := home.FromEnv()
	c := Client{Home: dir, Socket: os.Getenv("AGENT_DIAL_SOCKET")}
	if c.Socket != "" {
		return c, nil // A container with only a socket needs no folder.
	}
	if err == nil && os.Getenv("AGENT_DIAL_NO_SPAWN") != "1" {
		c.Spawn, err = os.Executable()
	}
	return c, err
}

// Open announces a session, sends the events after it, and returns the mailbox as it was before those events. The
// context bounds only this call. The caller closes the connection, and may do so at once: the events are delivered.
func (c Client) Open(ctx context.Context, hello protocol.Hello, events ...protocol.Message) (*Conn, protocol.Mailbox, error) {
	ctx, cancel := c.withTimeout(ctx)
	defer cancel()
	batch := append([]protocol.Message{hello}, events...)
	replaced := false
	for attempt := 1; ; attempt++ {
		s, err := c.connect(ctx, c.adapterSocket(), protocol.ToAdapter)
		if err != nil {
			return nil, protocol.Mailbox{}, err
		}
		mailbox, err := exchange[protocol.Mailbox](ctx, s, batch...)
		if err == nil && (replaced || !c.supersedes(mailbox.Hub)) {
			return &Conn{client: c, hello: hello, stream: s}, mailbox, nil
		}
		_ = s.Close()
		switch {
		case err == nil:
			replaced = true
			c.retire(ctx)
		case !errors.Is(err, errHungUp) || attempt > 2: // A hub that was exiting is tried again.
			return nil, protocol.Mailbox{}, err
		}
	}
}

func (c Client) adapterSocket() string {
	if c.Socket != "" {
		return c.Socket
	}
	return c.Home.AdapterSocket()
}

func (c Client) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if c.Timeout == 0 {
		return context.WithTimeout(ctx, defaultTimeout)
	}
	return context.WithTimeout(ctx, c.Timeout)
}

func (c Client) supersedes(hub protocol.Build) bool {
	return c.Spawn != "" && version.Current().NewerThan(version.Build(hub))
}

// retire stops the running hub if it is older, and ignores errors, because an old hub that stays still works.
func (c Client) retire(ctx context.Context) {
	// Asking again narrows the race in which another client has already replaced it.
	if status, err := c.Status(ctx); err == nil && c.supersedes(status.Hub) {
		_ = c.Quit(ctx)
	}
}

// connect dials one of the hub's sockets, after starting the hub if that is needed and allowed.
func (c Client) connect(ctx context.Context, socket string, vocabulary protocol.Vocabulary) (*stream, error) {
	if socket != c.Socket {
		if err := c.Home.CheckLength(); err != nil {
			return nil, err
		}
	}
	file, _ := os.Stat(socket) // Before dialling, so that a replacement in between is noticed too.
	conn, err := dial(socket)
	if err != nil && c.Spawn != "" {
		conn, err = c.startHub(ctx, socket)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoHub, err)
	}
	s := newStream(conn, vocabulary)
	if socket == c.Socket && file != nil {
		s.leaveIfReplaced(socket, file)
	}
	return s, nil
}
