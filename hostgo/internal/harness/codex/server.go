package codex

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"agentdial/hostgo/internal/sys/version"
)

const callTimeout = 30 * time.Second

var errServerGone = errors.New("the server of Codex has gone")

type object = map[string]any

// A message is JSON-RPC: a notification, a request if it also has an ID, or a response if it has only that.
type message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

// A Socket carries JSON values.
type Socket interface {
	Read(ctx context.Context, value any) error
	Write(ctx context.Context, value any) error
}

// OpenSocket is set by a program that can be a follower. The hook program cannot: it must not link package net.
var OpenSocket func(ctx context.Context, path string, timeout time.Duration) (Socket, error)

// A server is the connection to Codex's background server, for one goroutine.
type server struct {
	socket   Socket
	incoming chan message // closed when the connection is lost
	// backlog holds what came in while a call waited for its response.
	backlog []message
	calls   int
}

// connect greets the server behind a Unix socket. The connection lasts until the context ends.
func connect(ctx context.Context, path string) (*server, error) {
	socket, err := OpenSocket(ctx, path, callTimeout)
	if err != nil {
		return nil, err
	}
	s := &server{socket: socket, incoming: make(chan message)}
	go s.listen(ctx)

	err = s.call(ctx, "initialize", object{
		"clientInfo": object{"name": "agent-dial", "version": version.Release},
		"capabilities": object{
			// Without this, the server leaves out of an approval the extra permissions that it would grant.
			"experimentalApi": true,
			"optOutNotificationMethods": []string{
				"item/agentMessage/delta", "item/commandExecution/outputDelta", "item/plan/delta",
				"item/reasoning/summaryTextDelta", "item/reasoning/textDelta", "turn/diff/updated",
			},
		},
	}, nil)
	if err != nil {
		return nil, err
	}
	return s, socket.Write(ctx, object{"method": "initialized"})
}

func (s *server) listen(ctx context.Context) {
	defer close(s.incoming)
	for {
		var m message
		if s.socket.Read(ctx, &m) != nil {
			return
		}
		select {
		case s.incoming <- m:
		case <-ctx.Done():
			return
		}
	}
}

// call sends a request and decodes its response into result, unless that is nil.
func (s *server) call(ctx context.Context, method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	s.calls++
	if err := s.socket.Write(ctx, object{"id": s.calls, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case m, open := <-s.incoming:
			switch {
			case !open:
				return errServerGone
			case m.Method != "" || string(m.ID) != strconv.Itoa(s.calls):
				s.backlog = append(s.backlog, m)
			case m.Error != nil:
				return errors.New(m.Error.Message)
			case result == nil:
				return nil
			default:
				return json.Unmarshal(m.Result, result)
			}
		}
	}
}

// respond answers one of the server's requests.
func (s *server) respond(ctx context.Context, id string, result object) error {
	return s.socket.Write(ctx, object{"id": json.RawMessage(id), "result": result})
}
