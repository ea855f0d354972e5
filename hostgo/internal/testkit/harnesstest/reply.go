package harnesstest

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/testkit/dialtest"
)

// Reply waits for a request whose line has this text, and answers it as the desk page does. The hub must take that.
func (d Desk) Reply(text string, reply protocol.Reply) {
	d.T.Helper()
	ctx, cancel := context.WithTimeout(d.T.Context(), dialtest.Patience)
	defer cancel()
	page, err := d.Client.Desk(ctx, protocol.DeskAttach{Name: "test"})
	require.NoError(d.T, err)
	defer page.Close()

	act := protocol.DeskDo{Reply: reply}
	for act.RequestID == "" {
		m, err := page.Receive(ctx)
		require.NoError(d.T, err, "no request has the text %q", text)
		update, _ := m.(protocol.DeskUpdate)
		for _, s := range update.Sessions {
			if at := slices.IndexFunc(s.Requests, func(r protocol.DeskRow) bool { return strings.Contains(r.Line, text) }); at >= 0 {
				act.ID, act.RequestID = s.ID, s.Requests[at].RequestID
			}
		}
	}
	for _, act.Act = range []protocol.DeskAct{protocol.DeskGetRequest, protocol.DeskRead, protocol.DeskDecide} {
		if act.N++; act.Act == protocol.DeskDecide {
			time.Sleep(limits.Guard + 100*time.Millisecond) // The hub refuses a quicker decision.
		}
		require.NoError(d.T, page.Send(ctx, act))
	}
	for {
		m, err := page.Receive(ctx)
		require.NoError(d.T, err)
		if done, isDone := m.(protocol.DeskDone); isDone && done.N == act.N {
			require.Equal(d.T, protocol.DeskDone{N: act.N}, done)
			return
		}
	}
}

// DenyWith returns a denial with a reason.
func DenyWith(reason string) protocol.Reply {
	return protocol.Reply{Decision: protocol.DecideDeny, Text: reason}
}

// DenyAndStop returns a denial that also ends the turn.
func DenyAndStop() protocol.Reply { return protocol.Reply{Decision: protocol.DecideDeny, Stop: true} }

// OwnWords returns the answer to one question that picks none of its options.
func OwnWords(text string) protocol.Reply {
	return protocol.Reply{Decision: protocol.DecidePick, Picks: [][]int{{}}, Written: []string{text}}
}
