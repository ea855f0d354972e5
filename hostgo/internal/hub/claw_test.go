package hub

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	p "agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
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
		_, err := w.StartClaw(p.ClawJob{Kind: p.ClawPrompt, Text: "Hi"}, client)
		require.NoError(t, err)
	}
	jobs := only[p.ClawRequest](dial.take())
	whole := []p.Message{p.ClawOut{N: jobs[0].N, Index: 1, Kind: p.ClawText, Text: "Hello"}, p.ClawOut{N: jobs[0].N, Index: 2, Kind: p.ClawEnd}}
	for _, out := range append(whole, whole[0], p.ClawOut{N: jobs[1].N, Index: 2, Kind: p.ClawEnd}) {
		dial.say(out)
	}
	require.Equal(t, append([]p.Message{p.OK{}}, whole...), first.take())
	require.Contains(t, only[p.ClawOut](second.take())[0].Text, "was lost")
	require.Equal(t, []p.Message{p.ClawStop{N: jobs[1].N}}, dial.take())
}

func TestAJobNamesItsDialAmongSeveral(t *testing.T) {
	w, one := start(t)
	linked(one, "a")
	other, client := linked(w.dial(), "b"), &fakeAdapter{}
	_, err := w.StartClaw(p.ClawJob{Kind: p.ClawCommand, Text: "config set key secret"}, client)
	require.ErrorContains(t, err, "--dial")
	_, err = w.StartClaw(p.ClawJob{Kind: "diag.touch", Text: "x", Dial: "b"}, client)
	require.ErrorContains(t, err, "kind")
	_, err = w.StartClaw(p.ClawJob{Kind: p.ClawCommand, Text: "stats", Dial: "b"}, client)
	require.NoError(t, err)
	require.Empty(t, one.take())
	require.Len(t, other.take(), 1)

	other.unplug()
	require.Contains(t, only[p.ClawOut](client.take())[0].Text, "unplugged")
}

func TestThePlaceThatADialKeepsForItsAgentCostsNoRequest(t *testing.T) {
	w, dial := start(t)
	for n := range limits.Sessions {
		w.session(fmt.Sprint("x:", n))
	}
	dial.take()
	dial.say(p.Pong{Digest: w.digest(), Reserved: 1})
	require.Equal(t, []p.Message{p.AgentGone{ID: "x:0"}}, dial.take())

	w.session("x:0").ask("ls")
	require.Len(t, only[p.Header](dial.take()), 1)
	require.Len(t, w.roster.shown, limits.Sessions-1)
	dial.say(p.Pong{Digest: w.digest()})
	require.Len(t, w.roster.shown, limits.Sessions)
}
