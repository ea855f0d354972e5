//go:build unix

package usb

import (
	"path/filepath"
	"strings"

	"go.bug.st/serial"
	"golang.org/x/sys/unix"
)

// openPort opens a port exclusively, unless it is a pty. A pty stays exclusive for as long as its other end is open,
// so a hub that was killed would lock out the next. DTR and RTS are left alone, as they then move together.
func openPort(name string, mode *serial.Mode) (serial.Port, error) {
	if path, _ := filepath.EvalSymlinks(name); strings.HasPrefix(path, "/dev/pts/") || strings.HasPrefix(path, "/dev/ttys") {
		// If this fails, so does the library, which says why.
		if pty, err := unix.Open(path, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
			defer unix.Close(pty)
			defer unix.IoctlSetInt(pty, unix.TIOCNXCL, 0) //nolint:errcheck // The port works either way.
		}
	}
	return serial.Open(name, mode)
}
