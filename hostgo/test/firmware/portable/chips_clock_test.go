package portable

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var leapDay = time.Date(2028, time.February, 29, 23, 59, 58, 0, time.UTC).Unix()

func TestClockAgreesWithGo(t *testing.T) {
	b := startedStopwatch(t)
	require.Empty(t, b.do("read_clock"), "a clock that has lost power")
	require.Equal(t, "set", b.line("set_clock", leapDay))
	b.requireTrace("32 1E=40, 32 10=58592304290228, 32 1D=00, 32 1E=00")

	first, end := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).Unix(), time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC).Unix()
	moments, random := []int64{first, end - 1, leapDay + 2}, rand.New(rand.NewPCG(1, 1))
	for range 300 {
		moments = append(moments, first+random.Int64N(end-first))
	}
	for _, seconds := range moments {
		b.do("set_clock", seconds)
		moment := time.Unix(seconds, 0).UTC()
		want := fmt.Sprintf("%s%02x%s", moment.Format("050415"), 1<<moment.Weekday(), moment.Format("020106"))
		require.Equal(t, want, fmt.Sprintf("%x", b.chips[clockChip].registers[0x10:0x17]), moment)
		require.Equal(t, fmt.Sprint(seconds), b.line("read_clock"), moment)
	}
	require.Equal(t, "refused", b.line("set_clock", first-1))
	require.Equal(t, "refused", b.line("set_clock", end))
}

func TestClockRefusesDatesThatDoNotExist(t *testing.T) {
	b := startedStopwatch(t)
	for _, damage := range [][2]byte{
		{0x10, 0x60}, {0x10, 0x0A}, {0x11, 0x60}, {0x12, 0x24}, {0x14, 0x00}, {0x14, 0x30}, {0x15, 0x00}, {0x15, 0x13},
		{0x16, 0x27}, {0x16, 0xA0},
	} {
		b.do("set_clock", leapDay)
		b.chips[clockChip].registers[damage[0]] = damage[1]
		require.Empty(t, b.do("read_clock"), "%02X=%02X", damage[0], damage[1])
	}
}

func TestAHalfSetClockIsNeverBelieved(t *testing.T) {
	b := startedStopwatch(t)
	running := func() { b.do("set_clock", leapDay-1000) }
	set := fmt.Sprint("set_clock ", leapDay)
	b.requireRetries(running, set, "report")
	b.requireRetries(running, "read_clock", "report")
	b.eachFailure(3, running, "read_clock", func(f failure, printed []string) { require.Empty(t, printed, "%+v", f) })
	b.eachFailure(3, running, set, func(f failure, printed []string) {
		require.Equal(t, []string{"refused"}, printed, "%+v", f)
		stopped := b.chips[clockChip].registers[0x1E]&0x40 != 0
		b.do("start")
		require.Equal(t, stopped, b.line("read_clock") == "", "%+v", f)
	})
}
