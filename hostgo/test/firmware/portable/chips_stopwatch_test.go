package portable

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// newPowerChip returns an M5PM1 with its watchdog on, its rails off but for the ESP32's and Grove's, its button locked, and
// every pin an output with another function, so that each bit which the firmware must change, or must keep, shows.
func newPowerChip() *chip {
	return newChip(map[byte]byte{
		0x00: 0x50, 0x01: 0x20, 0x06: 0x1A, 0x07: 0x01, 0x09: 0x05, 0x0A: 0x1E, 0x10: 0x1F, 0x13: 0x1F, 0x16: 0xFF,
		0x11: 0x08, 0x49: 0xAB,
	}).withSpeedRegister(0x09)
}

// stopwatchChips returns the bus as a crash in the middle of a buzz leaves it.
func stopwatchChips() map[byte]*chip {
	expander := newChip(map[byte]byte{0x02: 0x41, 0x13: 0xFF, 0x14: 0x3F, 0x1C: 0x8C, 0x23: 0x05}).withSpeedRegister(0x23)
	expander.read = func(byte) { expander.registers[0x07] = expander.registers[0x03] & expander.registers[0x05] }
	return map[byte]*chip{
		powerChip:    newPowerChip(),
		expanderChip: expander,
		touchChip:    newChip(map[byte]byte{0xA7: 0xB7}),
		clockChip:    newChip(map[byte]byte{0x1D: 0x02, 0x1E: 0x18, 0x1F: 0x01}),
		codecChip:    newChip(nil),
	}
}

func (b *i2cBus) replaceStopwatch() { b.chips, b.now = stopwatchChips(), 0 }

func (b *i2cBus) restartStopwatch() {
	b.replaceStopwatch()
	b.do("start")
}

func startedStopwatch(t *testing.T) *i2cBus {
	t.Helper()
	t.Parallel()
	b := newBus(t)
	b.restartStopwatch()
	return b
}

func (b *i2cBus) motorRuns() bool { return b.chips[expanderChip].registers[0x1C]&0x80 != 0 }

// faultyParts returns the names of the parts that a report finds fault with.
func (b *i2cBus) faultyParts(report string) (parts []string) {
	for _, line := range b.do(report) {
		part, _, _ := strings.Cut(line, ":")
		parts = append(parts, part)
	}
	return parts
}

func TestStopwatchPowersUpInOrder(t *testing.T) {
	b := startedStopwatch(t)
	b.requireTrace(`50ms,
		6E 00?2, 10ms, 6E 00?2, 6E 09=00, 5ms, 6E 09=00, 6E 0A=00,
		6E 06?1, 6E 06=17, 6E 49?1, 6E 49=2A, 6E 07?1, 6E 07=21, 6E 10?1, 6E 10=1B, 6E 16?1, 6E 16=CF,
		6E 16?1, 6E 16=0F, 6E 11?1, 6E 11=00, 6E 13?1, 6E 13=17, 6E 10?1, 6E 10=1B, 6E 11?1, 6E 11=00,
		4F 02?1, 10ms, 4F 02?1, 4F 23=00, 5ms, 4F 23=00,
		4F 1B=0000, 4F 1D=0000, 4F 21=0000, 4F 05=9C00, 4F 13=0000, 4F 03=9D03, 4F 05=9C00, 4F 25=8813,
		80ms, 4F 07?2, 4F 05=8400, 10ms, 4F 05=9C00, 150ms,
		15 A7?1, 15 FE=01,
		32 1F?1, 32 1F=31, 32 30=00, 32 1E?1, 32 1E=00`)
	for i, step := range b.trace {
		if strings.HasPrefix(step, "4F") {
			require.Equal(t, "1ms", b.trace[i+1], "the expander rests after %s", step)
		}
	}
	require.Empty(t, b.do("report"))
}

func TestStopwatchPowerUpSurvivesNACKsAnywhere(t *testing.T) {
	b := startedStopwatch(t)
	b.requireRetries(b.replaceStopwatch, "start", "report")
}

func TestStopwatchPowerUpOwnsUpToWhatItCouldNotDo(t *testing.T) {
	b := startedStopwatch(t)
	want := b.registers()
	parts := map[byte]string{powerChip: "power", expanderChip: "(expander|motor)", clockChip: "clock"}
	for _, count := range []int{3, forever} {
		b.eachFailure(count, b.replaceStopwatch, "start", func(f failure, _ []string) {
			require.Less(t, b.now, 4000, "%+v", f)
			got, report := b.registers(), b.line("report")
			for address, part := range parts {
				if got[address] != want[address] {
					require.Regexp(t, part+": ", report, "%+v", f)
				}
			}
			require.Zero(t, got[expanderChip][0x05]&0x01, "the rear mux is high after %+v", f)
			require.NotZero(t, got[powerChip][0x06]&0x02, "the ESP32's rail is off after %+v", f)
			b.do("poll")
			require.False(t, b.motorRuns(), "%+v", f)
		})
	}
}

func TestStopwatchFindsItsHelpersAsOtherFirmwareLeftThem(t *testing.T) {
	b := startedStopwatch(t)
	want := b.registers()
	for name, leave := range map[string]func(c *chip, speed byte){
		"asleep":         func(c *chip, _ byte) { c.asleep = true },
		"still starting": func(c *chip, _ byte) { c.readyAt = 700 },
		"at 400 kHz":     func(c *chip, speed byte) { c.khz, c.registers[speed], c.asleep = 400, 0x15, true },
	} {
		for address, speed := range map[byte]byte{powerChip: 0x09, expanderChip: 0x23} {
			b.replaceStopwatch()
			leave(b.chips[address], speed)
			b.do("start")
			require.Empty(t, b.do("report"), "%02X %s", address, name)
			require.Equal(t, want, b.registers(), "%02X %s", address, name)
		}
	}

	b.replaceStopwatch()
	b.chips[0x6F] = b.chips[expanderChip]
	delete(b.chips, expanderChip)
	b.do("start")
	require.Empty(t, b.do("report"))
	require.Equal(t, want[expanderChip], b.chips[0x6F].registers)
}

func TestStopwatchRunsOnWithoutAnyOneChip(t *testing.T) {
	b := startedStopwatch(t)
	whole := b.registers()
	for address, parts := range map[byte][]string{
		powerChip: {"power"}, expanderChip: {"expander", "motor", "amplifier"}, touchChip: {"touch"}, clockChip: {"clock"},
	} {
		b.replaceStopwatch()
		delete(b.chips, address)
		b.do("start")
		require.Equal(t, parts, b.faultyParts("report"))
		for other, registers := range b.registers() {
			require.Equal(t, whole[other], registers, "%02X without %02X", other, address)
		}
	}
}

func TestStopwatchNamesAStrangePowerChip(t *testing.T) {
	b := startedStopwatch(t)
	b.chips[powerChip].registers[0x01] = 0x21
	b.do("start")
	require.Contains(t, b.line("report"), "power: the chip at I2C address 6E does not have the M5PM1's id")
}

func TestStopwatchWaitsForThePanelRailButNotForever(t *testing.T) {
	b := startedStopwatch(t)
	for risesAt, want := range map[int]string{9: "", 10: "expander: IO8, the panel's rail, does not read high"} {
		b.replaceStopwatch()
		expander, reads := b.chips[expanderChip], 0
		expander.read = func(reg byte) {
			if reg == 0x07 {
				if reads == risesAt {
					expander.registers[reg] = 0x80
				}
				reads++
			}
		}
		b.do("start")
		require.Equal(t, 10, reads)
		require.True(t, slices.Contains(b.trace, "4F 05=8400"), "the panel is reset either way")
		require.Equal(t, want, strings.Split(b.line("report"), "\n")[0])
	}
}

func TestBuzzNeverLeavesTheMotorRunning(t *testing.T) {
	b := startedStopwatch(t)
	b.do("buzz")
	b.requireTrace("4F 1B=008C, 150ms, 4F 1B=0000")
	b.requireRetries(b.restartStopwatch, "buzz", "report")

	leftRunning := 0
	b.eachFailure(forever, b.restartStopwatch, "buzz", func(f failure, _ []string) {
		if b.motorRuns() {
			leftRunning++
		}
		b.fail = failure{count: forever}
		b.do("poll")
		require.Contains(t, b.faultyParts("report"), "motor", "%+v", f)
		b.do("poll")
		require.False(t, b.motorRuns(), "%+v", f)
		require.NotContains(t, b.faultyParts("report"), "motor", "%+v", f)
	})
	require.Positive(t, leftRunning, "no failure tested the recovery")

	b.fail = failure{count: 3, arrives: true}
	b.do("buzz")
	require.False(t, b.motorRuns(), "after a start that arrived unacknowledged")
}

func TestAmplifierSwitchesAloneAndReportsRefusal(t *testing.T) {
	b := startedStopwatch(t)
	b.do("amplify 1")
	b.requireTrace("4F 05=9C02")
	b.do("amplify 0")
	b.requireTrace("4F 05=9C00")
	b.requireRetries(b.restartStopwatch, "amplify 1", "report")

	b.fail = failure{count: 3}
	b.do("amplify 1")
	b.do("amplify 0")
	require.Equal(t, []string{"amplifier"}, b.faultyParts("report"))
	b.do("amplify 1")
	require.Empty(t, b.do("report"))
}

func TestStopwatchShutsDownInReverse(t *testing.T) {
	b := startedStopwatch(t)
	b.do("power_off")
	b.requireTrace("4F 1B=0000, 4F 05=9C00, 4F 05=9800, 4F 05=8000, 4F 05=0000, 120ms, 6E 0C=A1, 1000ms")
	b.requireRetries(b.restartStopwatch, "power_off", "report")

	b.restartStopwatch()
	delete(b.chips, expanderChip)
	b.do("power_off")
	require.EqualValues(t, 0xA1, b.chips[powerChip].registers[0x0C], "the power goes even without the expander")
}

func TestGroveGetsPowerOnlyOnDemandAndNeverAgainstAnotherSupply(t *testing.T) {
	b := startedStopwatch(t)
	require.Equal(t, "on", b.line("grove"))
	b.requireTrace("6E 26?2, 6E 06?1, 6E 06=1F, 1000ms")
	b.requireRetries(b.restartStopwatch, "grove", "report")

	b.restartStopwatch()
	copy(b.chips[powerChip].registers[0x26:], []byte{0x88, 0x13})
	require.Equal(t, "on", b.line("grove"))
	b.requireTrace("6E 26?2")

	b.restartStopwatch()
	b.fail = failure{count: 3}
	require.Equal(t, "refused", b.line("grove"))
	require.EqualValues(t, 0x17, b.chips[powerChip].registers[0x06], "an unread pin may be an input")
}
