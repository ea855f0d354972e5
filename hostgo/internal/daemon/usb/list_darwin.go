//go:build cgo

package usb

import (
	"strings"

	"go.bug.st/serial/enumerator"
)

// List returns the Espressif boards on USB.
func List() ([]Port, error) {
	all, err := enumerator.GetDetailedPortsList()
	var ports []Port
	for _, port := range all {
		if strings.EqualFold(port.VID, espressif) {
			ports = append(ports, Port{Name: port.Name, Serial: port.SerialNumber})
		}
	}
	return ports, err
}
