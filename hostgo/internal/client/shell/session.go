// Package shell is the computer's end of a session with a dial's shell: a terminal, one line on streams of bytes, or a
// file's transfer. Each end counts the bytes, so neither overruns the other and none is lost unnoticed.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

const (
	pieceBytes = 384  // half of what a dial holds, so that one piece travels while it uses the other
	ackBytes   = 2048 // half of what a dial sends unacknowledged
)

// Link carries one session's messages. Closing it, which is its owner's task, interrupts the session's command.
type Link interface {
	Send(ctx context.Context, in protocol.ShellIn) error
	Receive(ctx context.Context) (protocol.ShellOut, error)
}

// Size is a screen's, in cells.
type Size struct{ Columns, Rows int }

// Streams are a session's input and output. In is read only when the dial wants it, and may be nil.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

type session struct {
	link    Link
	streams Streams
	roomier chan struct{}

	mu                      sync.Mutex
	sent, room, seen, acked uint32
}

// Run runs one line, and returns its exit status.
func Run(ctx context.Context, link Link, line string, streams Streams) (int, error) {
	if len(line) > limits.ShellLineBytes {
		return 0, fmt.Errorf("a line has %d bytes at most, and this has %d: push it as a script", limits.ShellLineBytes, len(line))
	}
	return converse(ctx, link, protocol.ShellIn{Kind: protocol.ShellRun, Text: []byte(line)}, streams, nil)
}

// Open runs a terminal until the person leaves it. Keys come from In and the screen is Out.
func Open(ctx context.Context, link Link, size Size, resized <-chan Size, streams Streams) (int, error) {
	return converse(ctx, link, protocol.ShellIn{Kind: protocol.ShellOpen, X: size.Columns, Y: size.Rows}, streams, resized)
}

func converse(ctx context.Context, link Link, first protocol.ShellIn, streams Streams, resized <-chan Size) (int, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	if err := link.Send(ctx, first); err != nil {
		return 0, err
	}
	s := &session{link: link, streams: streams, roomier: make(chan struct{}, 1)}
	go func() {
		if err := s.feed(ctx); err != nil {
			fail(err)
		}
	}()
	go s.follow(ctx, resized)
	status, err := s.listen(ctx)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return status, err
}

// send stamps a message with the counts. A failure is left for listen to meet, after what the dial has yet to say.
func (s *session) send(ctx context.Context, in protocol.ShellIn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	in.Offset, in.Size = s.sent, s.seen
	s.sent, s.acked = s.sent+uint32(len(in.Text)), s.seen
	_ = s.link.Send(ctx, in)
}

func (s *session) follow(ctx context.Context, resized <-chan Size) {
	for {
		select {
		case size := <-resized:
			s.send(ctx, protocol.ShellIn{Kind: protocol.ShellResize, X: size.Columns, Y: size.Rows})
		case <-ctx.Done():
			return
		}
	}
}

// awaitRoom reports whether a piece may be sent, which it may not once the session has ended.
func (s *session) awaitRoom(ctx context.Context) bool {
	for ctx.Err() == nil {
		s.mu.Lock()
		room := s.room - s.sent
		s.mu.Unlock()
		if room >= pieceBytes {
			return true
		}
		select {
		case <-s.roomier:
		case <-ctx.Done():
		}
	}
	return false
}

func (s *session) feed(ctx context.Context) error {
	for s.awaitRoom(ctx) {
		piece := make([]byte, pieceBytes)
		size, err := 0, io.EOF
		if s.streams.In != nil {
			size, err = s.streams.In.Read(piece)
		}
		if size > 0 {
			s.send(ctx, protocol.ShellIn{Kind: protocol.ShellData, Text: piece[:size]})
		}
		if errors.Is(err, io.EOF) {
			s.send(ctx, protocol.ShellIn{Kind: protocol.ShellEOF})
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// receive relies on a dial speaking now and then even when it has nothing to say.
func (s *session) receive(ctx context.Context) (protocol.ShellOut, error) {
	patient, cancel := context.WithTimeout(ctx, limits.HubSilence)
	defer cancel()
	out, err := s.link.Receive(patient)
	switch {
	case err != nil && patient.Err() != nil:
		err = errors.New("the dial does not answer: its firmware may have been built without the shell")
	case err == nil && out.Kind == protocol.ShellFailed:
		err = errors.New(string(out.Text))
	case err == nil && out.Offset != s.seen:
		err = errors.New("output was lost on the way from the dial")
	}
	return out, err
}

func (s *session) listen(ctx context.Context) (int, error) {
	for {
		out, err := s.receive(ctx)
		if err != nil || out.Kind == protocol.ShellEnd {
			return out.Status, err
		}
		to := s.streams.Out
		if out.Kind == protocol.ShellStderr {
			to = s.streams.Err
		}
		if _, err := to.Write(out.Text); err != nil {
			return 0, err
		}
		if s.note(out) {
			s.send(ctx, protocol.ShellIn{Kind: protocol.ShellData})
		}
	}
}

// note takes a message's counts, and reports whether to answer it. The answer to an idle one makes up for any that
// was lost.
func (s *session) note(out protocol.ShellOut) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	idle := len(out.Text) == 0 && out.Room == s.room
	s.seen, s.room = s.seen+uint32(len(out.Text)), out.Room
	select {
	case s.roomier <- struct{}{}:
	default:
	}
	return idle || s.seen-s.acked >= ackBytes
}
