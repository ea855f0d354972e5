// Package socket is the WebSocket to Codex's background server. It is apart from package codex so that the hook program
// does not link it.
package socket

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"agentdial/hostgo/internal/harness/codex"
	"agentdial/hostgo/internal/protocol/limits"
)

type socket struct{ conn *websocket.Conn }

// Open is the value for codex.OpenSocket.
func Open(ctx context.Context, path string, timeout time.Duration) (codex.Socket, error) {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", path)
	}
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{DialContext: dial}, Timeout: timeout}}
	conn, _, err := websocket.Dial(ctx, "ws://localhost/", options) //nolint:bodyclose // The library closes it.
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(limits.HookPayloadBytes)
	return socket{conn}, nil
}

func (s socket) Read(ctx context.Context, value any) error  { return wsjson.Read(ctx, s.conn, value) }
func (s socket) Write(ctx context.Context, value any) error { return wsjson.Write(ctx, s.conn, value) }
