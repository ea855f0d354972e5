//go:build cgo

package lua_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine/claw"
)

func (d desk) tone() int {
	synctest.Wait()
	state, _ := d.Dial.Watch()
	return state.Tone
}

// listen returns each change of pitch in the coming time, as "MILLISECONDS:HZ".
func (d desk) listen(span time.Duration) (changes []string) {
	last := 0
	for began := time.Now(); time.Since(began) < span; time.Sleep(time.Millisecond) {
		if tone := d.tone(); tone != last {
			changes, last = append(changes, fmt.Sprint(time.Since(began).Milliseconds(), ":", tone)), tone
		}
	}
	return changes
}

func TestNotesHaveTheirPitchAndLength(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		job := d.start(`breezy.sound.tone(880, 100) breezy.sound.play_notes("R:20 A4 a4:10 C#5:10\nBb1:10 B#7:10", 150)`)
		require.Equal(t, []string{
			"0:880", "100:0", "180:440", "530:0", "580:440", "720:0", "740:554", "880:0", "900:58", "1040:0", "1060:4186", "1200:0",
		}, d.listen(2*time.Second))
		require.Empty(t, job.Wait().Failure)
	})
}

func TestABadSoundIsRefusedBeforeItStarts(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		began := time.Now()
		for _, note := range []string{"H4", "C", "C8", "C0", "C44", "Cb", "C4:", "C4:0", "C4:33", ":4"} {
			d.fails(fmt.Sprintf(`breezy.sound.play_notes("C4:1 %s")`, note), note+" is no note")
		}
		d.fails(`breezy.sound.play_notes(("C4:1 "):rep(31))`, "a minute at most")
		d.fails(`breezy.sound.tone(5001, 1000)`, "5000")
		d.fails(`breezy.sound.tone(440, 60001)`, "60000")
		require.Less(t, time.Since(began), time.Second)
	})
}

func TestMuteATakeAndStopSilenceATone(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		d.Set("anthropic.key", "made-up")
		job := d.start(`breezy.dial.tile("Humming", "working") while true do pcall(breezy.sound.tone, 440, 60000) end`)
		d.Tap("Settings")
		d.Tap("Mute")
		require.Zero(t, d.tone())
		d.Tap("Mute")
		require.Equal(t, 440, d.tone())
		d.Play(gesture.Back())

		d.Play(gesture.Right())
		d.Play(gesture.Enter())
		require.Zero(t, d.tone(), "%v", d.Scene())
		d.Play(gesture.Back())
		require.Equal(t, 440, d.tone())

		d.Tap("Stop")
		d.Tap("Yes")
		require.Contains(t, job.Wait().Text, "stopped")
		require.Zero(t, d.tone())
	})
}
