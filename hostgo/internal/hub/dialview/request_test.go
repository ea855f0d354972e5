package dialview

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

func held(q *protocol.Question)      { q.Hold = true }
func impatient(q *protocol.Question) { q.Wait = new(int64(0)) }

func tagged(tag string) func(*protocol.Question) { return func(q *protocol.Question) { q.Tag = tag } }

func TestAnAnswerForAnAskerThatDiedGoesToNobody(t *testing.T) {
	w, dial := start(t)
	w.session("x:s")
	a, b := w.session("x:s").ask("same"), w.session("x:s").ask("same")
	shown := dial.headers["x:s"]
	a.leave()
	dial.take()
	dial.say(choice(shown, protocol.DecideAllow))
	require.Empty(t, b.take())
	require.Equal(t, []protocol.Message{protocol.Toast{Text: toastStale}}, dial.take())
}

func TestRequestsOfOneSessionShowInTurn(t *testing.T) {
	w, dial := start(t)
	var askers []*fakeAdapter
	for i := range 4 {
		askers = append(askers, w.session("x:s").ask(fmt.Sprint("read ", i)))
	}
	for i, asker := range askers {
		require.Equal(t, fmt.Sprint("read ", i), dial.headers["x:s"].Text)
		require.Equal(t, 3-i, dial.headers["x:s"].More)
		dial.decide("x:s", []protocol.Decision{protocol.DecideAllow, protocol.DecideDeny}[i%2])
		asker.wantDecision(fmt.Sprint("read ", i), []string{protocol.Allow, protocol.Deny}[i%2])
	}
	require.Empty(t, w.Status().Questions)
}

func TestClosingOneRequestLeavesTheOthers(t *testing.T) {
	for name, closing := range map[string]protocol.QuestionClose{"tag": {ID: "x:s", Tag: "1"}, "id": {ID: "x:s", RequestID: "make a"}} {
		t.Run(name, func(t *testing.T) {
			w, dial := start(t)
			a, b := w.session("x:s").ask("make a", tagged("1")), w.session("x:s").ask("make b", tagged("2"))
			w.hook(protocol.Hello{ID: "x:s"}, closing)
			a.wantHandedBack("make a", protocol.ReasonClosed)
			require.Empty(t, b.take())
			require.Equal(t, "make b", dial.headers["x:s"].Text)
		})
	}
}

func TestACloseMeansTheSendersOwnRequestFirst(t *testing.T) {
	w, _ := start(t)
	a, b := w.session("x:s").ask("1"), w.session("x:s").ask("1")
	b.say(protocol.QuestionClose{ID: "x:s", RequestID: "1"}).wantHandedBack("1", protocol.ReasonClosed)
	require.Empty(t, a.take())
}

func TestWhatClosesARequestMayArriveFirst(t *testing.T) {
	w, dial := start(t)
	a := w.session("x:s").say(protocol.QuestionClose{ID: "x:s", Tag: "1"}, protocol.TurnDone{ID: "x:s"})
	a.ask("tagged", tagged("1")).wantHandedBack("tagged", protocol.ReasonClosed)
	a.ask("old", func(q *protocol.Question) { q.At = w.ago(time.Second) }).wantHandedBack("old", protocol.ReasonClosed)
	require.Empty(t, dial.headers)

	w.pass(overtake)
	require.Empty(t, a.ask("tag reused", tagged("1")).take())
}

func TestTheEndOfATurnClosesItsRequestsButNotHeldOnes(t *testing.T) {
	for _, end := range []protocol.Message{protocol.TurnDone{ID: "x:s"}, protocol.TurnError{ID: "x:s"}, protocol.Summary{ID: "x:s"}} {
		t.Run(end.Type(), func(t *testing.T) {
			w, dial := start(t)
			a, subagent := w.session("x:s").ask("main"), w.session("x:s").ask("background", held)
			w.hook(protocol.Hello{ID: "x:s"}, end)
			a.wantHandedBack("main", protocol.ReasonClosed)
			dial.decide("x:s", protocol.DecideAllow)
			subagent.wantDecision("background", protocol.Allow)
		})
	}
}

func TestALateEndLeavesANewerRequest(t *testing.T) {
	w, _ := start(t)
	require.Empty(t, w.session("x:s").ask("new").say(protocol.Summary{ID: "x:s", At: w.ago(time.Second)}).take())
}

func TestAnswersCarryTheAskersOwnKeysAndLabels(t *testing.T) {
	w, dial := start(t)
	text, label := strings.Repeat("é", 250), strings.Repeat("<\t工", 34)
	a := w.session("x:s").say(protocol.Question{ID: "x:s", RequestID: "r", Questions: []protocol.Item{
		{Key: text, Q: text, Options: []string{"no", label}},
		{Key: "many", Multi: true, Options: []string{"a", "b", "c"}},
	}})
	for _, picks := range [][][]int{nil, {{1}}, {{2}, {0}}, {{-1}, {0}}, {{0, 1}, {0}}, {{1}, {}}, {{1}, {0, 0}}, {{1}, {0}, {0}}} {
		dial.decide("x:s", protocol.DecidePick, picks...)
		require.Empty(t, a.take(), "%v was never offered", picks)
	}
	dial.decide("x:s", protocol.DecidePick, []int{1}, []int{2, 0})
	want := protocol.Answer{ID: "x:s", RequestID: "r", Answers: map[string]string{text: label, "many": "a, c"}}
	want.Reply = protocol.Reply{Decision: protocol.DecidePick, Picks: [][]int{{1}, {0, 2}}}
	require.Equal(t, []protocol.Message{want}, a.take())
}

func TestOnlyWhatTheCardOfferedCounts(t *testing.T) {
	options := func(q *protocol.Question) { q.Questions = []protocol.Item{{Options: []string{"a"}}} }
	for name, c := range map[string]struct {
		caps   []string
		change func(*protocol.Question)
		offers map[protocol.Decision]string
	}{
		"approval":   {allCaps, func(*protocol.Question) {}, map[protocol.Decision]string{"allow": "Allow", "deny": "Deny"}},
		"with rule":  {allCaps, func(q *protocol.Question) { q.Always = "ls *" }, map[protocol.Decision]string{"allow": "Allow", "deny": "Deny", "always": "Always"}},
		"oversize":   {allCaps, func(q *protocol.Question) { q.Detail, q.Always = strings.Repeat("x", 9000), "x" }, map[protocol.Decision]string{"deny": "Deny"}},
		"options":    {allCaps, options, map[protocol.Decision]string{"pick": "a"}},
		"no approve": {[]string{protocol.CapAnswer}, func(*protocol.Question) {}, nil},
		"no answer":  {[]string{protocol.CapApprove}, options, nil},
	} {
		for _, decision := range []protocol.Decision{"allow", "always", "deny", "pick", "", "Allow"} {
			w := newWorld(t)
			dial := w.dial()
			a := w.connect(protocol.Hello{ID: "x:s", Caps: c.caps}).ask("r", c.change)
			dial.decide("x:s", decision, []int{0})
			got := ""
			for _, answer := range only[protocol.Answer](a.take()) {
				got = answer.Answers[protocol.DecisionKey] + answer.Answers[""]
			}
			require.Equal(t, c.offers[decision], got, "%s: %s", name, decision)
			if got == "" {
				dial.decide("x:s", protocol.DecideTerminal)
				a.wantHandedBack("r", protocol.ReasonTerminal)
			}
		}
	}
}

func TestAnAnswerMustMatchWhatThatDialWasSent(t *testing.T) {
	w, dial := start(t)
	a := w.session("x:a").ask("first").ask("queued")
	w.session("x:b").ask("other")
	good := choice(dial.headers["x:a"], protocol.DecideAllow)

	wrongCRC, wrongSession, unseen := good, good, good
	wrongCRC.CRC++
	wrongSession.ID = "x:b"
	queued := w.Session("x:a").Requests[1]
	unseen.RequestID, unseen.CRC = queued.ID, w.cards[queued].crc
	for _, bad := range []link.Choice{wrongCRC, wrongSession, unseen, {Decision: protocol.DecideAllow}} {
		dial.say(bad)
	}
	w.plug(Socket{Port: "stranger"}).say(good)
	require.Empty(t, a.take())
	require.Len(t, w.Status().Questions, 3)
}

func TestTheFirstAnswerWins(t *testing.T) {
	w, one := start(t)
	two := w.dial()
	a := w.session("x:s").ask("r")
	two.take()
	one.decide("x:s", protocol.DecideDeny)
	two.decide("x:s", protocol.DecideAllow)
	a.wantDecision("r", protocol.Deny)
	closed := protocol.QuestionClose{ID: "x:s", RequestID: two.headers["x:s"].RequestID, Reason: protocol.ReasonAnswered}
	require.Equal(t, []protocol.Message{closed, protocol.Toast{Text: toastStale}}, two.take())
}

func TestTextNeverChangesUnderAnID(t *testing.T) {
	w, dial := start(t)
	a := w.session("x:s").ask("ls").ask("ls")
	require.Empty(t, a.take())
	require.Len(t, w.Status().Questions, 1)

	a.ask("ls", func(q *protocol.Question) { q.Detail = "rm -rf build" })
	dial.decide("x:s", protocol.DecideAllow)
	require.Empty(t, only[protocol.Answer](a.inbox))
	require.Contains(t, only[protocol.Error](a.inbox)[0].Message, "cannot change")
}

func TestAHeldRequestGoesBackUnlessItIsTouched(t *testing.T) {
	w, dial := start(t)
	a := w.session("x:s").ask("r", held)
	for range 3 {
		w.pass(limits.Hold - time.Millisecond)
		dial.say(link.CardTouch{ID: "x:s", RequestID: dial.headers["x:s"].RequestID})
	}
	require.Empty(t, a.take())
	w.pass(limits.Hold)
	a.wantHandedBack("r", protocol.ReasonTimeout)
}

func TestWithNoDial(t *testing.T) {
	w := newWorld(t)
	w.session("x:hook").ask("r", impatient).wantHandedBack("r", protocol.ReasonNoDial)

	patient := w.session("x:patient").ask("r")
	again := w.session("x:again").ask("r", func(q *protocol.Question) { q.Wait = new(limits.DialReturn.Milliseconds()) })
	w.pass(limits.DialReturn - time.Millisecond)
	dial := w.dial()
	w.pass(time.Hour)
	require.Empty(t, again.take(), "the dial came in time")

	dial.unplug()
	w.pass(limits.DialReturn - time.Millisecond)
	require.Empty(t, again.take())
	w.pass(time.Millisecond)
	again.wantHandedBack("r", protocol.ReasonNoDial)

	w.dial().decide("x:patient", protocol.DecideAllow)
	patient.wantDecision("r", protocol.Allow)
}

func TestTheRequestThatStartsTheHubWaitsForABoardToGreet(t *testing.T) {
	w := newWorld(t)
	board := w.plug(Socket{Port: "usb"})
	a := w.session("x:s").ask("r", impatient)
	w.pass(limits.Greet)
	board.say(greeting())
	board.decide("x:s", protocol.DecideAllow)
	a.wantDecision("r", protocol.Allow)
}

func TestCardsAreVerbatimAndPreviewsAreNot(t *testing.T) {
	w, dial := start(t)
	const command = "TOKEN=hunter2 deploy"
	w.session("x:s").ask(command)
	header := dial.headers["x:s"]
	require.Equal(t, "TOKEN=*** deploy", header.Text)
	dial.say(link.CardGet{ID: "x:s", RequestID: header.RequestID})
	require.Equal(t, "T3:RunB20:"+command, only[link.CardPart](dial.take())[0].Text)
}

func TestALateAnswerIsToasted(t *testing.T) {
	w, dial := start(t)
	w.session("x:s").say(protocol.AnswerLate{ID: "x:s"})
	require.Contains(t, dial.take(), protocol.Toast{Text: toastLate})
}

func TestBadMessagesAreRefusedAndCounted(t *testing.T) {
	w, _ := start(t)
	a := w.session("x:s")
	long := strings.Repeat("x", limits.NoteBytes+1)
	bad := []protocol.Message{
		protocol.Hello{}, protocol.Hello{ID: "x:é"}, protocol.Hello{ID: long}, protocol.Hello{ID: "x:s", TTL: -1},
		protocol.Hello{ID: "x:s", Notes: map[string]string{"k": long}}, protocol.Hello{ID: "x:s", Watch: &protocol.Watch{File: "relative"}},
		protocol.TurnStarted{ID: "x:unknown"}, protocol.QuestionClose{ID: "x:s"},
		protocol.Question{ID: "x:s", RequestID: "r"}, protocol.Question{ID: "x:s", Questions: protocol.Approval("")},
		protocol.Question{ID: "x:s", RequestID: "r", Questions: []protocol.Item{{Key: "k"}, {Key: "k"}}},
		protocol.Question{ID: "x:unknown", RequestID: "r", Questions: protocol.Approval("")},
	}
	require.Len(t, only[protocol.Error](a.say(bad...).take()), len(bad))
	status := w.Status()
	require.Equal(t, len(bad), status.Refused)
	require.Len(t, status.Sessions, 1)
	require.Empty(t, status.Questions)
}

func TestLimitsRefuseAndLoseNothing(t *testing.T) {
	w, _ := start(t)
	for i := range limits.HubRequests {
		w.session(fmt.Sprint("x:", i)).ask("r")
	}
	require.Contains(t, only[protocol.Error](w.session("x:0").ask("more").take())[0].Message, "512 requests")
	for i := range limits.HubSessions {
		w.session(fmt.Sprint("x:", i))
	}
	require.Contains(t, only[protocol.Error](w.session("x:more").take())[0].Message, "1024 sessions")
	require.Len(t, w.Status().Questions, limits.HubRequests)
}
