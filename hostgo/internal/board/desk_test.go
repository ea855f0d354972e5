//go:build unix && cgo

package board

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/board/image"
	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// newHost returns a computer with no board and no hub.
func newHost(t *testing.T) (*Host, *testenv.Output) {
	t.Helper()
	out := new(testenv.Output)
	return &Host{
		Home: dialtest.New(t).Client.Home, In: strings.NewReader(""), Out: out,
		List:  func() ([]usb.Port, error) { return nil, nil },
		Lease: 10 * limits.Release, Timeout: dialtest.Patience,
	}, out
}

// A desk is a host with a running hub, the virtual dial on a pty, an image and a stand-in for esptool.
type desk struct {
	*Host
	t      *testing.T
	rig    *dialtest.Rig
	said   *testenv.Output
	folder string // of the image and the stand-in
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	d := &desk{t: t, folder: t.TempDir()}
	d.rig, _ = dialtest.StartWithBoard(t)
	d.Host, d.said = newHost(t)
	d.Home = d.rig.Client.Home
	d.List = func() ([]usb.Port, error) { return []usb.Port{{Name: d.Home.Path("port")}}, nil }
	d.put("image.bin", makeImage("stopwatch"))

	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, os.Symlink(self, filepath.Join(d.folder, "esptool.py")))
	t.Setenv("PATH", d.folder)
	t.Setenv("AGENT_DIAL_HOME", string(d.Home))
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	return d
}

func (d *desk) flash(ctx context.Context) error {
	return d.Flash(ctx, filepath.Join(d.folder, "image.bin"))
}

func (d *desk) put(name string, data []byte) {
	d.t.Helper()
	require.NoError(d.t, os.WriteFile(filepath.Join(d.folder, name), data, 0o600))
}

func (d *desk) get(name string) []byte {
	d.t.Helper()
	data, err := os.ReadFile(filepath.Join(d.folder, name))
	require.NoError(d.t, err)
	return data
}

const flashBytes = 1 << 20

// load gives the board a flash that is full of data, and the user an answer.
func (d *desk) load(partitions image.Table, answer string) (flash []byte) {
	d.t.Helper()
	flash = bytes.Repeat([]byte("old data"), flashBytes/8)
	copy(flash[0x8000:], encodeTable(partitions))
	d.put("flash", flash)
	d.put("calls", nil)
	d.put("fault", nil)
	d.In = strings.NewReader(answer)
	require.NoError(d.t, os.RemoveAll(d.Home.Path("backups")))
	return flash
}

// requireFlash keeps a megabyte out of the report.
func (d *desk) requireFlash(want []byte) {
	d.t.Helper()
	got := d.get("flash")
	require.Len(d.t, got, len(want))
	for at := range want {
		if got[at] != want[at] {
			d.t.Fatalf("the flash has %#x at %#x, and not %#x", got[at], at, want[at])
		}
	}
}

func (d *desk) calls() []string {
	return strings.Split(strings.TrimSpace(string(d.get("calls"))), "\n")
}

func (d *desk) backups() []string {
	found, _ := filepath.Glob(d.Home.Path("backups", "*"))
	return found
}

func (d *desk) waitForHub() {
	d.t.Helper()
	d.rig.WaitStatus("the hub to have the dial again", func(s protocol.Status) bool { return len(s.Dials) == 1 })
}
