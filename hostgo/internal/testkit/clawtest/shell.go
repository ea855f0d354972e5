//go:build cgo

package clawtest

import (
	"bytes"
	"context"
	"io"
	"strings"
	"sync"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client/shell"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link/frame"
)

// ShellLink is a shell.Link straight to the dial.
type ShellLink struct {
	n    uint32
	link io.Writer
	outs chan protocol.ShellOut
}

// ShellLink starts a session's link.
func (r *Rig) ShellLink() *ShellLink {
	r.Tell()
	r.mu.Lock()
	defer r.mu.Unlock()
	link := &ShellLink{n: uint32(len(r.shells)), link: r.link, outs: make(chan protocol.ShellOut, 512)}
	r.shells = append(r.shells, link)
	return link
}

// Send implements shell.Link.
func (l *ShellLink) Send(_ context.Context, in protocol.ShellIn) error {
	in.N = l.n
	encoded, err := frame.Encode(frame.JSON, protocol.Encode(in))
	if err == nil {
		_, err = l.link.Write(encoded)
	}
	return err
}

// Receive implements shell.Link.
func (l *ShellLink) Receive(ctx context.Context) (protocol.ShellOut, error) {
	select {
	case out := <-l.outs:
		return out, nil
	case <-ctx.Done():
		return protocol.ShellOut{}, ctx.Err()
	}
}

// Close ends the session, as a client's leaving does.
func (l *ShellLink) Close() {
	_ = l.Send(context.Background(), protocol.ShellIn{Kind: protocol.ShellClose}) // The dial may be off.
	synctest.Wait()
}

// Outcome is what a line gave.
type Outcome struct {
	Out, Err string
	Status   int
}

// TryShell runs a line as `agent-dial shell -c` does.
func (r *Rig) TryShell(line, input string) Outcome {
	r.t.Helper()
	var out, errs strings.Builder
	status, err := shell.Run(r.t.Context(), r.ShellLink(), line, shell.Streams{In: strings.NewReader(input), Out: &out, Err: &errs})
	require.NoError(r.t, err, line)
	synctest.Wait()
	return Outcome{out.String(), errs.String(), status}
}

// Shell runs a line that must succeed with no complaint, and returns its output.
func (r *Rig) Shell(line string) string {
	r.t.Helper()
	outcome := r.TryShell(line, "")
	require.Equal(r.t, Outcome{Out: outcome.Out}, outcome, line)
	return outcome.Out
}

// Terminal is an open shell with a screen.
type Terminal struct {
	Link  *ShellLink
	Ended chan int // delivers its status

	keys   *io.PipeWriter
	mu     sync.Mutex
	output bytes.Buffer
}

// Terminal opens a shell as `agent-dial shell` does.
func (r *Rig) Terminal(columns, rows int) *Terminal {
	in, keys := io.Pipe()
	t := &Terminal{Link: r.ShellLink(), Ended: make(chan int, 1), keys: keys}
	r.t.Cleanup(func() { _ = keys.Close() })
	go func() {
		size := shell.Size{Columns: columns, Rows: rows}
		if status, err := shell.Open(r.t.Context(), t.Link, size, nil, shell.Streams{In: in, Out: t, Err: t}); err == nil {
			t.Ended <- status
		}
	}()
	return t
}

func (t *Terminal) Write(output []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.output.Write(output)
}

// Type types keys, lets a tenth of a second pass, and returns the bytes that came since the last call.
func (t *Terminal) Type(keys string) string {
	_, _ = io.WriteString(t.keys, keys) // The pipe is open until the test ends.
	time.Sleep(100 * time.Millisecond)
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.output.Reset()
	return t.output.String()
}
