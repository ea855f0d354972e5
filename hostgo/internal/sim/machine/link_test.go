//go:build cgo

package machine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/testkit/devicetest"
)

func counter(dial *devicetest.Dial, name string) int {
	dial.SendJSON(`{"t":"diag.counters"}`)
	return int(dial.Take("diag.counters")[0][name].(float64))
}

func TestGreetingsSlowDownOnceWelcomed(t *testing.T) {
	dial := devicetest.New(t, machine.Options{})
	dial.Advance(3 * limits.Greet)
	require.Len(t, dial.Take("hello"), 4)
	dial.Send(link.Welcome{Proto: limits.Proto, App: link.Product})
	require.Equal(t, true, dial.Take("hello")[0]["linked"])
	for range 2 * limits.GreetLinked / limits.Ping {
		dial.Advance(limits.Ping)
		dial.Send(link.Ping{})
	}
	require.Len(t, dial.Take("hello"), 2)
}

func TestAPartialFrameIsAbandonedAndWhatItSwallowedArrives(t *testing.T) {
	dial := devicetest.Connected(t)
	dial.Receive([]byte{0xA5, 0x45, 1, 1, 0xFF, 0x07}, dial.Now)
	dial.Send(link.Ping{})
	dial.Advance(limits.FrameQuiet - time.Millisecond)
	require.Empty(t, dial.Take("pong"))
	dial.Advance(time.Millisecond)
	require.Len(t, dial.Take("pong"), 1)
	require.Equal(t, 6, counter(dial, "discarded"))
}

func TestAFrameSurvivesADialThatWasBusyInTheMiddleOfIt(t *testing.T) {
	dial := devicetest.Connected(t)
	ping, err := frame.Encode(frame.JSON, protocol.Encode(link.Ping{}))
	require.NoError(t, err)
	dial.Receive(ping[:9], dial.Now)
	dial.Now += 2 * uint32(limits.FrameQuiet.Milliseconds())
	dial.Receive(ping[9:], dial.Now)
	dial.Advance(time.Millisecond)
	require.Len(t, dial.Take("pong"), 1)
}

func TestBadMessagesAreRefusedWholeAndCounted(t *testing.T) {
	bad := []string{
		``, `[]`, `{}`, `{"t":1}`, `{"t":"agent.gone","id":"a"`, `{"t":"agent.gone","id":"a"}x`,
		`{"t":"agent.gone","id":"a","name":7}`, `{"t":"agent.gone","id":"a","size":4294967296}`,
		"{\"t\":\"agent.gone\",\"id\":\"a\",\"z\":\"\xff\"}",
		`{"t":"agent.gone","id":"a","z":` + strings.Repeat("[", limits.JSONDepth) + strings.Repeat("]", limits.JSONDepth) + `}`,
		`{"t":"agent.gone","id":"a\u0000b"}`, `{"t":"agent","id":"` + strings.Repeat("x", limits.IDBytes+1) + `"}`,
		`{"t":"toast","p":{"t":"diag.act","act":"answer"}}`, `{"t":"toast","t":"diag.act","act":"answer"}`,
		`{"t":"question","id":"a","requestId":"r2","kind":"approve","size":9217}`,
		`{"t":"diag.act","act":"dance"}`,
	}
	dial := withSessions(t, "a")
	dial.Ask(command("a", "r1", "make"))
	for i, text := range bad {
		dial.SendJSON(text)
		require.Equal(t, i+1, counter(dial, "refused"), text)
	}
	require.Equal(t, "question a", whereIs(dial))
	require.Empty(t, dial.Take("answer"))
}

func TestFieldsMayBeNestedUnderP(t *testing.T) {
	dial := devicetest.Connected(t)
	dial.SendJSON(`{"p":{"text":"Tiếng \u0056iệt","future":[{"text":1}]},"t":"toast"}`)
	require.True(t, dial.Scene().Shows("Tiếng Việt"), dial.Scene())
}
