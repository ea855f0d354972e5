package usb

import "go.bug.st/serial"

// openPort raises neither DTR nor RTS, since Windows may drop DTR first on closing, which resets the chip.
func openPort(name string, mode *serial.Mode) (serial.Port, error) {
	mode.InitialStatusBits = &serial.ModemOutputBits{}
	return serial.Open(name, mode)
}
