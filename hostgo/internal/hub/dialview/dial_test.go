package dialview

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/home"
)

func TestANewDialGetsTheWholePresent(t *testing.T) {
	w, first := start(t)
	w.session("x:a").say(protocol.TurnStarted{ID: "x:a", Text: "make"})
	w.session("x:b").say(protocol.Summary{ID: "x:b", Text: "Built"})
	w.session("x:c").say(protocol.Summary{ID: "x:c", Text: "Seen"})
	first.say(link.Focus{ID: "x:c"})
	w.pass(3 * time.Second)
	w.session("x:a").say(protocol.TurnStarted{ID: "x:a", Text: "test"}).ask("ls")

	second := w.plug(Socket{})
	second.say(greeting())
	agent := func(name string) link.Agent {
		return link.Agent{ID: "x:" + name, Name: name, Harness: "x", Caps: allCaps}
	}
	require.Equal(t, []protocol.Message{
		link.Welcome{Proto: 1, App: "agent-dial", Host: link.Host{Name: "desk"}, Time: 1800000003, Zone: link.ZoneRule(w.now)},
		link.AgentsBegin{},
		agent("a"), link.AgentState{ID: "x:a", Working: true, Elapsed: 3000, Text: "test", Asking: true},
		agent("b"), link.AgentState{ID: "x:b", Recap: "Built", Outcome: protocol.OutcomeDone},
		agent("c"), link.AgentState{ID: "x:c", Recap: "Seen", Outcome: protocol.OutcomeDone},
		link.AgentsEnd{Total: 3},
		link.NotifReplace{Rows: []link.Row{{ID: "x:b", Age: 3000}}},
		first.headers["x:a"],
	}, second.take())

	second.say(link.AgentOpen{ID: "x:b"})
	require.Contains(t, first.take(), link.NotifSeen{ID: "x:b"})
}

func TestABurstOfGreetingsIsAnsweredTwiceAtMost(t *testing.T) {
	w := newWorld(t)
	board := w.plug(Socket{Port: "usb"})
	for range 30 {
		board.say(greeting())
	}
	w.pass(time.Minute)
	require.Len(t, only[link.Welcome](board.inbox), 2)
	require.Len(t, only[link.Pair](board.inbox), 1)
}

func TestAStrangerIsNeverWrittenTo(t *testing.T) {
	w := newWorld(t)
	stranger := w.plug(Socket{Port: "usb"})
	stranger.say(link.Greeting{Product: "harness", Proto: 1})
	stranger.say(link.Greeting{Product: link.Product, Proto: 2})
	stranger.say(link.AgentsList{})
	w.session(id).ask("r")
	w.Toast("hello")
	w.pass(limits.PortSilence)
	require.Empty(t, stranger.inbox)
	require.Empty(t, stranger.pings)
	require.Empty(t, w.Status().Dials)
	require.True(t, stranger.closed)
}

func TestASilentDialIsPingedAndThenClosed(t *testing.T) {
	w, dial := start(t)
	dial.silent = true
	w.pass(limits.PortSilence - time.Millisecond)
	require.Len(t, dial.pings, 3)
	require.False(t, dial.closed)
	w.pass(time.Millisecond)
	require.True(t, dial.closed)
}

func TestOnlyAWrongDigestBringsThePresent(t *testing.T) {
	w, dial := start(t)
	w.pass(limits.Ping)
	pinged := w.digest()
	w.session(id)
	dial.take()
	dial.say(link.Pong{Digest: pinged})
	dial.say(link.Pong{Digest: w.digest()})
	require.Empty(t, dial.take())
	dial.say(link.Pong{Digest: 1})
	require.Contains(t, dial.take(), link.AgentsEnd{Total: 1})
}

func TestADialThatFellBehindCatchesUp(t *testing.T) {
	w, dial := start(t)
	dial.full = true
	a := w.session(id).ask("r")
	dial.full = false
	w.pass(snapshotGap)
	dial.decide(id, protocol.DecideAllow)
	a.wantDecision("r", protocol.Allow)
}

func TestPairingAndForgetting(t *testing.T) {
	w, _ := start(t)
	require.ErrorIs(t, w.Pair(), ErrNoBoard)

	board := w.plug(Socket{Port: "usb"})
	confirm := func() {
		pair := only[link.Pair](board.take())[0]
		require.Len(t, pair.Token, limits.TokenBytes)
		require.Empty(t, w.record.Token, "nothing is stored until the board has it")
		confirmed := greeting()
		confirmed.Paired, confirmed.Linked, confirmed.Key = true, true, "other,"+pair.Client
		board.say(confirmed)
		want := home.Device{ID: confirmed.MAC, Client: pair.Client, Host: "agent-dial-eeff.local", Port: 47838, Token: pair.Token}
		require.Equal(t, want, w.record)
		require.True(t, w.Status().Dials[1].Paired)
	}
	board.say(greeting())
	confirm()

	require.NoError(t, w.Forget())
	require.Equal(t, []protocol.Message{link.Forget{Client: w.record.Client}}, board.take())
	board.unplug()
	board = w.plug(Socket{Port: "usb"})
	board.say(greeting())
	require.Empty(t, only[link.Pair](board.inbox), "forget lasts")
	require.ErrorContains(t, w.Forget(), "not paired")

	require.NoError(t, w.Pair())
	confirm()
}

func TestWhoIsPairedUnasked(t *testing.T) {
	mac := greeting().MAC
	for name, c := range map[string]struct {
		port   string
		record home.Device
		taken  bool
		want   int
	}{
		"the first board":             {"usb", home.Device{}, false, 1},
		"ours, after it was erased":   {"usb", home.Device{ID: mac, Token: "t"}, false, 1},
		"the one after a forget":      {"usb", home.Device{ID: "other"}, false, 1},
		"a second board":              {"usb", home.Device{ID: "other", Token: "t"}, false, 0},
		"one with another's pairing":  {"usb", home.Device{}, true, 0},
		"a dial that is only virtual": {"", home.Device{}, false, 0},
	} {
		w := newWorld(t)
		w.record = c.record
		board, hello := w.plug(Socket{Port: c.port}), greeting()
		hello.Paired = c.taken
		board.say(hello)
		require.Len(t, only[link.Pair](board.inbox), c.want, name)
	}
}
