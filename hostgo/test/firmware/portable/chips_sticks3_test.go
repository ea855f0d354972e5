package portable

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// replaceStick leaves the amplifier on, as a crash in the middle of a beep would.
func (b *i2cBus) replaceStick() {
	power := newPowerChip()
	power.registers[0x10], power.registers[0x11] = 0x01, 0x18
	b.chips = map[byte]*chip{powerChip: power}
}

func (b *i2cBus) restartStick() {
	b.replaceStick()
	b.do("stick_start")
}

func TestStickPowersUpAndDownInOrder(t *testing.T) {
	t.Parallel()
	b := newBus(t)
	b.restartStick()
	b.requireTrace(`6E 00?2, 10ms, 6E 00?2, 6E 09=00, 5ms, 6E 09=00, 6E 0A=00, 6E 06?1, 6E 06=17, 6E 49?1, 6E 49=2A,
		6E 10?1, 6E 10=00, 6E 16?1, 6E 16=FC,
		6E 16?1, 6E 16=3C, 6E 11?1, 6E 11=10, 6E 13?1, 6E 13=17, 6E 10?1, 6E 10=08, 6E 11?1, 6E 11=10,
		6E 16?1, 6E 16=0C, 6E 11?1, 6E 11=14, 6E 13?1, 6E 13=13, 6E 10?1, 6E 10=0C, 6E 11?1, 6E 11=14, 100ms`)

	b.supply(3750, 5000, 0xFE)
	require.Equal(t, "50% charging", b.line("stick_battery"))
	b.supply(3750, 5000, 0xFB)
	require.Equal(t, "50%", b.line("stick_battery"))

	b.do("stick_amplify 1")
	b.requireTrace("6E 11?1, 6E 11=1C")
	b.do("stick_power_off")
	b.requireTrace("6E 11?1, 6E 11=14, 6E 11?1, 6E 11=10, 120ms, 6E 0C=A1, 1000ms")
}

func TestStickSurvivesOrOwnsUpToNACKsAnywhere(t *testing.T) {
	t.Parallel()
	b := newBus(t)
	for request, prepare := range map[string]func(){"stick_start": b.replaceStick, "stick_amplify 1": b.restartStick} {
		b.requireRetries(prepare, request, "stick_report")
		want := b.registers()
		b.eachFailure(3, prepare, request, func(f failure, _ []string) {
			if b.registers()[powerChip] != want[powerChip] {
				require.NotEmpty(t, b.do("stick_report"), "%s %+v", request, f)
			}
		})
	}
	b.requireRetries(b.restartStick, "stick_power_off", "stick_report")

	b.chips = nil
	b.do("stick_start")
	require.Equal(t, []string{"power", "rail", "amplifier"}, b.faultyParts("stick_report"))
}
