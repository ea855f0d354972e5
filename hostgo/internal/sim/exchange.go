//go:build cgo

package sim

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"agentdial/hostgo/internal/daemon/wifi"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/machine"
)

const (
	headerBytes = 8 << 10
	// idleWait is how long a connection may take over its next request, the handshake included.
	idleWait = 2 * limits.HubSilence
	// lingerWait lets a client finish a body that was refused, since closing on it could reset the refusal away.
	lingerWait = time.Second
	// resetWait is how long a reset may take to follow the end of TLS.
	resetWait = 100 * time.Millisecond
)

// ServeExchange is the HTTP side of a Dial with a radio, until the context ends. It does not use http.Server, which
// would not read the request that is to end a poll until that poll had ended.
func (d *Dial) ServeExchange(ctx context.Context, listener net.Listener) {
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	var serving sync.WaitGroup
	defer serving.Wait()
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		serving.Go(func() {
			defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
			d.serveCalls(conn)
		})
	}
}

// pending is a request that has been read. It has no call if it is not for the exchange.
type pending struct {
	call *machine.Call
	last bool // The connection closes after its reply.
}

func (d *Dial) serveCalls(conn net.Conn) {
	requests := make(chan pending)
	go d.readCalls(conn, requests)
	var replied *machine.Call // until another request follows it
	defer func() {
		if replied != nil && wasReset(conn) {
			d.withDevice(func() { d.device.Unread(replied) })
		}
		_ = conn.Close()
		for range requests { //nolint:revive // The reader ends once nothing holds it up.
		}
	}()
	for p, ok := <-requests; ok; {
		replied = nil
		status, body := http.StatusNotFound, []byte(`{"ok":false,"error":"only POST `+wifi.Path+` is served"}`)
		var next *pending
		if p.call != nil {
			if next, ok = d.awaitDue(p.call, requests); !ok {
				return // Its client has gone, so it must take no command.
			}
			d.withDevice(func() { status, body = d.device.Reply(p.call) })
			replied = p.call
		}
		if status == 0 || writeReply(conn, status, body, p.last) != nil {
			return
		}
		if p.last {
			_ = conn.SetReadDeadline(time.Now().Add(lingerWait)) // A closed connection ends the reader too.
			<-requests
			return
		}
		if next != nil {
			p = *next
		} else {
			p, ok = <-requests
		}
	}
}

// wasReset reports whether a client hung up on bytes that it had not read. Only then does writing nothing fail.
func wasReset(conn net.Conn) bool {
	if secured, ok := conn.(interface{ NetConn() net.Conn }); ok {
		conn = secured.NetConn()
	}
	_ = conn.SetReadDeadline(time.Now().Add(resetWait))
	_, _ = io.Copy(io.Discard, conn)
	_ = conn.SetWriteDeadline(time.Time{})
	_, err := conn.Write(nil)
	return err != nil
}

// withDevice runs a call into the exchange between two ticks.
func (d *Dial) withDevice(call func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.tick()
	call()
	d.tick()
}

// awaitDue waits until a reply is due, or the connection's next request has come. It returns false if that closed.
func (d *Dial) awaitDue(call *machine.Call, requests <-chan pending) (next *pending, open bool) {
	for {
		d.mu.Lock()
		timeout := d.device.Timeout(call)
		if d.ticked == nil {
			d.ticked = make(chan struct{})
		}
		ticked := d.ticked
		d.mu.Unlock()
		if timeout == 0 {
			return nil, true
		}
		select {
		case p, ok := <-requests:
			return &p, ok
		case <-ticked:
		case <-time.After(timeout):
			d.wake()
		}
	}
}

func (d *Dial) readCalls(conn net.Conn, requests chan<- pending) {
	defer close(requests)
	bounded := &io.LimitedReader{R: conn}
	reader := bufio.NewReader(bounded)
	for {
		bounded.N = headerBytes + limits.ExchangeBodyBytes
		_ = conn.SetDeadline(time.Now().Add(idleWait)) // A closed connection fails the read.
		request, err := http.ReadRequest(reader)
		if err != nil {
			return
		}
		p, err := d.begin(request)
		if err != nil {
			return
		}
		if requests <- p; p.last {
			_, _ = io.Copy(io.Discard, conn)
			return
		}
	}
}

func (d *Dial) begin(request *http.Request) (p pending, err error) {
	if request.Method != http.MethodPost || request.URL.Path != wifi.Path {
		return pending{last: true}, nil
	}
	authorization := request.Header.Get("Authorization")
	// An unknown length is -1, and so too large.
	d.withDevice(func() { p.call = d.device.Screen(authorization, uint(request.ContentLength)) })
	if p.call.Refused() {
		return pending{p.call, true}, nil
	}
	body, err := io.ReadAll(request.Body)
	if err == nil {
		d.withDevice(func() { p.call = d.device.Begin(authorization, body) })
	}
	return pending{p.call, request.Close}, err
}

func writeReply(conn net.Conn, status int, body []byte, last bool) error {
	closing := ""
	if last {
		closing = "Connection: close\r\n"
	}
	_, err := fmt.Fprintf(conn, "HTTP/1.1 %d %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n%s\r\n%s",
		status, http.StatusText(status), len(body), closing, body)
	return err
}
