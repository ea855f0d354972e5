package hub

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	p "agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

func held(q *p.Question)      { q.Hold = true }
func impatient(q *p.Question) { q.Wait = new(int64(0)) }

func tagged(tag string) func(*p.Question) { return func(q *p.Question) { q.Tag = tag } }

func TestAnAnswerForAnAskerThatDiedGoesToNobody(t *testing.T) {
	w, dial := start(t)
	w.session("x:s")
	a, b := w.session("x:s").ask("same"), w.session("x:s").ask("same")
	shown := dial.headers["x:s"]
	a.leave()
	dial.take()
	dial.say(choice(shown, p.DecideAllow))
	require.Empty(t, b.take())
	require.Equal(t, []p.Message{p.Toast{Text: toastStale}}, dial.take())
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
		dial.decide("x:s", []p.Decision{p.DecideAllow, p.DecideDeny}[i%2])
		asker.wantDecision(fmt.Sprint("read ", i), []string{p.Allow, p.Deny}[i%2])
	}
	require.Empty(t, w.Status().Questions)
}

func TestClosingOneRequestLeavesTheOthers(t *testing.T) {
	for name, closing := range map[string]p.QuestionClose{"tag": {ID: "x:s", Tag: "1"}, "id": {ID: "x:s", RequestID: "make a"}} {
		t.Run(name, func(t *testing.T) {
			w, dial := start(t)
			a, b := w.session("x:s").ask("make a", tagged("1")), w.session("x:s").ask("make b", tagged("2"))
			w.hook(p.Hello{ID: "x:s"}, closing)
			a.wantHandedBack("make a", p.ReasonClosed)
			require.Empty(t, b.take())
			require.Equal(t, "make b", dial.headers["x:s"].Text)
		})
	}
}

func TestACloseMeansTheSendersOwnRequestFirst(t *testing.T) {
	w, _ := start(t)
	a, b := w.session("x:s").ask("1"), w.session("x:s").ask("1")
	b.say(p.QuestionClose{ID: "x:s", RequestID: "1"}).wantHandedBack("1", p.ReasonClosed)
	require.Empty(t, a.take())
}

func TestWhatClosesARequestMayArriveFirst(t *testing.T) {
	w, dial := start(t)
	a := w.session("x:s").say(p.QuestionClose{ID: "x:s", Tag: "1"}, p.TurnDone{ID: "x:s"})
	a.ask("tagged", tagged("1")).wantHandedBack("tagged", p.ReasonClosed)
	a.ask("old", func(q *p.Question) { q.At = w.ago(time.Second) }).wantHandedBack("old", p.ReasonClosed)
	require.Empty(t, dial.headers)

	w.pass(overtake)
	require.Empty(t, a.ask("tag reused", tagged("1")).take())
}

func TestTheEndOfATurnClosesItsRequestsButNotHeldOnes(t *testing.T) {
	for _, end := range []p.Message{p.TurnDone{ID: "x:s"}, p.TurnError{ID: "x:s"}, p.Summary{ID: "x:s"}} {
		t.Run(end.Type(), func(t *testing.T) {
			w, dial := start(t)
			a, subagent := w.session("x:s").ask("main"), w.session("x:s").ask("background", held)
			w.hook(p.Hello{ID: "x:s"}, end)
			a.wantHandedBack("main", p.ReasonClosed)
			dial.decide("x:s", p.DecideAllow)
			subagent.wantDecision("background", p.Allow)
		})
	}
}

func TestALateEndLeavesANewerRequest(t *testing.T) {
	w, _ := start(t)
	require.Empty(t, w.session("x:s").ask("new").say(p.Summary{ID: "x:s", At: w.ago(time.Second)}).take())
}

func TestAnswersCarryTheAskersOwnKeysAndLabels(t *testing.T) {
	w, dial := start(t)
	text, label := strings.Repeat("é", 250), strings.Repeat("<\t工", 34)
	a := w.session("x:s").say(p.Question{ID: "x:s", RequestID: "r", Questions: []p.Item{
		{Key: text, Q: text, Options: []string{"no", label}},
		{Key: "many", Multi: true, Options: []string{"a", "b", "c"}},
	}})
	for _, picks := range [][][]int{nil, {{1}}, {{2}, {0}}, {{-1}, {0}}, {{0, 1}, {0}}, {{1}, {}}, {{1}, {0, 0}}, {{1}, {0}, {0}}} {
		dial.decide("x:s", p.DecidePick, picks...)
		require.Empty(t, a.take(), "%v was never offered", picks)
	}
	dial.decide("x:s", p.DecidePick, []int{1}, []int{2, 0})
	want := p.Answer{ID: "x:s", RequestID: "r", Answers: map[string]string{text: label, "many": "a, c"}}
	require.Equal(t, []p.Message{want}, a.take())
}

func TestOnlyWhatTheCardOfferedCounts(t *testing.T) {
	options := func(q *p.Question) { q.Questions = []p.Item{{Options: []string{"a"}}} }
	for name, c := range map[string]struct {
		caps   []string
		change func(*p.Question)
		offers map[p.Decision]string
	}{
		"approval":   {allCaps, func(*p.Question) {}, map[p.Decision]string{"allow": "Allow", "deny": "Deny"}},
		"with rule":  {allCaps, func(q *p.Question) { q.Always = "ls *" }, map[p.Decision]string{"allow": "Allow", "deny": "Deny", "always": "Always"}},
		"oversize":   {allCaps, func(q *p.Question) { q.Detail, q.Always = strings.Repeat("x", 9000), "x" }, map[p.Decision]string{"deny": "Deny"}},
		"options":    {allCaps, options, map[p.Decision]string{"pick": "a"}},
		"no approve": {[]string{p.CapAnswer}, func(*p.Question) {}, nil},
		"no answer":  {[]string{p.CapApprove}, options, nil},
	} {
		for _, decision := range []p.Decision{"allow", "always", "deny", "pick", "", "Allow"} {
			w := newWorld(t)
			dial := w.dial()
			a := w.connect(p.Hello{ID: "x:s", Caps: c.caps}).ask("r", c.change)
			dial.decide("x:s", decision, []int{0})
			got := ""
			for _, answer := range only[p.Answer](a.take()) {
				got = answer.Answers[p.DecisionKey] + answer.Answers[""]
			}
			require.Equal(t, c.offers[decision], got, "%s: %s", name, decision)
			if got == "" {
				dial.decide("x:s", p.DecideTerminal)
				a.wantHandedBack("r", p.ReasonTerminal)
			}
		}
	}
}

func TestAnAnswerMustMatchWhatThatDialWasSent(t *testing.T) {
	w, dial := start(t)
	a := w.session("x:a").ask("first").ask("queued")
	w.session("x:b").ask("other")
	good := choice(dial.headers["x:a"], p.DecideAllow)

	wrongCRC, wrongSession, unseen := good, good, good
	wrongCRC.CRC++
	wrongSession.ID = "x:b"
	queued := w.sessions["x:a"].requests[1]
	unseen.RequestID, unseen.CRC = queued.id, queued.crc
	for _, bad := range []p.Choice{wrongCRC, wrongSession, unseen, {Decision: p.DecideAllow}} {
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
	one.decide("x:s", p.DecideDeny)
	two.decide("x:s", p.DecideAllow)
	a.wantDecision("r", p.Deny)
	closed := p.QuestionClose{ID: "x:s", RequestID: two.headers["x:s"].RequestID}
	require.Equal(t, []p.Message{closed, p.Toast{Text: toastStale}}, two.take())
}

func TestTextNeverChangesUnderAnID(t *testing.T) {
	w, dial := start(t)
	a := w.session("x:s").ask("ls").ask("ls")
	require.Empty(t, a.take())
	require.Len(t, w.Status().Questions, 1)

	a.ask("ls", func(q *p.Question) { q.Detail = "rm -rf build" })
	dial.decide("x:s", p.DecideAllow)
	require.Empty(t, only[p.Answer](a.inbox))
	require.Contains(t, only[p.Error](a.inbox)[0].Message, "cannot change")
}

func TestAHeldRequestGoesBackUnlessItIsTouched(t *testing.T) {
	w, dial := start(t)
	a := w.session("x:s").ask("r", held)
	for range 3 {
		w.pass(limits.Hold - time.Millisecond)
		dial.say(p.CardTouch{ID: "x:s", RequestID: dial.headers["x:s"].RequestID})
	}
	require.Empty(t, a.take())
	w.pass(limits.Hold)
	a.wantHandedBack("r", p.ReasonTimeout)
}

func TestWithNoDial(t *testing.T) {
	w := newWorld(t)
	w.session("x:hook").ask("r", impatient).wantHandedBack("r", p.ReasonNoDial)

	patient := w.session("x:patient").ask("r")
	again := w.session("x:again").ask("r", func(q *p.Question) { q.Wait = new(limits.DialReturn.Milliseconds()) })
	w.pass(limits.DialReturn - time.Millisecond)
	dial := w.dial()
	w.pass(time.Hour)
	require.Empty(t, again.take(), "the dial came in time")

	dial.unplug()
	w.pass(limits.DialReturn - time.Millisecond)
	require.Empty(t, again.take())
	w.pass(time.Millisecond)
	again.wantHandedBack("r", p.ReasonNoDial)

	w.dial().decide("x:patient", p.DecideAllow)
	patient.wantDecision("r", p.Allow)
}

func TestTheRequestThatStartsTheHubWaitsForABoardToGreet(t *testing.T) {
	w := newWorld(t)
	board := w.plug(Socket{Port: "usb"})
	a := w.session("x:s").ask("r", impatient)
	w.pass(limits.Greet)
	board.say(greeting())
	board.decide("x:s", p.DecideAllow)
	a.wantDecision("r", p.Allow)
}

func TestCardsAreVerbatimAndPreviewsAreNot(t *testing.T) {
	w, dial := start(t)
	const command = "TOKEN=hunter2 deploy"
	w.session("x:s").ask(command)
	header := dial.headers["x:s"]
	require.Equal(t, "TOKEN=*** deploy", header.Text)
	dial.say(p.CardGet{ID: "x:s", RequestID: header.RequestID})
	require.Equal(t, "T3:RunB20:"+command, only[p.CardPart](dial.take())[0].Text)
}

func TestALateAnswerIsToasted(t *testing.T) {
	w, dial := start(t)
	w.session("x:s").say(p.AnswerLate{ID: "x:s"})
	require.Contains(t, dial.take(), p.Toast{Text: toastLate})
}

func TestBadMessagesAreRefusedAndCounted(t *testing.T) {
	w, _ := start(t)
	a := w.session("x:s")
	long := strings.Repeat("x", limits.NoteBytes+1)
	bad := []p.Message{
		p.Hello{}, p.Hello{ID: "x:é"}, p.Hello{ID: long}, p.Hello{ID: "x:s", TTL: -1},
		p.Hello{ID: "x:s", Notes: map[string]string{"k": long}}, p.Hello{ID: "x:s", Watch: &p.Watch{File: "relative"}},
		p.TurnStarted{ID: "x:unknown"}, p.QuestionClose{ID: "x:s"},
		p.Question{ID: "x:s", RequestID: "r"}, p.Question{ID: "x:s", Questions: p.Approval("")},
		p.Question{ID: "x:s", RequestID: "r", Questions: []p.Item{{Key: "k"}, {Key: "k"}}},
		p.Question{ID: "x:unknown", RequestID: "r", Questions: p.Approval("")},
	}
	require.Len(t, only[p.Error](a.say(bad...).take()), len(bad))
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
	require.Contains(t, only[p.Error](w.session("x:0").ask("more").take())[0].Message, "512 requests")
	for i := range limits.HubSessions {
		w.session(fmt.Sprint("x:", i))
	}
	require.Contains(t, only[p.Error](w.session("x:more").take())[0].Message, "1024 sessions")
	require.Len(t, w.Status().Questions, limits.HubRequests)
}
