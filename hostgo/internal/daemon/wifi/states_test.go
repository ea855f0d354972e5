//go:build cgo

package wifi_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

func TestADirectClientsTurnEndsAsItWouldThroughAHub(t *testing.T) {
	const id = "cli:app"
	for end, hubSends := range map[protocol.Message]protocol.Message{
		protocol.TurnError{ID: id, Message: "No credit"}: protocol.Summary{ID: id, Text: "No credit", Outcome: protocol.OutcomeFailed},
		protocol.Summary{ID: id, Text: "Deploy?"}:        protocol.Summary{ID: id, Text: "Deploy?", Outcome: protocol.OutcomeQuestion},
		protocol.TurnDone{ID: id}:                        protocol.TurnDone{ID: id, Outcome: protocol.OutcomeDone},
	} {
		cable, radio := newDesk(t), newDesk(t)
		old, started := protocol.Summary{ID: id, Text: "Safe to ship"}, protocol.TurnStarted{ID: id}
		cable.Send(welcome, link.Agent{ID: id, Name: "app", Harness: "cli"}, old, started, hubSends)
		radio.caller("c").say(hello(id), old, started, end)
		require.Equal(t, cable.Scene(), radio.Scene(), end)
	}
}

func TestADirectRequestThatIsHandedBackWaitsUntilItsClientMovesOn(t *testing.T) {
	const id = "cli:app"
	for _, movesOn := range []protocol.Message{
		protocol.TurnStarted{ID: id}, protocol.TurnDone{ID: id}, protocol.QuestionClose{ID: id, RequestID: "1"},
	} {
		d := newDesk(t)
		c := d.caller("c")
		c.say(hello(id), protocol.Question{ID: id, RequestID: "1", Questions: protocol.Approval("Deploy it"), Detail: "make"})
		d.Advance(limits.Guard)
		d.Tap("At terminal")
		require.Len(t, c.say(hello(id)), 1)
		d.Advance(limits.Ping)
		require.True(t, d.Scene().Shows("Deploy it"), d.Scene())
		c.say(movesOn)
		require.False(t, d.Scene().Shows("Deploy it"), d.Scene())
	}
}
