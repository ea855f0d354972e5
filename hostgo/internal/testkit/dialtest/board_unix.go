//go:build unix

package dialtest

import (
	"context"
	"os"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
	"go.bug.st/serial"
	"golang.org/x/sys/unix"
)

// StartWithBoard is Start with the dial on a serial port, as a board on USB is.
func StartWithBoard(t testing.TB) (*Rig, *Dial) {
	t.Helper()
	rig := NewWithPort(t)
	dial := rig.NewDial()
	dial.PlugIn()
	rig.StartHub()
	dial.WaitConnected()
	return rig, dial
}

// NewWithPort is New with a serial port, for PlugIn.
func NewWithPort(t testing.TB) *Rig {
	t.Helper()
	rig := New(t)
	rig.Env = append(rig.Env, "AGENT_DIAL_PORT="+rig.port())
	return rig
}

// CarryTo unplugs the dial and plugs it into another rig from NewWithPort.
func (d *Dial) CarryTo(rig *Rig) {
	d.t.Helper()
	d.Unplug()
	d.rig = rig
	d.PlugIn()
}

// port is a link to the pty of the dial that is plugged in.
func (r *Rig) port() string { return r.Client.Home.Path("port") }

// PlugIn makes the dial appear on the serial port of a rig from StartWithBoard, until Unplug.
func (d *Dial) PlugIn() {
	d.t.Helper()
	d.Unplug()
	blocking, terminal, err := pty.Open()
	require.NoError(d.t, err)
	defer blocking.Close()

	// A new terminal would echo the dial's frames back to it. Opening it as a serial port makes it raw.
	port, err := serial.Open(terminal.Name(), &serial.Mode{})
	require.NoError(d.t, err)
	require.NoError(d.t, port.Close())

	// Only a file that does not block can be closed during a read.
	descriptor, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	require.NoError(d.t, err)
	require.NoError(d.t, unix.SetNonblock(descriptor, true))
	usb := os.NewFile(uintptr(descriptor), "usb")

	require.NoError(d.t, os.Symlink(terminal.Name(), d.rig.port()))
	d.plug(func(plugged context.Context) {
		// While this end stays open, the hub can close and reopen the port.
		defer terminal.Close()
		defer os.Remove(d.rig.port())
		d.carry(plugged, usb)
	})
}
