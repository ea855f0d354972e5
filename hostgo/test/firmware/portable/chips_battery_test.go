package portable

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/require"
)

// supply sets what the power chip measures. The charger's pin is low while it charges.
func (b *i2cBus) supply(cellMV, usbMV uint16, pins byte) {
	registers := &b.chips[powerChip].registers
	binary.LittleEndian.PutUint16(registers[0x22:], cellMV)
	binary.LittleEndian.PutUint16(registers[0x24:], usbMV)
	registers[0x12] = pins
}

// tendFor samples the battery once for each second, and returns the last reading.
func (b *i2cBus) tendFor(seconds int) (reading string) {
	for range seconds {
		reading = b.line("poll")
	}
	return reading
}

func TestBatteryReading(t *testing.T) {
	b := startedStopwatch(t)
	for _, c := range []struct {
		cellMV, usbMV uint16
		pins          byte
		want          string
	}{
		{3750, 0, 0xFF, "50%"}, {3300, 0, 0xFF, "0%"}, {3000, 0, 0xFF, "0%"}, {4200, 0, 0xFF, "100%"},
		{4350, 5100, 0xFF, "100%"}, {3525, 5100, 0xFB, "25% charging"}, {3525, 3900, 0xFB, "25%"},
		{0, 5100, 0xFB, "-1%"}, {0xFFFF, 0, 0xFF, "-1%"},
	} {
		b.restartStopwatch()
		b.supply(c.cellMV, c.usbMV, c.pins)
		require.Equal(t, c.want, b.line("poll"), "%+v", c)
		b.requireTrace("6E 22?2, 6E 24?2, 6E 12?1")
		require.Equal(t, c.want == "-1%", len(b.do("report")) > 0, "%+v", c)
	}
}

func TestBatteryIsFilteredAndSurvivesNACKs(t *testing.T) {
	b := startedStopwatch(t)
	steady := func() {
		b.restartStopwatch()
		b.supply(4020, 0, 0xFF)
		b.do("poll")
	}
	b.requireRetries(steady, "poll", "report")
	b.eachFailure(3, steady, "poll", func(f failure, printed []string) {
		require.Equal(t, []string{"-1%"}, printed, "%+v", f)
		require.Equal(t, "battery: no answer from the M5PM1", b.line("report"))
		require.Equal(t, "80%", b.line("poll"), "the failed sample is not in the filter")
	})

	b.supply(3300, 0, 0xFF)
	require.Equal(t, "70%", b.line("poll"), "one sample moves it an eighth of the way")
	require.Equal(t, "0%", b.tendFor(60))
}

func TestOnlyALastingFlatBatteryTurnsTheBoardOff(t *testing.T) {
	b := startedStopwatch(t)
	for _, interrupt := range [][2]uint16{{3200, 0}, {3100, 5000}, {0, 0}} {
		b.supply(3100, 0, 0xFF)
		require.Equal(t, "0%", b.tendFor(29))
		b.supply(interrupt[0], interrupt[1], 0xFF)
		require.NotContains(t, b.line("poll"), "flat", interrupt)
	}
	b.supply(3100, 0, 0xFF)
	require.Equal(t, "0% flat", b.tendFor(30))
	require.Equal(t, "0% flat", b.tendFor(1), "so a power-off that failed is tried again")
}
