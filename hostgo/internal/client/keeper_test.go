//go:build unix

package client_test

import (
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
)

// keep returns a keeper with the session x:1, and a function that waits for what its handler gets next.
func keep(t *testing.T, c client.Client) (*client.Keeper, func() protocol.Message) {
	heard := make(chan protocol.Message, 16)
	keeper := c.Keep(func(m protocol.Message) { heard <- m })
	t.Cleanup(keeper.Close)
	keeper.Send(protocol.Hello{ID: "x:1", Caps: []string{protocol.CapApprove}})
	return keeper, func() protocol.Message {
		select {
		case m := <-heard:
			return m
		case <-time.After(dialtest.Patience):
			return nil
		}
	}
}

func approval(id string) protocol.Question {
	return protocol.Question{ID: "x:1", RequestID: id, Questions: protocol.Approval("Run"), Detail: "make " + id}
}

func handedBack(id string, why protocol.Reason) protocol.Message {
	return protocol.QuestionClose{ID: "x:1", RequestID: id, Reason: why}
}

func TestEachNewHubGetsTheSnapshot(t *testing.T) {
	t.Parallel()
	rig := dialtest.New(t)
	keeper, next := keep(t, rig.Client)
	keeper.Send(protocol.TurnStarted{ID: "x:1", Text: "Building"}, approval("gone"), approval("kept"))
	keeper.Send(protocol.QuestionClose{ID: "x:1", RequestID: "gone"}, protocol.Hello{ID: "x:2"}, protocol.Bye{ID: "x:2"})
	restored := func(s protocol.Status) bool {
		return len(s.Sessions) == 1 && s.Sessions[0].Activity == "Building" && len(s.Questions) == 1 && s.Questions[0].RequestID == "kept"
	}
	rig.StartHub()
	rig.WaitStatus("the snapshot", restored)
	rig.KillHub()
	rig.StartHub()
	rig.WaitStatus("the snapshot again", restored)

	rig.AttachDial().Tap("Allow")
	answer := next().(protocol.Answer)
	require.Equal(t, []string{"kept", "Allow"}, []string{answer.RequestID, answer.Answers["decision"]})
	keeper.Close()
	rig.WaitStatus("no session", func(s protocol.Status) bool { return len(s.Sessions) == 0 })
}

func TestWithNoHubEveryRequestStillEnds(t *testing.T) {
	t.Parallel()
	keeper, next := keep(t, dialtest.New(t).Client)
	hurried := approval("hurried")
	hurried.Wait = new(int64(0))

	keeper.Send(approval("patient"), hurried)
	require.Equal(t, handedBack("hurried", protocol.ReasonNoDial), next())
	keeper.Send(protocol.TurnDone{ID: "x:1"})
	require.Equal(t, handedBack("patient", protocol.ReasonClosed), next())
}

func TestARefusedRequestIsHandedBack(t *testing.T) {
	t.Parallel()
	rig := dialtest.New(t)
	rig.StartHub()
	keeper, next := keep(t, rig.Client)
	keeper.Send(protocol.Question{ID: "x:1", RequestID: "empty"})
	require.Equal(t, handedBack("empty", protocol.ReasonClosed), next())
}

func TestAWedgedHubDoesNotHoldUpClose(t *testing.T) {
	t.Parallel()
	c := dialtest.New(t).Client
	c.Timeout = time.Hour
	wedged, err := net.Listen("unix", c.Home.AdapterSocket())
	require.NoError(t, err)
	defer wedged.Close()
	keeper, _ := keep(t, c)
	keeper.Close()
}

func TestARequestAtTheTerminalWaitsInEachNewHub(t *testing.T) {
	t.Parallel()
	rig := dialtest.New(t)
	keeper, next := keep(t, rig.Client)
	unheard := approval("unheard")
	unheard.Wait, unheard.Tag = new(int64(0)), "unheard"
	keeper.Send(unheard, protocol.TurnStarted{ID: "x:1", Text: "Other work"})
	require.Equal(t, handedBack("unheard", protocol.ReasonNoDial), next())
	state := func(want string) func(protocol.Status) bool {
		return func(s protocol.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].State == want }
	}
	rig.StartHub()
	rig.WaitStatus("the wait", state("asking"))
	keeper.Send(protocol.QuestionClose{ID: "x:1", RequestID: "unheard"})
	rig.WaitStatus("its end", state("working"))
	rig.KillHub()
	rig.StartHub()
	rig.WaitStatus("no wait", state("working"))
}

func TestWhatEndsWithNoHubIsToldToTheNextOneAndNoOther(t *testing.T) {
	t.Parallel()
	rig := dialtest.New(t)
	keeper, next := keep(t, rig.Client)
	keeper.Send(protocol.TurnStarted{ID: "x:1"}, approval("open"), protocol.TurnError{ID: "x:1", Message: "No credit"})
	next() // The keeper has tried to deliver them.
	rig.StartHub()
	rig.WaitStatus("the failure", func(s protocol.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Recap == "No credit" })

	keeper.Send(protocol.Question{ID: "x:1", RequestID: "refused"})
	next() // It has read the hub's earlier replies.
	rig.KillHub()
	keeper.Send(protocol.Hello{ID: "x:2"})
	rig.StartHub()
	for _, s := range rig.WaitStatus("both sessions", func(s protocol.Status) bool { return len(s.Sessions) == 2 }).Sessions {
		require.Empty(t, s.Recap, "it would beep again")
	}
}
