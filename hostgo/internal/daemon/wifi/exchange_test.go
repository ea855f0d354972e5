//go:build cgo

package wifi_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
)

func TestARefusedRequestChangesNothing(t *testing.T) {
	const greeting = `{"t":"hello","id":"cli:a"}`
	with := func(message string) string { return `{"client":"c","messages":[` + greeting + `,` + message + `]}` }
	good := with(greeting)
	for _, refused := range []struct {
		token, body string
		status      int
	}{
		{"", good, 401}, {tokenA[1:], good, 401}, {tokenA + "a", good, 401}, {tokenA[1:] + "b", good, 401},
		{strings.Repeat("\x00", limits.TokenBytes), good, 401},
		{tokenA, with(`{"t":"pair","client":"x","token":"` + strings.Repeat("x", 64) + `"}`), 403},
		{tokenA, with(`{"t":"forget"}`), 403}, {tokenA, with(`{"t":"wifi","ssid":"x"}`), 403},
		{tokenA, with(`{"t":"diag.act","act":"answer"}`), 403}, {tokenA, with(`{"\u0074":"di\u0061g.touch"}`), 403},
		{tokenA, with(`{"t":"claw.request"}`), 403}, {tokenA, with(`{"t":"shell.in"}`), 403},
		{tokenA, good + strings.Repeat(" ", limits.ExchangeBodyBytes), 413},
		{tokenA, "", 400}, {tokenA, good[1:], 400}, {tokenA, good + "{}", 400}, {tokenA, with("\"\xff\""), 400},
		{tokenA, `{"messages":[` + greeting + `]}`, 400}, {tokenA, `{"client":"c","messages":` + greeting + `}`, 400},
		{tokenA, `{"client":"c","seq":-1}`, 400}, {tokenA, `{"client":"c","wait":"1"}`, 400},
	} {
		d := newDesk(t)
		status, reply := d.post(refused.token, refused.body)
		assert.Equal(t, refused.status, status, "%.200s", refused.body)
		assert.Contains(t, reply, `"ok":false`)
		assert.False(t, d.Status().Connected)
		status, _ = d.post(tokenA, "\uFEFF \r\n"+good+"\r\n")
		assert.Equal(t, [2]int{200, 1}, [2]int{status, d.Status().Sessions})
	}
}

func TestALostReplyNeitherLosesNorRepeats(t *testing.T) {
	d := newDesk(t)
	c := d.caller("c")
	c.seq = 1
	news := c.body(0, hello("cli:a"), protocol.Summary{ID: "cli:a", Text: "done"}, approval("1", "ls"), approval("2", "pwd"))
	c.repeat(news)
	require.Len(t, d.Cues(), 1)
	d.Advance(2 * limits.BeepGap)
	require.Empty(t, c.repeat(news))
	require.Empty(t, d.Cues())

	first := c.body(time.Second)
	poll := d.begin(tokenA, first)
	require.Equal(t, time.Second, d.Timeout(poll))
	d.allow()
	require.Zero(t, d.Timeout(poll))
	require.Equal(t, list(allowed("1")), c.finish(poll))
	d.allow()
	require.Equal(t, list(allowed("1")), c.repeat(first), "a repeat took a newer command")
	second := c.body(0)
	require.Equal(t, list(allowed("2")), c.repeat(second))
	require.Equal(t, list(allowed("1")), c.repeat(first))
	require.Empty(t, c.say())

	for _, stale := range []string{first, strings.Replace(second, "[]", `[{"t":"bye","id":"cli:a"}]`, 1)} {
		status, _ := d.post(tokenA, stale)
		assert.Equal(t, http.StatusConflict, status)
	}
}

func TestARetryWithNoSeqRepeatsNoBeepOrCard(t *testing.T) {
	d := newDesk(t)
	c := d.caller("c")
	for _, news := range list(protocol.Summary{ID: "cli:a", Text: "done"}, approval("1", "ls")) {
		for range 2 {
			require.Empty(t, c.say(hello("cli:a"), protocol.TurnStarted{ID: "cli:a"}, news))
			d.Advance(2 * limits.BeepGap)
		}
		require.Len(t, d.Cues(), 1)
	}
	require.Empty(t, c.say(approval("1", "ls")))
	d.allow()
	require.Equal(t, list(allowed("1")), c.say())
	require.Zero(t, d.Status().Asking)
}

func TestWithNoSeqAnUnreadReplyIsSentOnceMore(t *testing.T) {
	d := newDesk(t)
	c := d.caller("c")
	lose := func() {
		call := d.begin(tokenA, c.body(0))
		require.NotEmpty(t, c.finish(call))
		d.Unread(call)
	}
	c.say(hello("cli:a"), protocol.TurnStarted{ID: "cli:a"}, approval("1", "ls"))
	d.allow()
	d.Play(gesture.Back())
	d.Tap("Yes")
	lose()
	require.Equal(t, list(allowed("1"), protocol.TurnStop{ID: "cli:a"}), c.say())
	require.Empty(t, c.say())

	c.say(approval("2", "ls"))
	d.allow()
	lose()
	require.Empty(t, c.say(approval("2", "ls")), "one tap might have allowed two requests")
	require.Equal(t, 1, d.Status().Asking)

	c.seq = 100
	d.allow()
	lose()
	require.Empty(t, c.say(), "with a seq, only a repeat brings that reply again")
}

func TestAPollEndsAtItsTimeOrWithTheNextRequest(t *testing.T) {
	d := newDesk(t)
	c := d.caller("c")
	first := d.begin(tokenA, c.body(time.Hour, hello("cli:a"), approval("1", "ls")))
	require.Equal(t, limits.ExchangeWait, d.Timeout(first))
	second := d.begin(tokenA, c.body(time.Second))
	require.Zero(t, d.Timeout(first))
	d.Advance(time.Second)
	require.Zero(t, d.Timeout(second))
	d.allow()
	require.Empty(t, c.finish(first))
	require.Len(t, c.finish(second), 1)
}

func TestClientsSeeAndLoseOnlyTheirOwn(t *testing.T) {
	d := newDesk(t)
	// All use one session id. The second shares the first's token, and the third its name.
	callers := []*caller{d.caller("one"), d.caller("two"), d.caller("one")}
	callers[2].token = tokenB
	d.Send(welcome, link.Agent{ID: "cli:a", Name: "cable"})
	for _, c := range callers {
		c.say(hello("cli:a"))
	}
	require.Equal(t, 4, d.Status().Sessions)
	status, _ := d.post(tokenA, `{"client":"fourth"}`)
	require.Equal(t, http.StatusServiceUnavailable, status)

	callers[2].say(approval("1", "ls"))
	callers[0].say(protocol.QuestionClose{ID: "cli:a", RequestID: "1"}, protocol.Bye{ID: "cli:a"})
	d.Advance(limits.HubSilence - time.Second)
	callers[2].say()
	d.Advance(2 * time.Second)
	require.Equal(t, 1, d.Status().Sessions)
	d.Tap("Allow")
	assert.Empty(t, callers[0].say())
	assert.Empty(t, callers[1].say())
	assert.Empty(t, d.Take("answer"))
	assert.Equal(t, list(allowed("1")), callers[2].say())

	for i := range 2 * limits.ExchangeClients {
		require.Empty(t, d.caller(fmt.Sprint("brief", i)).say(hello("cli:b"), protocol.Bye{ID: "cli:b"}))
	}
	require.Equal(t, 1, d.Status().Sessions)
}

func TestForgetRevokesAtOnceAndOnlyThatComputer(t *testing.T) {
	d := newDesk(t)
	a, b := d.caller("a"), d.caller("b")
	b.token = tokenB
	b.say(hello("cli:b"))
	poll := d.begin(tokenA, a.body(time.Second, hello("cli:a"), approval("1", "ls")))
	d.Send(link.Forget{Client: "a"})
	assert.Equal(t, [2]int{1, 0}, [2]int{d.Status().Sessions, d.Status().Asking})
	assert.Zero(t, d.Timeout(poll))
	status, _ := d.Reply(poll)
	assert.Equal(t, http.StatusUnauthorized, status)
	assert.Empty(t, b.say())
}

func TestInjectedInputCannotAnswer(t *testing.T) {
	d := newDesk(t)
	c := d.caller("c")
	c.say(hello("cli:a"), approval("1", "ls"))
	d.Send(welcome)
	d.Advance(limits.Guard)
	for _, label := range []string{"Allow", "Deny", "At terminal"} {
		control, ok := d.Scene().Control(label)
		require.True(t, ok)
		for _, step := range gesture.Tap(control.Center()) {
			d.SendJSON(string(step.Diagnostic()))
		}
	}
	d.SendJSON(`{"t":"diag.act","act":"answer"}`)
	require.Empty(t, c.say())
	d.Tap("Allow")
	require.Len(t, c.say(), 1)
}

func TestVoiceSaysThatItNeedsAHub(t *testing.T) {
	d := newDesk(t)
	d.caller("c").say(hello("cli:a"))
	for _, before := range []func(){func() {}, func() { d.Play(gesture.Right()) }, func() { d.Send(welcome) }} {
		d.Advance(limits.Toast)
		before()
		d.Play(gesture.Enter())
		assert.True(t, d.Scene().Shows("Voice needs a hub"), d.Scene())
		assert.False(t, d.Listening())
	}
}

func TestOnlyTheSameOwnerTakesSessionsOver(t *testing.T) {
	d := newDesk(t)
	ours, theirs, agent := welcome, welcome, link.Agent{ID: "cli:a", Name: "a"}
	ours.Owner, theirs.Owner = "0123456789abcdef", "0123456789abcdee"
	hub := d.hub(tokenA)
	hub.say(ours, agent)
	d.Send(theirs, agent)
	require.Equal(t, 2, d.Status().Sessions)
	d.Send(ours, agent)
	require.Equal(t, 1, d.Status().Sessions)
	require.False(t, only[link.Greeting](hub.say(protocol.Summary{ID: "cli:a"}))[0].Linked)
	require.Empty(t, d.Cues())
}

func TestAFullHubMakesRoomForAnotherClient(t *testing.T) {
	d := newDesk(t)
	hub := d.hub(tokenA)
	hub.say(welcome)
	for i := range limits.Sessions {
		hub.say(link.Agent{ID: fmt.Sprint("cli:", i)})
	}
	require.Len(t, only[protocol.Error](d.caller("c").say(hello("cli:a"))), 1)
	require.Equal(t, limits.Sessions/2, only[link.Greeting](hub.say())[0].Reserved)
	hub.say(link.AgentGone{ID: "cli:0"})
	require.Empty(t, d.caller("c").say(hello("cli:a")))
	require.Less(t, only[link.Greeting](hub.say())[0].Reserved, limits.Sessions/2)
}

func TestNoDamagedBodyBreaksTheExchange(t *testing.T) {
	d := newDesk(t)
	q := protocol.Question{ID: "cli:a", RequestID: "1", Detail: "a\\\"b", Notes: []string{"n"}, Questions: []protocol.Item{
		{Key: "k", Q: "Q", Multi: true, Options: []string{"a", "b"}, Hints: []string{"h"}}, {Key: "l", Options: []string{"c"}},
	}}
	sound := d.caller("c").body(0, hello("cli:a"), q, approval("2", "ls"), protocol.TurnDone{ID: "cli:a"})
	pieces := []string{"", "null", "[]", "{}", `"`, `\`, ",", "1", `\u0000`, `"x"`, " ", "]", "true"}
	rapid.Check(t, func(r *rapid.T) {
		for range 20 {
			at := rapid.IntRange(0, len(sound)).Draw(r, "at")
			end := min(len(sound), at+rapid.IntRange(0, 12).Draw(r, "cut"))
			status, reply := d.post(tokenA, sound[:at]+rapid.SampledFrom(pieces).Draw(r, "piece")+sound[end:])
			require.Contains(r, []int{200, 400, 409, 503}, status)
			require.NotContains(r, reply, `"answers"`)
			d.Advance(time.Second)
		}
	})
}
