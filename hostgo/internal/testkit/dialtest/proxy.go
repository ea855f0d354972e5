package dialtest

import (
	"context"
	"io"
	"net"
	"net/netip"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Proxy is the network between a dial and its clients. It sees only TLS records, as a router does.
type Proxy struct {
	// Address is where clients connect, on loopback.
	Address netip.AddrPort

	mu          sync.Mutex
	target      string
	drop        func() bool
	capture     io.Writer
	connections int
	dropped     int
}

// NewProxy starts a proxy that lasts as long as the test.
func NewProxy(t testing.TB) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &Proxy{Address: netip.MustParseAddrPort(listener.Addr().String())}
	var running sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() { p.carry(t.Context(), client) })
		}
	})
	return p
}

func (p *Proxy) locked(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

// LeadTo sends new connections to this address.
func (p *Proxy) LeadTo(address string) { p.locked(func() { p.target = address }) }

// DropReplies asks drop about whatever the dial sends, one call at a time. If it says so, that is lost and its
// connection is cut, after the dial has acted on the request. With nil, nothing is lost.
func (p *Proxy) DropReplies(drop func() bool) { p.locked(func() { p.drop = drop }) }

// Capture copies all later traffic, in both directions, to a writer.
func (p *Proxy) Capture(to io.Writer) { p.locked(func() { p.capture = to }) }

// Counts returns how many connections have been made, and how many were cut.
func (p *Proxy) Counts() (connections, dropped int) {
	p.locked(func() { connections, dropped = p.connections, p.dropped })
	return connections, dropped
}

func (p *Proxy) carry(ctx context.Context, client net.Conn) {
	defer client.Close()
	defer context.AfterFunc(ctx, func() { _ = client.Close() })()
	var target string
	p.locked(func() { target, p.connections = p.target, p.connections+1 })
	dial, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	var replies sync.WaitGroup
	replies.Go(func() { p.pass(dial, client, true) })
	p.pass(client, dial, false)
	replies.Wait()
}

func (p *Proxy) pass(from, to net.Conn, fromDial bool) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil || !p.lets(buffer[:n], fromDial) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func (p *Proxy) lets(data []byte, fromDial bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.capture != nil {
		_, _ = p.capture.Write(data) // A test captures into memory.
	}
	if fromDial && p.drop != nil && p.drop() {
		p.dropped++
		return false
	}
	return true
}
