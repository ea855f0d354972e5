package portable

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The requests that testdata/driver.c serves.
const (
	setClock   = 'C'
	restart    = 'I'
	breakPanel = 'P'
	receive    = 'R'
	audio      = 'A'
	encode     = 'E'
	decode     = 'D'
	abandon    = 'Q'
	endStream  = 'd'
	feedJSON   = 'J'
	finishJSON = 'j'
)

// hung is how long a request may take before the firmware counts as stuck in a loop.
const hung = time.Minute

// driver is a running testdata/driver.c. It is also a byte stream with a clock, which is what a checker drives.
type driver struct {
	in       io.WriteCloser
	out      *bufio.Reader
	wait     func() error
	watchdog *time.Timer
	now      uint32
	told     uint32 // the clock as the program has it
	unread   bytes.Buffer
}

type record struct {
	tag  byte
	data []byte
}

func start(t testing.TB, program string) *driver {
	t.Helper()
	ctx, kill := context.WithCancel(context.Background())
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program)
	// The firmware has no heap to leak, and the leak checker cannot run under every tracer or sandbox.
	cmd.Env, cmd.Stderr = append(cmd.Environ(), "ASAN_OPTIONS=detect_leaks=0"), &stderr
	in, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	d := &driver{in: in, out: bufio.NewReader(out), watchdog: time.AfterFunc(hung, kill)}
	d.wait = sync.OnceValue(func() error {
		_ = in.Close()
		if err := cmd.Wait(); err != nil {
			return fmt.Errorf("the firmware stopped: %w\n%s", err, &stderr)
		}
		return nil
	})
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		d.watchdog.Reset(hung)
		defer d.watchdog.Stop()
		assert.NoError(t, d.wait())
	})
	return d
}

// call makes a request. If the program has died, the error holds the sanitizer's report.
func (d *driver) call(tag byte, data []byte) ([]record, error) {
	d.watchdog.Reset(hung)
	defer d.watchdog.Stop()
	_, err := d.in.Write(append(binary.LittleEndian.AppendUint32([]byte{tag}, uint32(len(data))), data...))
	var records []record
	for err == nil {
		var r record
		if r, err = d.readRecord(); err == nil && r.tag == 0 {
			return records, nil
		}
		records = append(records, r)
	}
	return nil, cmp.Or(d.wait(), err)
}

func (d *driver) readRecord() (record, error) {
	var header [5]byte
	if _, err := io.ReadFull(d.out, header[:]); err != nil {
		return record{}, err
	}
	r := record{header[0], make([]byte, binary.LittleEndian.Uint32(header[1:]))}
	_, err := io.ReadFull(d.out, r.data)
	return r, err
}

func (d *driver) must(t testing.TB, tag byte, data []byte) []record {
	t.Helper()
	records, err := d.call(tag, data)
	require.NoError(t, err)
	return records
}

func join(records []record) (data []byte) {
	for _, r := range records {
		data = append(data, r.data...)
	}
	return data
}

func (d *driver) SetClock(now uint32) { d.now = now }

func (d *driver) Write(p []byte) (int, error) {
	if d.told != d.now {
		d.told = d.now
		if _, err := d.call(setClock, binary.LittleEndian.AppendUint32(nil, d.now)); err != nil {
			return 0, err
		}
	}
	records, err := d.call(receive, p)
	if err != nil {
		return 0, err
	}
	d.unread.Write(join(records))
	return len(p), nil
}

func (d *driver) Read(p []byte) (int, error) { return d.unread.Read(p) }

// split cuts data into pieces whose sizes repeat a pattern. An empty pattern leaves it whole.
func split(data, pattern []byte) (pieces [][]byte) {
	for i := 0; len(pattern) > 0 && len(data) > 0; i++ {
		size := min(max(int(pattern[i%len(pattern)]), 1), len(data))
		pieces, data = append(pieces, data[:size]), data[size:]
	}
	return append(pieces, data)
}

// splits are patterns that between them cut at every byte, at no byte, and unevenly.
var splits = [][]byte{{}, {1}, {2}, {3}, {7, 1, 2}, {255, 64}}
