//go:build cgo

package machine_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/testkit/devicetest"
)

// bootWith starts a dial on this flash, with one session.
func bootWith(t *testing.T, flash machine.Flash) *devicetest.Dial {
	dial := devicetest.New(t, machine.Options{Flash: flash})
	dial.Send(link.Welcome{Proto: limits.Proto, App: link.Product}, link.Agent{ID: "a", Caps: []string{protocol.CapPrompt}}, link.Agent{ID: "b"}, link.Agent{ID: "c"})
	return dial
}

func pairedWith(dial *devicetest.Dial) any {
	hellos := dial.Take("hello")
	return hellos[len(hellos)-1]["key"]
}

func TestSettingsAreStoredInFormatOne(t *testing.T) {
	flash := machine.MemoryFlash{}
	dial := bootWith(t, flash)
	dial.Tap("Settings")
	for _, label := range []string{"Language", "Swipe", "Mute", "Brightness"} {
		dial.Tap(label)
	}
	x, y := placeOf(t, dial, "Brightness")
	dial.Play(gesture.Drag(x, y, 0, y+150))
	require.Equal(t, limits.BrightnessFloor, dial.Light())
	require.Equal(t, []byte{1, 1, limits.BrightnessFloor, 1, 1}, flash["settings"])
}

func TestStoredSettingsTakeEffect(t *testing.T) {
	dial := bootWith(t, machine.MemoryFlash{"settings": {1, 4, 55, 1, 1}})
	require.Equal(t, 55, dial.Light())
	dial.Send(protocol.Summary{ID: "a"})
	require.Empty(t, dial.Cues(), "muted")
	dial.Play(gesture.Enter(), gesture.Back())
	require.Equal(t, "ja", dial.Take("voice.begin")[0]["lang"])
	dial.Play(gesture.Swipe(100, 0))
	require.Equal(t, "agent b", whereIs(dial), "swipes are reversed")
}

func TestDamagedSettingsLeaveTheDefaults(t *testing.T) {
	want := bootWith(t, machine.MemoryFlash{}).Light()
	for _, stored := range [][]byte{{1, 0, 0, 0, 0}, {1, 9, 50, 0, 0}, {7, 0, 50, 0, 0}, {1, 0, 50}} {
		require.Equal(t, want, bootWith(t, machine.MemoryFlash{"settings": stored}).Light(), stored)
	}
}

func TestBeepsComeAtMostOnceASecond(t *testing.T) {
	dial := withSessions(t, "a")
	for range 25 {
		dial.Send(protocol.Summary{ID: "a"})
		dial.Advance(100 * time.Millisecond)
	}
	dial.Advance(limits.BeepGap)
	dial.Ask(command("a", "r1", "make"))
	require.Equal(t, []machine.Cue{machine.CueDone, machine.CueDone, machine.CueDone, machine.CueQuestion}, dial.Cues())
}

func TestPairingsAddUpSurviveARestartAndCanBeRevoked(t *testing.T) {
	flash, token := machine.MemoryFlash{}, strings.Repeat("t", limits.TokenBytes)
	dial := bootWith(t, flash)
	for _, client := range []string{"one", "two", "one", "three", "four", "five"} {
		dial.Send(link.Pair{Client: client, Token: token})
	}
	require.True(t, dial.Scene().Shows("too many"))
	require.Equal(t, "\x01one"+strings.Repeat("\x00", 14)+token+"\x00two", string(flash["pairings"][:86]))

	dial = bootWith(t, flash)
	require.Equal(t, "one,two,three,four", pairedWith(dial))
	dial.Send(link.Forget{Client: "two"})
	require.Equal(t, "one,three,four", pairedWith(dial))
	dial.Send(link.Forget{})
	require.Equal(t, "", pairedWith(bootWith(t, flash)))
}

type fullFlash struct{ machine.MemoryFlash }

func (fullFlash) Save(string, []byte) error { return errors.New("full") }

func TestAPairingThatCannotBeStoredIsNotClaimed(t *testing.T) {
	dial := bootWith(t, fullFlash{})
	dial.Send(link.Pair{Client: "one", Token: strings.Repeat("t", limits.TokenBytes)})
	require.Equal(t, "", pairedWith(dial))
	require.True(t, dial.Scene().Shows("Couldn't save the pairing"))
}
