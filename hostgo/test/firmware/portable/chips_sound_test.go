package portable

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/limits"
)

func TestCodecStartsThenArmsTheMicrophone(t *testing.T) {
	b := startedStopwatch(t)
	for clock, clocking := range []string{"18 01=3F, 18 02=00", "18 01=BF, 18 02=18"} {
		require.Empty(t, b.do("codec", clock))
		b.requireTrace(`18 44=08, 18 44=08, 18 0D=FA, 18 01=30, 18 02=00, 18 03=10, 18 16=24, 18 04=10, 18 05=00,
			18 0B=00, 18 0C=00, 18 10=1F, 18 11=7F, 18 00=80, ` + clocking + `, 18 13=10, 18 1B=0A, 18 1C=64,
			18 09=0C, 18 0A=0C, 18 03=10, 18 04=20, 18 07=00, 18 08=FF, 18 06=03,
			18 17=CB, 18 0E=02, 18 12=00, 18 14=17, 18 0D=01, 18 15=40, 18 37=08, 18 45=00, 18 31=00, 18 32=BF,
			30ms, 18 0D=01, 30ms, 18 0D=01, 30ms, 18 0D=01`)
	}
	b.requireRetries(b.replaceStopwatch, "codec", "report")
	b.eachFailure(3, b.replaceStopwatch, "codec", func(f failure, printed []string) {
		require.Len(t, printed, 1, "%+v", f)
	})
}

func TestBeepIsTheContractsTones(t *testing.T) {
	t.Parallel()
	var samples []int
	for _, line := range newBus(t).do("beep") {
		sample, err := strconv.Atoi(line)
		require.NoError(t, err)
		samples = append(samples, sample)
	}
	level := samples[0]
	require.Greater(t, level, 1000)

	want := make([]int, len(samples))
	count := func(d time.Duration) int { return int(d * limits.PCMRateHz / time.Second) }
	for tone := range limits.BeepTones {
		for i := range count(limits.BeepTone) {
			halfWaves := 2 * i * limits.BeepHz / limits.PCMRateHz
			want[tone*count(limits.BeepTone+limits.BeepRest)+i] = level * (1 - 2*(halfWaves%2))
		}
	}
	require.Equal(t, want, samples)
}

func TestAToneKeepsItsPitchAcrossBlocks(t *testing.T) {
	t.Parallel()
	b := newBus(t)
	for _, hz := range []int{20, 440, 3951, 5000} {
		second := b.do("tone", hz, limits.PCMRateHz/100)
		require.Len(t, second, limits.PCMRateHz)
		require.Equal(t, slices.Repeat([]string{"6000", "-6000"}, hz), slices.Compact(second), "%d Hz", hz)
	}
	require.Equal(t, []string{"0"}, slices.Compact(b.do("tone", 0, 2)))
}

func TestADeadMicrophoneIsNoticed(t *testing.T) {
	t.Parallel()
	for _, stuckAt := range []int{0, -1, 512} {
		b := newBus(t)
		require.Equal(t, fmt.Sprint(stuckAt, " to ", stuckAt), b.line("hear", 3999, stuckAt), "too short to judge")
		require.Equal(t, fmt.Sprint(stuckAt, " to ", stuckAt, " dead"), b.line("hear", 1, stuckAt))
		require.Equal(t, fmt.Sprint(stuckAt, " to 600"), b.line("hear", 1, 600))
		require.Equal(t, "-700 to 600", b.line("hear", 1, -700))
	}
}

func TestBoostLosesTheOffsetAndClipsWithoutWrapping(t *testing.T) {
	t.Parallel()
	b := newBus(t)
	require.Equal(t, "0", b.line("boost", 1000, -1500))
	require.Equal(t, "800", b.line("boost", 1, -1400))
	require.Equal(t, "32767", b.line("boost", 1, 9000))
	require.Equal(t, "-32768", b.line("boost", 1, -32768))
}
