//go:build cgo

package sim

import (
	"errors"
	"io"
	"sync"
)

// backlogBytes is how much unwritten output stops the link from reading. Past twice that, output is dropped, as a
// board drops what nobody reads.
const backlogBytes = 1 << 20

// link queues the firmware's output, so that a peer that does not read never stalls the dial. Dial.mu guards it.
type connection struct {
	pending []byte
	ended   bool // no more output is taken
	moved   *sync.Cond
}

func (l *connection) queue(output []byte) {
	if l != nil && !l.ended && len(output) > 0 && len(l.pending) < 2*backlogBytes {
		l.pending = append(l.pending, output...)
		l.moved.Broadcast()
	}
}

// Serve plugs the Dial's USB port into a byte stream, one stream at a time. It returns once the input has ended and
// every reply to it has been written.
func (d *Dial) Serve(in io.Reader, out io.Writer) error {
	l := &connection{moved: sync.NewCond(&d.mu)}
	d.mu.Lock()
	d.link = l
	l.queue(d.greeting)
	d.greeting = nil
	d.mu.Unlock()

	written := make(chan error)
	go func() { written <- l.write(out) }()
	_, err := io.Copy(receiver{d, l}, in)

	d.mu.Lock()
	d.link, l.ended = nil, true
	l.moved.Broadcast()
	d.mu.Unlock()
	return errors.Join(err, <-written)
}

// write passes output on until the link has ended and none is left.
func (l *connection) write(out io.Writer) error {
	lock := l.moved.L
	lock.Lock()
	defer lock.Unlock()
	for len(l.pending) > 0 || !l.ended {
		if len(l.pending) == 0 {
			l.moved.Wait()
			continue
		}
		output := l.pending
		l.pending = nil
		l.moved.Broadcast()

		lock.Unlock()
		_, err := out.Write(output)
		lock.Lock()
		if err != nil {
			l.pending, l.ended = nil, true
			l.moved.Broadcast()
			return err
		}
	}
	return nil
}

// receiver is the firmware's end of the link.
type receiver struct {
	dial *Dial
	link *connection
}

func (r receiver) Write(input []byte) (int, error) {
	d := r.dial
	d.mu.Lock()
	defer d.mu.Unlock()
	for len(r.link.pending) >= backlogBytes {
		r.link.moved.Wait()
	}
	d.device.Receive(input, d.now())
	d.tick()
	return len(input), nil
}
