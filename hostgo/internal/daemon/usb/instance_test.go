package usb

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAWindowsSerialNumberKeepsItsColons(t *testing.T) {
	const board, mac = `USB\VID_303A&PID_1001\`, "F4:12:FA:00:00:01"
	for _, c := range []struct {
		id, parent, serial string
		isBoard            bool
	}{
		{`USB\VID_303A&PID_1001&MI_00\6&2D5B3F1&0&0000`, board + mac, mac, true},
		{board + mac, `USB\VID_05E3&PID_0610\HUB1`, mac, true},
		{board + "5&1A2B&0&3", `USB\VID_05E3&PID_0610\HUB1`, "", true},
		{`USB\VID_2341&PID_0043\7573`, "", "", false},
	} {
		serial, isBoard := serialInInstance(c.id, c.parent)
		assert.Equal(t, []any{c.serial, c.isBoard}, []any{serial, isBoard}, c.id)
	}
}
