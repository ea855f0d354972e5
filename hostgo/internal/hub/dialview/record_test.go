package dialview

import (
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/home"
)

// recorded returns each new line of the record in short.
func (w *world) recorded() (lines []string) {
	for _, d := range w.decisions {
		lines = append(lines, d.Request+" = "+d.Answer+", "+string(d.Delivery))
	}
	w.decisions = nil
	return lines
}

func TestARecordThatKeepsTextMasksTheSecretsThatItKnows(t *testing.T) {
	w, dial := start(t)
	w.recordsText = true
	w.session("claude:a").ask("curl -H 'Authorization: Bearer abcdef123456' x\nls\x1b[2J")
	dial.decide("claude:a", protocol.DecideDeny)
	require.Len(t, w.decisions, 1)
	require.Equal(t, home.Decision{
		ID: w.decisions[0].ID, At: w.now, SessionID: "claude:a", Session: "a", Dial: "local AA:BB:CC:DD:EE:FF",
		Request: "Run: curl -H 'Authorization: Bearer ***' x ↵ ls[2J", Answer: "Deny", Delivery: home.DeliveryUnconfirmed,
	}, w.decisions[0])
}

func TestOnlyTheAskerCanSayThatAnAnswerArrived(t *testing.T) {
	w, dial := start(t)
	a, other := w.session("claude:a").ask("one").ask("two"), w.session("claude:a")
	a.say(protocol.Receipt{ID: a.id, RequestID: "one"})
	dial.decide(a.id, protocol.DecideAllow)
	dial.decide(a.id, protocol.DecideTerminal)
	other.say(protocol.Receipt{ID: a.id, RequestID: "one"})
	require.Equal(t, []string{"tool: one = Allow, unconfirmed", "tool: two = At terminal, unconfirmed"}, w.recorded())

	receipt := protocol.Receipt{ID: a.id, RequestID: "one"}
	a.say(receipt, receipt, protocol.AnswerLate{ID: a.id, RequestID: "one"}, receipt)
	require.Equal(t, []string{"tool: one = Allow, received", "tool: one = Allow, late"}, w.recorded())
}

func TestALaterHookNamesALateAnswerByItsTag(t *testing.T) {
	w, dial := start(t)
	a := w.session("claude:a").ask("one", func(q *protocol.Question) { q.Tag = "call" }).ask("two")
	dial.decide(a.id, protocol.DecideDeny)
	dial.decide(a.id, protocol.DecideAllow)
	w.recorded()
	w.session(a.id).say(protocol.AnswerLate{ID: a.id, Tag: "call"})
	require.Equal(t, []string{"tool: one = Deny, late"}, w.recorded())
}

func TestAnAnswerThatWentToNobodyIsRecorded(t *testing.T) {
	w, dial := start(t)
	w.session("cli:a").say(protocol.Question{ID: "cli:a", RequestID: "r", Questions: []protocol.Item{
		{Key: "b", Q: "Where?", Multi: true, Options: []string{"Blog", "Email"}}, {Key: "a", Q: "When?", Options: []string{"Now"}},
	}}).leave()
	dial.decide("cli:a", protocol.DecidePick, []int{0, 1}, []int{0})
	dial.say(link.Choice{ID: "cli:a", RequestID: "of-an-earlier-hub", Decision: protocol.DecideAllow})
	require.Equal(t, []string{"question = option 1, option 2 / option 1, dropped", "(no longer known) = Allow, dropped"}, w.recorded())
}
