package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"agentdial/hostgo/internal/protocol/limits"
)

const (
	// A harness writes a small payload at once, so silence means that there is none.
	smallPayloadTimeout = hubTimeout
	// One that does not fit the pipe comes in steps, between which the harness may be busy.
	largePayloadTimeout = 2 * time.Second
	pipeBytes           = 16 << 10
	// Past largePayload bytes, the copies that decoding leaves behind are collected early.
	largePayload = 1 << 20
	// Past spareBytes and two copies of the payload, the runtime gives freed memory back at once.
	spareBytes = 10 << 20

	byteOrderMark = "\ufeff"
)

var errNoPayload = errors.New("expected one JSON object on standard input, as the harness sends it")

// readPayload decodes one object without waiting for the end of the input, which some harnesses leave open.
func readPayload(ctx context.Context, stdin io.Reader, payload any) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timeout := time.AfterFunc(smallPayloadTimeout, func() { cancel(errNoPayload) })
	defer timeout.Stop()

	decoded := make(chan error, 1)
	go func() {
		data, err := readObject(stdin, timeout)
		if len(data) > largePayload {
			debug.FreeOSMemory() // The pieces go before decoding makes its copy.
		}
		debug.SetMemoryLimit(int64(2*len(data) + spareBytes))
		if err == nil {
			err = json.Unmarshal(bytes.TrimPrefix(data, []byte(byteOrderMark)), payload)
		}
		decoded <- err
	}()
	select {
	case err := <-decoded:
		if err != nil {
			return fmt.Errorf("%w: %w", errNoPayload, err)
		}
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// readObject reads up to the brace that closes an object, and runs the timer while it waits for bytes. A json.Decoder
// would hold up to four times the payload, as it doubles its buffer.
func readObject(from io.Reader, timeout *time.Timer) ([]byte, error) {
	var full [][]byte
	var braces braceCounter
	chunk, total, wait := make([]byte, 0, pipeBytes), 0, smallPayloadTimeout
	for total <= limits.HookPayloadBytes {
		if len(chunk) == cap(chunk) {
			full, chunk, wait = append(full, chunk), make([]byte, 0, min(total, largePayload)), largePayloadTimeout
		}
		timeout.Reset(wait)
		n, err := from.Read(chunk[len(chunk):cap(chunk)])
		timeout.Stop()
		if total < largePayload && total+n >= largePayload {
			debug.SetGCPercent(5)
		}
		if end := braces.end(chunk[len(chunk) : len(chunk)+n]); end >= 0 {
			return bytes.Join(append(full, chunk[:len(chunk)+end]), nil), nil
		} else if err != nil {
			return nil, err
		}
		chunk, total = chunk[:len(chunk)+n], total+n
	}
	return nil, fmt.Errorf("this one is over %d MB", limits.HookPayloadBytes>>20)
}

// A braceCounter follows JSON text in pieces.
type braceCounter struct {
	depth             int
	inString, escaped bool
}

// end returns the length of the piece up to the end of the outermost object, or -1 if that goes on.
func (b *braceCounter) end(piece []byte) int {
	for i, c := range piece {
		switch {
		case b.escaped:
			b.escaped = false
		case c == '"':
			b.inString = !b.inString
		case b.inString:
			b.escaped = c == '\\'
		case c == '{':
			b.depth++
		case c == '}':
			if b.depth--; b.depth <= 0 {
				return i + 1
			}
		}
	}
	return -1
}
