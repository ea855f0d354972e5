package usb

import (
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestAKilledHubDoesNotLeaveAPtyLocked(t *testing.T) {
	board, terminal, err := pty.Open()
	require.NoError(t, err)
	defer board.Close()
	defer terminal.Close()
	port, err := Open(terminal.Name())
	require.NoError(t, err)
	defer port.Close()

	// Root may open an exclusive terminal, so the test reads the flag.
	exclusive, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGEXCL)
	require.NoError(t, err)
	require.Zero(t, exclusive)
}
