package dialview

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

func linked(dial *fakeDial, mac string) *fakeDial {
	hello := greeting()
	hello.Linked, hello.MAC = true, mac
	dial.say(hello)
	dial.take()
	return dial
}

func TestAJobsOutputGoesToItsOwnClientAndALossIsNoticed(t *testing.T) {
	w, dial := start(t)
	linked(dial, "a")
	first, second := &fakeAdapter{}, &fakeAdapter{}
	for _, client := range []*fakeAdapter{first, second} {
		_, err := w.StartClaw(protocol.ClawJob{Kind: protocol.ClawPrompt, Text: "Hi"}, client)
		require.NoError(t, err)
	}
	jobs := only[link.ClawRequest](dial.take())
	whole := []protocol.Message{protocol.ClawOut{N: jobs[0].N, Index: 1, Kind: protocol.ClawText, Text: "Hello"}, protocol.ClawOut{N: jobs[0].N, Index: 2, Kind: protocol.ClawEnd}}
	for _, out := range append(whole, whole[0], protocol.ClawOut{N: jobs[1].N, Index: 2, Kind: protocol.ClawEnd}) {
		dial.say(out)
	}
	require.Equal(t, append([]protocol.Message{protocol.OK{}}, whole...), first.take())
	require.Contains(t, only[protocol.ClawOut](second.take())[0].Text, "was lost")
	require.Equal(t, []protocol.Message{link.ClawStop{N: jobs[1].N}}, dial.take())
}

func TestAJobNamesItsDialAmongSeveral(t *testing.T) {
	w, one := start(t)
	linked(one, "a")
	other, client := linked(w.dial(), "b"), &fakeAdapter{}
	_, err := w.StartClaw(protocol.ClawJob{Kind: protocol.ClawCommand, Text: "config set key secret"}, client)
	require.ErrorContains(t, err, "--dial")
	_, err = w.StartClaw(protocol.ClawJob{Kind: "diag.touch", Text: "x", Dial: "b"}, client)
	require.ErrorContains(t, err, "kind")
	_, err = w.StartClaw(protocol.ClawJob{Kind: protocol.ClawCommand, Text: "stats", Dial: "b"}, client)
	require.NoError(t, err)
	require.Empty(t, one.take())
	require.Len(t, other.take(), 1)

	other.unplug()
	require.Contains(t, only[protocol.ClawOut](client.take())[0].Text, "unplugged")
}

func TestThePlaceThatADialKeepsForItsAgentCostsNoRequest(t *testing.T) {
	w, dial := start(t)
	for n := range limits.Sessions {
		w.session(fmt.Sprint("x:", n))
	}
	dial.take()
	dial.say(link.Pong{Digest: w.digest(), Reserved: 1})
	require.Equal(t, []protocol.Message{link.AgentGone{ID: "x:0"}}, dial.take())

	w.session("x:0").ask("ls")
	require.Len(t, only[link.Header](dial.take()), 1)
	require.Len(t, w.roster.shown, limits.Sessions-1)
	dial.say(link.Pong{Digest: w.digest()})
	require.Len(t, w.roster.shown, limits.Sessions)
}

func TestAnAnsweredCardOfClawsIsRecordedAtItsOwnTime(t *testing.T) {
	w, dial := start(t)
	linked(dial, "a").say(link.ClawCard{N: 7, Time: 1700000000, Kind: "allow", Text: "Remove file: /root/a"})
	require.Len(t, w.decisions, 1)
	got := w.decisions[0]
	require.Equal(t, "claw 1700000000 Remove file: /root/a Allow", fmt.Sprint(got.Session, " ", got.At.Unix(), " ", got.Request, " ", got.Answer))
}
