package usb

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestListFindsOnlyEspressifBoards(t *testing.T) {
	class, bus := t.TempDir(), t.TempDir()
	for tty, vendor := range map[string]string{"ttyACM0": "2341", "ttyACM1": "303a"} {
		usb := filepath.Join(bus, tty)
		require.NoError(t, os.MkdirAll(filepath.Join(usb, "interface"), 0o755))
		for name, value := range map[string]string{"idVendor": vendor, "serial": "AA:BB", "devnum": "7"} {
			require.NoError(t, os.WriteFile(filepath.Join(usb, name), []byte(value+"\n"), 0o644))
		}
		require.NoError(t, os.Mkdir(filepath.Join(class, tty), 0o755))
		require.NoError(t, os.Symlink(filepath.Join(usb, "interface"), filepath.Join(class, tty, "device")))
	}
	ports, err := listIn(class)
	require.NoError(t, err)
	require.Equal(t, []Port{{Name: "/dev/ttyACM1", Serial: "AA:BB", Plug: "7"}}, ports)
}
