package hub

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	p "agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
)

func TestANewDialGetsTheWholePresent(t *testing.T) {
	w, first := start(t)
	w.session("x:a").say(p.TurnStarted{ID: "x:a", Text: "make"})
	w.session("x:b").say(p.Summary{ID: "x:b", Text: "Built"})
	w.session("x:c").say(p.Summary{ID: "x:c", Text: "Seen"})
	first.say(p.Focus{ID: "x:c"})
	w.pass(3 * time.Second)
	w.session("x:a").say(p.TurnStarted{ID: "x:a", Text: "test"}).ask("ls")

	second := w.plug(Socket{})
	second.say(greeting())
	agent := func(name string) p.Agent { return p.Agent{ID: "x:" + name, Name: name, Harness: "x", Caps: allCaps} }
	require.Equal(t, []p.Message{
		p.Welcome{Proto: 1, App: "agent-dial", Host: p.Host{Name: "desk"}, Time: 1800000003},
		p.AgentsBegin{},
		agent("a"), p.AgentState{ID: "x:a", Working: true, Elapsed: 3000, Text: "test", Asking: true},
		agent("b"), p.AgentState{ID: "x:b", Recap: "Built"},
		agent("c"), p.AgentState{ID: "x:c", Recap: "Seen"},
		p.AgentsEnd{Total: 3},
		p.NotifReplace{Rows: []p.Row{{ID: "x:b", Age: 3000}}},
		first.headers["x:a"],
	}, second.take())

	second.say(p.AgentOpen{ID: "x:b"})
	require.Contains(t, first.take(), p.NotifSeen{ID: "x:b"})
}

func TestABurstOfGreetingsIsAnsweredTwiceAtMost(t *testing.T) {
	w := newWorld(t)
	board := w.plug(Socket{Port: "usb"})
	for range 30 {
		board.say(greeting())
	}
	w.pass(time.Minute)
	require.Len(t, only[p.Welcome](board.inbox), 2)
	require.Len(t, only[p.Pair](board.inbox), 1)
}

func TestAStrangerIsNeverWrittenTo(t *testing.T) {
	w := newWorld(t)
	stranger := w.plug(Socket{Port: "usb"})
	stranger.say(p.Greeting{Product: "harness", Proto: 1})
	stranger.say(p.Greeting{Product: p.Product, Proto: 2})
	stranger.say(p.AgentsList{})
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
	dial.say(p.Pong{Digest: pinged})
	dial.say(p.Pong{Digest: w.digest()})
	require.Empty(t, dial.take())
	dial.say(p.Pong{Digest: 1})
	require.Contains(t, dial.take(), p.AgentsEnd{Total: 1})
}

func TestADialThatFellBehindCatchesUp(t *testing.T) {
	w, dial := start(t)
	dial.full = true
	a := w.session(id).ask("r")
	dial.full = false
	w.pass(presentGap)
	dial.decide(id, p.DecideAllow)
	a.wantDecision("r", p.Allow)
}

func TestPairingAndForgetting(t *testing.T) {
	w, _ := start(t)
	require.ErrorIs(t, w.Pair(), ErrNoBoard)

	board := w.plug(Socket{Port: "usb"})
	confirm := func() {
		pair := only[p.Pair](board.take())[0]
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
	require.Equal(t, []p.Message{p.Forget{Client: w.record.Client}}, board.take())
	board.unplug()
	board = w.plug(Socket{Port: "usb"})
	board.say(greeting())
	require.Empty(t, only[p.Pair](board.inbox), "forget lasts")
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
		require.Len(t, only[p.Pair](board.inbox), c.want, name)
	}
}
