//go:build cgo

package layout

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
)

func TestOnItsBatteryADialDimsAndSleepsSooner(t *testing.T) {
	dial := devicetest.New(t, machine.Options{Board: scene.Stopwatch})
	dial.Battery(80, true)
	dial.Advance(2 * limits.BatterySleep)
	assert.Equal(t, 80, dial.Light(), "plugged in")

	dial.Battery(80, false)
	dial.Advance(limits.BatteryDim - time.Millisecond)
	assert.Equal(t, 80, dial.Light())
	dial.Advance(time.Millisecond)
	assert.Equal(t, 20, dial.Light())
	dial.Play(gesture.Left())
	assert.Equal(t, 80, dial.Light())
	dial.Advance(limits.BatterySleep)
	assert.Zero(t, dial.Light())
}

func TestAHubOnUSBMeansPower(t *testing.T) {
	dial := devicetest.ConnectedAs(t, scene.Cardputer)
	for range 2 * limits.BatteryDim / limits.Guard {
		dial.Battery(3, false)
		wait(dial)
	}
	assert.Equal(t, 80, dial.Light())
	assert.Empty(t, dial.Cues())
}

func TestALowBatteryWarnsTwiceInOneDischarge(t *testing.T) {
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		dial := devicetest.New(t, machine.Options{Board: board})
		var warned []int
		for _, percent := range []int{40, 16, 15, 17, -1, 14, 6, 5, 6, 4, 0, 35, 12} {
			dial.Advance(limits.Sleep)
			dial.Battery(percent, false)
			dial.Advance(time.Millisecond)
			if len(dial.Cues()) > 0 {
				warned = append(warned, percent)
				assert.True(t, look(t, dial).Shows("Plug in"))
				assert.Equal(t, 80, dial.Light())
			}
		}
		assert.Equal(t, []int{15, 5, 12}, warned)
	})
}
