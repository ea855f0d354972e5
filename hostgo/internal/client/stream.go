package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"agentdial/hostgo/internal/protocol"
)

var errHungUp = errors.New("the hub closed the connection")

type unixConn interface {
	io.ReadWriteCloser
	CloseWrite() error
	SetDeadline(time.Time) error
}

// stream is a connection that carries JSON lines. Once a context has ended a call, it is good only for closing.
type stream struct {
	conn       unixConn
	reader     *bufio.Reader
	vocabulary protocol.Vocabulary
	closed     atomic.Bool
}

func newStream(conn unixConn, vocabulary protocol.Vocabulary) *stream {
	return &stream{conn: conn, reader: bufio.NewReader(conn), vocabulary: vocabulary}
}

func (s *stream) Read(p []byte) (int, error)  { return s.reader.Read(p) }
func (s *stream) Write(p []byte) (int, error) { return s.conn.Write(p) }

func (s *stream) Close() error {
	s.closed.Store(true)
	return s.conn.Close()
}

// within runs I/O that gives up when the context ends.
func (s *stream) within(ctx context.Context, work func() error) error {
	defer context.AfterFunc(ctx, func() { _ = s.conn.SetDeadline(time.Unix(1, 0)) })()
	err := work()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("the hub did not answer: %w", ctx.Err())
	}
	return errHungUp
}

// send is the one place where text is cut to what a hub takes.
func (s *stream) send(ctx context.Context, messages ...protocol.Message) error {
	return s.within(ctx, func() error {
		lines := bufio.NewWriter(s.conn) // It joins small lines, and does not copy large ones.
		for _, m := range messages {
			protocol.WriteLine(lines, protocol.Bounded(m)) // Flush returns the error.
		}
		return lines.Flush()
	})
}

// receive returns the next message that this build knows, and a refusal as a protocol.Error.
func (s *stream) receive(ctx context.Context) (protocol.Message, error) {
	for {
		var line []byte
		if err := s.within(ctx, func() (err error) { line, err = s.reader.ReadBytes('\n'); return err }); err != nil {
			return nil, err
		}
		m, err := s.vocabulary.Decode(line)
		if refusal, ok := m.(protocol.Error); ok {
			return nil, refusal
		}
		if !errors.Is(err, protocol.ErrUnknownType) {
			return m, err
		}
	}
}

// exchange sends messages and waits for the first reply of one type.
func exchange[Reply protocol.Message](ctx context.Context, s *stream, messages ...protocol.Message) (Reply, error) {
	err := s.send(ctx, messages...)
	for err == nil {
		var m protocol.Message
		m, err = s.receive(ctx)
		if reply, ok := m.(Reply); ok {
			return reply, nil
		}
	}
	var none Reply
	return none, err
}
