//go:build cgo

package layout

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
)

// toMicrophone mutes the dial, then passes each step of the self-test before the microphone's, but fails the speaker.
func toMicrophone(t *testing.T, dial *devicetest.Dial) {
	t.Helper()
	step := func(title string, labels ...string) {
		for _, label := range labels {
			line(t, look(t, dial), title)
			require.False(t, dial.Scene().Shows("…"), "%v", dial.Scene())
			dial.Choose(label)
		}
	}
	dial.Choose("Settings")
	dial.Choose("Mute")
	if !dial.Board.Compact() {
		dial.Play(gesture.Right())
	}
	dial.Choose("Self-test")
	step("Panel", "Yes")
	if dial.Board.Compact() {
		step("Buttons", "1", "2")
	} else {
		step("Touch", "Dot", "Dot", "Dot", "Dot")
		dial.Play(gesture.Right(), gesture.Right())
		require.True(t, look(t, dial).Shows("left pusher"), "the wrong pusher does not count")
		dial.Play(gesture.Left(), gesture.Right())
	}
	dial.Advance(2 * time.Second)
	require.NotEmpty(t, dial.Cues(), "it beeps although muted")
	step("Speaker", "No")
	line(t, look(t, dial), "Microphone")
}

func TestTheSelfTestWalksThroughEachPartAndKeepsItsResults(t *testing.T) {
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		dial := devicetest.ConnectedAs(t, board)
		dial.Battery(64, true)
		toMicrophone(t, dial)

		require.True(t, dial.Listening())
		quiet := dial.Scene()
		dial.Audio(slices.Repeat([]int16{6000}, 160))
		assert.Empty(t, dial.Drain(nil), "no sound leaves the dial")
		dial.Advance(time.Millisecond)
		assert.NotEqual(t, quiet.Nodes, look(t, dial).Nodes, "the bar moves")
		dial.Choose("Yes")
		require.False(t, dial.Listening())

		line(t, look(t, dial), "64%")
		dial.Choose("Next")
		require.True(t, look(t, dial).Shows("No network"))
		dial.Choose("Next")
		assert.Subset(t, look(t, dial).Texts(), []string{"Works", "Failed", "Not tested"})

		dial.Reboot(dial.Now)
		welcome, err := frame.Encode(frame.JSON, protocol.Encode(link.Welcome{Proto: limits.Proto, App: link.Product}))
		require.NoError(t, err)
		dial.Receive(welcome, dial.Now)
		logs := string(dial.Drain(nil))
		touch := map[bool]string{false: "touch passed", true: "touch skipped"}[board.Compact()]
		for _, result := range []string{
			"panel passed", touch, "buttons passed", "speaker failed", "microphone passed", "battery passed", "wifi skipped",
		} {
			assert.Contains(t, logs, "AD_SELFTEST "+result)
		}
	})
}

func TestACardEndsTheSelfTestAndClosesTheMicrophone(t *testing.T) {
	dial := devicetest.Connected(t)
	toMicrophone(t, dial)
	dial.Send(link.Agent{ID: session, Name: "api", Caps: everything})
	dial.Ask(protocol.Question{ID: session, RequestID: "r", Questions: protocol.Approval("Run command"), Detail: "make"})
	assert.True(t, dial.Scene().Shows("make"))
	assert.False(t, dial.Listening())
}
