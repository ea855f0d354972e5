//go:build unix && cgo

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/board"
	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
	"agentdial/hostgo/toolchain"
)

// newWorkshop returns a computer with no board, no hub and no ESP-IDF.
func newWorkshop(t *testing.T) (*workshop, *testenv.Output) {
	t.Helper()
	out, root := new(testenv.Output), t.TempDir()
	require.NoError(t, os.Symlink(testenv.Path("contract"), filepath.Join(root, "contract")))
	host := &board.Host{
		Home: dialtest.New(t).Client.Home, In: strings.NewReader(""), Out: out,
		List:  func() ([]usb.Port, error) { return nil, nil },
		Lease: 10 * limits.Release, Timeout: dialtest.Patience,
	}
	build := func(string, string) (string, error) { return "", toolchain.ErrNoIDF }
	return &workshop{Host: host, root: root, boardName: toolchain.DefaultBoard, build: build}, out
}

// A desk is a workshop with a running hub, the virtual dial on a pty and a build folder.
type desk struct {
	*workshop
	rig    *dialtest.Rig
	dial   *dialtest.Dial
	said   *testenv.Output
	folder string
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	d := &desk{folder: t.TempDir()}
	d.rig, d.dial = dialtest.StartWithBoard(t)
	d.workshop, d.said = newWorkshop(t)
	d.Home = d.rig.Client.Home
	d.List = func() ([]usb.Port, error) { return []usb.Port{{Name: d.Home.Path("port")}}, nil }
	d.build = func(string, string) (string, error) { return d.folder, nil }
	return d
}

func (d *desk) waitForHub() {
	d.rig.WaitStatus("the hub to have the dial again", func(s protocol.Status) bool { return len(s.Dials) == 1 })
}

func TestFlashSaysWhatIsMissing(t *testing.T) {
	w, _ := newWorkshop(t)
	require.ErrorContains(t, w.flash(t.Context()), "plug one in")
	w.Port = "one"
	require.ErrorContains(t, w.flash(t.Context()), "install ESP-IDF")
}
