//go:build cgo

package dialview

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
)

// healing is the time for a ping and what follows from it.
const healing = limits.Ping + time.Second

// twoTiles returns a dial on the Overview with two sessions, of which the one that is returned has the focus.
func twoTiles(t *testing.T) (*lossyCable, *fakeAdapter) {
	t.Parallel()
	c := newCable(t, 0)
	a := c.w.session(id)
	c.w.session("x:other")
	c.run(time.Second)
	return c, a
}

func (c *lossyCable) person(actions ...string) {
	c.carry()
	for _, action := range actions {
		c.put([]byte(`{"t":"diag.act","act":"` + action + `"}`))
		c.carry()
	}
}

func (c *lossyCable) rows() []string {
	c.carry()
	c.put([]byte(`{"t":"diag.dump"}`))
	var dump struct{ Rows []string }
	require.NoError(c.w.t, json.Unmarshal(c.decoder.Feed(c.firmware.Drain(nil))[0].Payload, &dump))
	return dump.Rows
}

func (c *lossyCable) reboot() {
	c.firmware.Reboot(uint32(c.w.now.UnixMilli()))
	c.run(time.Second)
}

func TestALostStopStillStopsTheTurn(t *testing.T) {
	c, a := twoTiles(t)
	a.say(protocol.TurnStarted{ID: id})
	c.run(time.Second)
	c.loseNext("turn.stop")
	c.person("right", "back", "confirm_yes")
	a.say(protocol.TurnStarted{ID: id, Text: "and on"})
	require.Empty(t, a.inbox)
	c.run(3 * healing)
	require.Equal(t, []protocol.Message{protocol.TurnStop{ID: id}}, a.take())
	require.Zero(t, c.snapshots)
}

func TestALostStopSparesTheNextTurn(t *testing.T) {
	c, a := twoTiles(t)
	a.say(protocol.TurnStarted{ID: id})
	c.loseNext("turn.stop", "turn.done")
	c.person("right", "back", "confirm_yes")
	c.run(time.Second)
	a.say(protocol.TurnDone{ID: id}, protocol.TurnStarted{ID: id, Fresh: true})
	c.run(3 * healing)
	require.Empty(t, a.inbox)
	require.Equal(t, "working", c.w.shows(id).State)
}

func TestALostGreetingIsAskedForAgain(t *testing.T) {
	for _, lost := range []string{"welcome", "hello"} {
		t.Run(lost, func(t *testing.T) {
			c, _ := twoTiles(t)
			c.w = c.w.restart(0)
			c.loseNext(lost)
			c.handle = c.w.Attach(c, Socket{Trusted: true, Listen: limits.PortSilence})
			c.run(healing)
			require.NotEmpty(t, c.w.Status().Dials[0].MAC)
		})
	}
}

func TestALostCardComesBack(t *testing.T) {
	for _, lost := range []string{"question", "card.get", "card.part", "answer"} {
		t.Run(lost, func(t *testing.T) {
			c, a := twoTiles(t)
			c.loseNext(lost)
			a.ask("make", func(q *protocol.Question) { q.Preview = "waiting" })
			if lost == "answer" {
				c.person("answer")
			}
			c.run(healing)
			require.Empty(t, a.inbox)
			require.True(t, c.firmware.Scene().Shows("make"), c.firmware.Scene())
			c.person("answer")
			a.wantDecision("make", protocol.Allow)
		})
	}
}

func TestLostRowsHeal(t *testing.T) {
	c, a := twoTiles(t)
	a.say(protocol.Summary{ID: id, Text: "Built"})
	c.carry()
	c.loseNext("notif.replace")
	c.reboot()
	require.Empty(t, c.rows())
	c.run(healing)
	require.Equal(t, []string{id}, c.rows())

	c.loseNext("notif.seen")
	c.w.dial().say(link.Focus{ID: id})
	require.Equal(t, []string{id}, c.rows())
	c.run(healing)
	require.Empty(t, c.rows())
}

func TestARecapThatWasSeenGetsNoRow(t *testing.T) {
	for name, see := range map[string]func(*lossyCable, *fakeAdapter){
		"on its tile": func(c *lossyCable, a *fakeAdapter) {
			c.person("right")
			a.say(protocol.Summary{ID: id, Text: "Built"})
		},
		"in a visit that was lost": func(c *lossyCable, a *fakeAdapter) {
			a.say(protocol.Summary{ID: id, Text: "Built"})
			c.loseNext("focus")
			c.person("right")
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, a := twoTiles(t)
			see(c, a)
			c.say(link.AgentsList{})
			require.Empty(t, c.rows())
			c.run(healing)
			c.reboot()
			require.Empty(t, c.rows())
		})
	}
}

func TestALostRecapIsNotTakenForOneThatWasSeen(t *testing.T) {
	c, a := twoTiles(t)
	c.person("right")
	a.say(protocol.Summary{ID: id, Text: "Built"})
	c.person("right")
	c.loseNext("summary")
	a.say(protocol.Summary{ID: id, Text: "Tested"})
	c.run(2 * healing)
	require.Equal(t, []string{id}, c.rows())
}

func TestASpoiltLengthDoesNotSwallowATrickle(t *testing.T) {
	c, a := twoTiles(t)
	long, err := frame.Encode(frame.JSON, []byte(strings.Repeat(" ", limits.DeviceJSONBytes)))
	require.NoError(t, err)
	c.firmware.Receive(long[:frame.Overhead], uint32(c.w.now.UnixMilli()))
	a.ask("make")
	for range limits.FrameStuck/(100*time.Millisecond) + 1 {
		a.say(protocol.TurnStarted{ID: id})
		c.carry()
		c.w.pass(100 * time.Millisecond)
	}
	require.Equal(t, "question", c.firmware.Scene().Screen)
}

func TestLostDetailsArriveAfterAll(t *testing.T) {
	c, a := twoTiles(t)
	c.loseNext("agent")
	a.say(protocol.Hello{ID: id, Details: protocol.Details{Branch: "fix/cart"}})
	c.person("right")
	c.run(time.Second)
	require.False(t, c.firmware.Scene().Shows("fix/cart"))
	c.run(3 * healing)
	require.True(t, c.firmware.Scene().Shows("fix/cart"))
	require.Equal(t, 1, c.snapshots)

	// Firmware that knows no details leaves revs out, and is not sent snapshots for ever.
	c.w.FromDial(c.handle, link.Pong{Digest: c.w.digest()})
	require.Equal(t, 1, c.snapshots)
}

func TestProgressGoesFromAHelloToTheTile(t *testing.T) {
	c, a := twoTiles(t)
	a.say(protocol.TurnStarted{ID: id}, protocol.Hello{ID: id, Details: protocol.Details{Progress: new(42.7)}})
	c.person("right")
	require.True(t, c.firmware.Scene().Shows("42%"))
}

func TestEveryDialShowsABlockedSessionWithinTwoSeconds(t *testing.T) {
	t.Parallel()
	routes := map[string]func(*protocol.Question){
		"question": func(*protocol.Question) {},
		"waiting":  func(q *protocol.Question) { q.AtTerminal = true },
	}
	for message, route := range routes {
		for _, lost := range [][]string{nil, {message}, {message, "ping"}, {message, "pong"}, {"agent", message}} {
			for sincePing := time.Duration(0); sincePing < limits.Ping; sincePing += 3 * snapshotGap {
				w := newWorld(t)
				dials := []*lossyCable{w.cable(t, 0), w.cable(t, 1)}
				pass := func(d time.Duration) {
					for ; d > 0; d -= 50 * time.Millisecond {
						w.pass(50 * time.Millisecond)
						dials[0].carry()
						dials[1].carry()
					}
				}
				pass(limits.Ping + sincePing)
				dials[1].loseNext(lost...)
				w.session(id).ask("make", route)
				pass(2 * time.Second)
				for _, dial := range dials {
					require.Equal(t, []string{id}, dial.rows(), "lost %q, %v after a ping", lost, sincePing)
				}
				pass(time.Second)
				require.True(t, dials[1].handle.urgentAt.IsZero(), "the pings slow down again")
			}
		}
	}
}
