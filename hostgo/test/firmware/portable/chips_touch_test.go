package portable

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// touchReports are the five bytes from register 02. "silent" is no answer.
var touchReports = map[string][]byte{
	"clear":   {0, 0x41, 0x2C, 0x00, 0xC8}, // The last position stays in the registers.
	"down":    {1, 0x01, 0x2C, 0x00, 0xC8},
	"contact": {1, 0x81, 0xD1, 0x11, 0x02}, // The high bits of the fourth byte are the finger's id.
	"up":      {1, 0x41, 0xD1, 0x01, 0x02},
	"ones":    {0xFF, 0xFF, 0xFF, 0xFF, 0xFF},
	"noevent": {1, 0xC1, 0x2C, 0x00, 0xC8},
	"farx":    {1, 0x8F, 0xFF, 0x00, 0xC8},
	"fary":    {1, 0x80, 0x10, 0x0F, 0xFF},
}

var touchFaults = []string{"silent", "ones", "noevent", "farx", "fary"}

// poll samples the finger once for each named report.
func (b *i2cBus) poll(reports string) string {
	var seen []string
	for name := range strings.FieldsSeq(reports) {
		if name == "silent" {
			b.fail = failure{count: forever}
		}
		copy(b.chips[touchChip].registers[0x02:], touchReports[name])
		seen = append(seen, b.line("touch"))
	}
	return strings.Join(seen, " ")
}

func TestTouchGivesTheControllersOwnCoordinates(t *testing.T) {
	b := startedStopwatch(t)
	require.Equal(t, "none 300,200 465,258 none 465,258 none", b.poll("clear down contact up contact clear"))
	b.requireTrace("15 02?5")
	b.requireRetries(func() { b.poll("clear down") }, "touch", "report")
}

func TestTouchFaultIsNeverALift(t *testing.T) {
	b := startedStopwatch(t)
	for _, fault := range touchFaults {
		require.Equal(t, "none 300,200 lost none none none none",
			b.poll("clear down "+fault+" contact "+fault+" down contact"), fault)
		require.Equal(t, []string{"touch"}, b.faultyParts("report"))
		require.Equal(t, "none 300,200 none", b.poll("up down clear"), "the next touch after %s", fault)
		require.Empty(t, b.do("report"))
	}
}

func TestTheEndOfASwipeIsNoTap(t *testing.T) {
	b := startedStopwatch(t)
	for _, fault := range touchFaults[1:] {
		require.Equal(t, "none none lost none none", b.poll("clear "+fault+" contact contact up"), fault)
	}
}

func TestADozingTouchControllerIsNoFault(t *testing.T) {
	b := startedStopwatch(t)
	require.Equal(t, "none none none", b.poll("clear silent silent"))
	b.requireTrace("15 02?5!")
	require.Empty(t, b.do("report"))
	require.Equal(t, "300,200 465,258 none", b.poll("down contact up"))
	require.Equal(t, "none 465,258 465,258 none", b.poll("silent contact contact up"), "its first report was missed")
	require.Empty(t, b.do("report"))

	b.chips[touchChip].readyAt = forever
	b.do("start")
	require.Equal(t, []string{"touch"}, b.faultyParts("report"))
	b.chips[touchChip].readyAt = 0
	require.Equal(t, "300,200 none", b.poll("down clear"))
	require.Empty(t, b.do("report"))
}
