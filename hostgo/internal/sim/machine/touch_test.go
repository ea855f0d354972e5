//go:build cgo

package machine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/testkit/devicetest"
)

// whereIs returns the screen and the focused session.
func whereIs(dial *devicetest.Dial) string {
	dial.SendJSON(`{"t":"diag.dump"}`)
	dump := dial.Take("diag.dump")[0]
	return fmt.Sprint(dump["screen"], " ", dump["focus"])
}

func TestSwipesNeedTheirDistanceAxisAndBand(t *testing.T) {
	const far = limits.SwipePx
	for name, c := range map[string]struct {
		onTile bool
		swipe  gesture.Gesture
		want   string
	}{
		"left":                   {true, gesture.Swipe(-far, 0), "agent b"},
		"right":                  {true, gesture.Swipe(far, 0), "agent c"},
		"too short":              {true, gesture.Swipe(-far+1, 0), "agent a"},
		"diagonal":               {true, gesture.Swipe(-80, 70), "agent a"},
		"sideways on Overview":   {false, gesture.Swipe(-far, 0), "overview a"},
		"tile's top band":        {true, gesture.Drag(234, limits.TopBandTilePx-1, 234, 200), "drawer a"},
		"below the tile's band":  {true, gesture.Drag(234, limits.TopBandTilePx, 234, 200), "agent a"},
		"Overview's top band":    {false, gesture.Drag(234, limits.TopBandPx-1, 234, 200), "drawer a"},
		"below the top band":     {false, gesture.Drag(234, limits.TopBandPx, 234, 200), "overview a"},
		"bottom band":            {true, gesture.Drag(234, limits.BottomBandY, 234, 200), "overview a"},
		"above the bottom band":  {true, gesture.Drag(234, limits.BottomBandY-1, 234, 200), "agent a"},
		"Overview's bottom band": {false, gesture.Drag(234, limits.BottomBandY, 234, 200), "agent a"},
	} {
		dial := withSessions(t, "a", "b", "c")
		if c.onTile {
			dial.Play(gesture.Right())
		}
		dial.Play(c.swipe)
		require.Equal(t, c.want, whereIs(dial), name)
	}
}

func TestATapStaysCloseAndBrief(t *testing.T) {
	for name, c := range map[string]struct {
		stray int
		hold  time.Duration
		want  string
	}{
		"at both limits":     {limits.TapPx, limits.Tap - time.Millisecond, "settings"},
		"held":               {0, limits.Tap, "overview"},
		"strayed and return": {limits.TapPx + 1, 0, "overview"},
	} {
		dial := withSessions(t, "a")
		x, y := placeOf(t, dial, "Settings")
		dial.Play(gesture.Gesture{
			{Part: gesture.Finger, Down: true, X: x, Y: y},
			{Part: gesture.Finger, Down: true, X: x - c.stray, Y: y},
			{Part: gesture.Finger, X: x, Y: y, After: c.hold},
		})
		require.Equal(t, c.want, dial.Scene().Screen, name)
	}
}

func TestTheDrawerScrollsToItsOldestRow(t *testing.T) {
	var ids []string
	for i := range limits.Sessions {
		ids = append(ids, fmt.Sprintf("s%02d", i))
	}
	for name, scroll := range map[string]gesture.Gesture{"finger": gesture.Swipe(0, -120), "pusher": gesture.Right()} {
		dial := withSessions(t, ids...)
		for _, id := range ids {
			dial.Send(protocol.Summary{ID: id, Text: "Done."})
		}
		dial.Tap("Inbox")
		dial.Advance(time.Second)
		require.NotContains(t, dial.Scene().Labels(), "s00", name)
		for range 20 {
			dial.Play(scroll)
		}
		dial.Tap("s00")
		require.Equal(t, "agent s00", whereIs(dial), name)
	}
}

func TestARowThatMovesUnderTheFingerIsNotOpened(t *testing.T) {
	dial := withSessions(t, "a", "b")
	dial.Send(protocol.Summary{ID: "a", Text: "Done."})
	dial.Tap("Inbox")
	dial.Advance(time.Second)
	x, y := placeOf(t, dial, "a")
	dial.Touch(x, y, true, dial.Now)
	dial.Send(protocol.Summary{ID: "b", Text: "Done."})
	dial.Touch(x, y, false, dial.Now)
	require.Equal(t, "drawer a", whereIs(dial))
}

func TestStopAndVoiceWorkByTouch(t *testing.T) {
	dial := withSessions(t, "a")
	dial.Send(protocol.TurnStarted{ID: "a", Text: "make"})
	dial.Play(gesture.Right())
	dial.Tap("Stop")
	dial.Advance(limits.Guard)
	dial.Tap("Yes")
	require.Equal(t, []devicetest.Message{{"t": "turn.stop", "id": "a"}}, dial.Take("turn.stop"))

	dial.Tap("Voice")
	require.True(t, dial.Listening())
	dial.Play(gesture.Tap(234, 233))
	require.False(t, dial.Listening())
	require.Len(t, dial.Take("voice.end"), 1)
}
