package demo

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/testkit/dialtest"
)

func TestTheStoryFollowsTheAnswers(t *testing.T) {
	rig, dial := dialtest.Start(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go Play(ctx, rig.Client, 10*time.Millisecond)

	waitRecap := func(name, recap string) {
		t.Helper()
		rig.WaitStatus(recap, func(status protocol.Status) bool {
			return slices.ContainsFunc(status.Sessions, func(s protocol.SessionStatus) bool {
				return s.Name == "demo-"+name && s.Recap == recap
			})
		})
	}
	require.True(t, dial.WaitText("npm test").Shows("demo-shop"), "a sample card must say that it is one")
	dial.Tap("Allow")
	waitRecap("shop", "All 48 tests pass.")

	dial.WaitText("client/retry.go")
	dial.Tap("Deny")
	waitRecap("api", "Left retry.go as it was.")

	for _, label := range []string{"Short", "Blog", "Email", "Done"} {
		dial.Tap(label)
	}
	waitRecap("docs", "Short notes are ready for: Blog, Email.")

	dial.WaitText("git fetch")
	require.NotContains(t, dial.WaitControl("More").Labels(), "Allow", "the long command takes several pages")
	dial.Tap("At terminal")
	waitRecap("shop", "Handed back. A real agent would now ask at its terminal.")

	stop()
	rig.WaitStatus("no session", func(status protocol.Status) bool { return len(status.Sessions) == 0 })
}

func TestASampleTurnCanBeStopped(t *testing.T) {
	rig, dial := dialtest.Start(t)
	endless := turn{session: "import", activity: slices.Repeat([]string{"Read orders.csv"}, 1<<16)}
	go player{rig.Client, 20 * time.Millisecond}.play(t.Context(), endless)

	dial.WaitText("1 working")
	dial.Play(gesture.Right(), gesture.Back())
	dial.Tap("Yes")
	dial.WaitText("Stopped from the dial.")
}

func TestVoiceIsShownWithOrWithoutATranscriber(t *testing.T) {
	rig := dialtest.New(t)
	rig.Env = append(rig.Env, "PATH=/usr/bin:/bin")
	rig.StartHub()
	dial := rig.AttachDial()
	go player{rig.Client, time.Millisecond}.listen(t.Context())

	dial.BeginRecording()
	dial.EndRecording()
	dial.WaitText("To be heard you need a transcriber")
	dial.Say("Hello")
	dial.WaitText("would now work on: Hello")
}
