package usb

import (
	"os"
	"path/filepath"
	"strings"
)

// List returns the Espressif boards on USB. It reads sysfs itself, because the library's list opens every ttyS port
// each time, which toggles the lines of whatever is attached to those.
func List() ([]Port, error) { return listIn("/sys/class/tty") }

func listIn(class string) ([]Port, error) {
	ttys, err := filepath.Glob(filepath.Join(class, "ttyACM*"))
	var ports []Port
	for _, tty := range ttys {
		attribute := func(name string) string {
			// The system must follow the link before it takes "..", so this path is not cleaned.
			value, _ := os.ReadFile(tty + "/device/../" + name)
			return strings.TrimSpace(string(value))
		}
		if attribute("idVendor") == espressif {
			ports = append(ports, Port{Name: "/dev/" + filepath.Base(tty), Serial: attribute("serial"), Plug: attribute("devnum")})
		}
	}
	return ports, err
}
