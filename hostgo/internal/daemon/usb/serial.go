package usb

import (
	"errors"
	"io"
	"net"
	"sync/atomic"
	"syscall"

	"go.bug.st/serial"
)

// espressif is the USB vendor of every board that could be a dial.
const espressif = "303a"

// Port is a serial port that may have a dial on it.
type Port struct {
	Name string
	// Serial is the USB serial number, which an Espressif chip sets to its MAC address.
	Serial string
	// Plug differs each time the board is plugged in, where the system shows that.
	Plug string
}

// Open opens a serial port without resetting the chip. Its errors say what to do.
func Open(name string) (io.ReadWriteCloser, error) {
	port, err := openPort(name, &serial.Mode{BaudRate: 115200})
	if err != nil {
		return nil, explain(err)
	}
	return &serialStream{Port: port}, nil
}

func explain(err error) error {
	if failure, ok := errors.AsType[*serial.PortError](err); ok {
		switch failure.Code() {
		case serial.PermissionDenied:
			return errors.New("permission denied; join the group that owns it (dialout or uucp) and log in again")
		case serial.PortBusy:
			return errors.New("another program has it open; close that one")
		}
	}
	return err
}

// serialStream makes a port safe to close while a write is under way.
type serialStream struct {
	serial.Port
	closed atomic.Bool
}

// Write refuses after Close, when the library would write to whatever file has been given the descriptor since.
func (s *serialStream) Write(data []byte) (int, error) {
	if s.closed.Load() {
		return 0, net.ErrClosed
	}
	n, err := s.Port.Write(data)
	if errors.Is(err, syscall.EINTR) {
		return n, nil
	}
	return n, err
}

// Close discards unsent bytes first. The system would wait for a stalled board to take them.
func (s *serialStream) Close() error {
	s.closed.Store(true)
	_ = s.ResetOutputBuffer()
	return s.Port.Close()
}
