package deskview

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
)

const id = "x:shop"

// world is a hub with one adapter, one session and a clock that the test moves.
type world struct {
	*View
	t       *testing.T
	now     time.Time
	adapter *hub.Adapter
	got     []protocol.Message
	record  []home.Decision
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, now: time.Unix(1_800_000_000, 0)}
	h := hub.New(hub.Env{
		Now: func() time.Time { return w.now }, Random: func(int) string { return "e" },
		Record: func(d home.Decision) { w.record = append(w.record, d) },
	})
	w.View, w.adapter = New(h, func(string) string { return "recap" }), h.Connect(w)
	w.say(protocol.Hello{ID: id, Caps: protocol.Capabilities[:]})
	return w
}

func (w *world) Send(m protocol.Message) { w.got = append(w.got, m) }
func (w *world) last() protocol.Message  { return w.got[len(w.got)-1] }
func (w *world) say(m protocol.Message)  { w.hub.FromAdapter(w.adapter, m) }

func (w *world) desk(name string) *Desk {
	return w.Attach(protocol.DeskAttach{Name: name, Screen: true})
}

// ask returns the hub's id for a new request.
func (w *world) ask(command string) string {
	w.say(protocol.Question{ID: id, RequestID: command[:min(len(command), 40)], Kind: protocol.RequestCommand, Title: "Run", Detail: command})
	requests := w.hub.Session(id).Requests
	return requests[len(requests)-1].ID
}

func (w *world) on(d *Desk, request string, acts ...protocol.DeskAct) (reply protocol.Message) {
	for _, act := range acts {
		reply = w.Do(d, protocol.DeskDo{Act: act, ID: id, RequestID: request})
	}
	return reply
}

func (w *world) refusal(d *Desk, m protocol.DeskDo) string {
	m.ID = id
	return w.Do(d, m).(protocol.DeskDone).Refusal
}

func (w *world) decides(d *Desk, request string, decision protocol.Decision) string {
	return w.refusal(d, protocol.DeskDo{Act: protocol.DeskDecide, RequestID: request, Reply: protocol.Reply{Decision: decision}})
}

func TestOnlyWhatWasSentReadAndSeenForTheGuardIsAllowed(t *testing.T) {
	w := newWorld(t)
	d, first, second := w.desk("page"), w.ask("make"), w.ask("make install")
	require.Equal(t, refusedGarbled, w.decides(d, first, protocol.DecideAllow))

	w.on(d, second, protocol.DeskGetRequest, protocol.DeskRead)
	w.now = w.now.Add(time.Minute)
	w.on(d, first, protocol.DeskGetRequest)
	w.on(d, second, protocol.DeskRead)
	w.now = w.now.Add(limits.Guard - time.Millisecond)
	require.Equal(t, refusedEarly, w.decides(d, first, protocol.DecideDeny))
	w.now = w.now.Add(time.Millisecond)
	require.Equal(t, refusedGarbled, w.decides(d, second, protocol.DecideAllow))
	require.Equal(t, refusedUnread, w.decides(d, first, protocol.DecideAllow))
	w.on(d, first, protocol.DeskRead)
	require.Equal(t, refusedGarbled, w.decides(d, first, protocol.DecideAlways), "it has no rule")
	require.Empty(t, w.record)

	require.Empty(t, w.decides(d, first, protocol.DecideAllow))
	require.Equal(t, protocol.DecideAllow, w.last().(protocol.Answer).Decision)
}

func TestTheFirstAnswerWins(t *testing.T) {
	w := newWorld(t)
	page, phone, request := w.desk("page"), w.desk("phone"), w.ask("make")
	w.on(page, request, protocol.DeskGetRequest, protocol.DeskRead)
	w.on(phone, request, protocol.DeskGetRequest)
	w.now = w.now.Add(limits.Guard)
	require.Empty(t, w.decides(phone, request, protocol.DecideDeny))
	require.Equal(t, refusedClosed, w.decides(page, request, protocol.DecideAllow))
	require.Equal(t, protocol.DecideDeny, w.last().(protocol.Answer).Decision)
	require.Len(t, w.record, 2)
	require.Equal(t, "phone unconfirmed, page dropped",
		fmt.Sprintf("%s %s, %s %s", w.record[0].Dial, w.record[0].Delivery, w.record[1].Dial, w.record[1].Delivery))
}

func TestOnlyAScreenMakesARequestWait(t *testing.T) {
	w := newWorld(t)
	ask := protocol.Question{ID: id, RequestID: "r", Kind: protocol.RequestCommand, Detail: "make", Wait: new(int64)}
	w.Attach(protocol.DeskAttach{Name: "notifications"})
	w.say(ask)
	require.Equal(t, protocol.ReasonNoDial, w.last().(protocol.QuestionClose).Reason)

	page := w.desk("page")
	w.say(ask)
	require.Len(t, w.hub.Session(id).Requests, 1)
	w.Detach(page)
	w.now = w.now.Add(limits.DialReturn)
	w.hub.Tick()
	require.Empty(t, w.hub.Session(id).Requests)
}

func TestAnUpdateHasEachChangedSessionOnce(t *testing.T) {
	w := newWorld(t)
	for i := range 159 {
		w.say(protocol.Hello{ID: fmt.Sprint("x:", i)})
	}
	d := w.desk("page")
	<-d.Ready()
	require.Len(t, w.Update(d).Sessions, 160)
	require.Empty(t, d.Ready())

	for i := range 1000 {
		w.say(protocol.TurnStarted{ID: "x:7", Text: fmt.Sprint("step ", i)})
	}
	w.say(protocol.Bye{ID: "x:8"})
	<-d.Ready()
	update := w.Update(d)
	require.Equal(t, []string{"x:8"}, update.Gone)
	require.Len(t, update.Sessions, 1)
	require.Equal(t, "step 999", update.Sessions[0].Line)
}

func TestAListIsRedactedAndARequestIsWhole(t *testing.T) {
	w := newWorld(t)
	command := "API_TOKEN=hunter2hunter2 deploy " + strings.Repeat("x", 4<<20)
	d, request := w.desk("page"), w.ask(command)
	listed := string(protocol.Encode(w.Update(d)))
	require.NotContains(t, listed, "hunter2")
	require.Less(t, len(listed), 1024)
	whole := w.on(d, request, protocol.DeskGetRequest).(protocol.DeskRequest)
	require.True(t, whole.Request.Detail == command)
	require.Equal(t, []protocol.Decision{protocol.DecideAllow, protocol.DecideDeny, protocol.DecideTerminal}, whole.Takes)
}

func TestAStopIsForTheTurnThatWasShown(t *testing.T) {
	w := newWorld(t)
	d := w.desk("page")
	w.say(protocol.TurnStarted{ID: id, Fresh: true})
	earlier := w.Update(d).Sessions[0].Since
	w.now = w.now.Add(time.Second)
	w.say(protocol.TurnStarted{ID: id, Fresh: true})
	require.Equal(t, refusedNoTurn, w.refusal(d, protocol.DeskDo{Act: protocol.DeskStop, Since: earlier}))
	require.Empty(t, w.refusal(d, protocol.DeskDo{Act: protocol.DeskStop, Since: w.Update(d).Sessions[0].Since}))
	require.Contains(t, w.got, protocol.TurnStop{ID: id})
}

func TestAPromptIsPlainText(t *testing.T) {
	w := newWorld(t)
	d := w.desk("page")
	send := func(text string) string {
		return w.refusal(d, protocol.DeskDo{Act: protocol.DeskPrompt, Reply: protocol.Reply{Text: text}})
	}
	for _, bad := range []string{" \n", "a\x1b[201~", strings.Repeat("a", limits.AnswerBytes+1)} {
		require.NotEmpty(t, send(bad))
	}
	require.Empty(t, send("Go on.\n\tThen test."))
	require.Equal(t, protocol.TurnSend{ID: id, Text: "Go on.\n\tThen test."}, w.last())
}
