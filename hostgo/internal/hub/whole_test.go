package hub

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
)

// The tests that need a dial to see the hub through are in package dialview.

// client is one adapter of a hub that has no view.
type client struct {
	*Hub
	adapter *Adapter
	got     []protocol.Message
}

func newClient(t *testing.T) *client {
	t.Parallel()
	h := New(Env{Now: time.Now, Random: func(int) string { return "e" }, Record: func(home.Decision) {}})
	return connect(h, "")
}

func connect(h *Hub, host string) *client {
	c := &client{Hub: h}
	var scope *Scope
	if host != "" {
		scope = h.Scope(host, host)
	}
	c.adapter = h.ConnectFrom(scope, c)
	c.say(protocol.Hello{ID: "x:a", Caps: protocol.Capabilities[:]})
	return c
}

func (c *client) Send(m protocol.Message) { c.got = append(c.got, m) }
func (c *client) last() protocol.Message  { return c.got[len(c.got)-1] }

func (c *client) say(messages ...protocol.Message) {
	for _, m := range messages {
		c.FromAdapter(c.adapter, m)
	}
}

func (c *client) ask(q protocol.Question) *Request {
	q.ID, q.RequestID = "x:a", fmt.Sprint(c.serial)
	c.say(q)
	return c.Request(fmt.Sprint("e-", c.serial))
}

func edit(size int) protocol.Question {
	file := protocol.FileEdit{Path: "a.go", Diff: strings.Repeat("+\"quoted\"\n", size/10)}
	return protocol.Question{Kind: protocol.RequestEdit, Title: "Edit", Reason: "To fix it", Files: []protocol.FileEdit{file}}
}

func TestARequestOfFourMegabytesIsKeptWhole(t *testing.T) {
	c, q := newClient(t), edit(4<<20)
	line := protocol.Encode(protocol.Bounded(q))
	require.Less(t, len(line), limits.AdapterLineBytes)
	sent, err := protocol.FromAdapter.Decode(line)
	require.NoError(t, err)
	r := c.ask(sent.(protocol.Question))
	require.True(t, q.Files[0] == r.Files[0])
	require.Equal(t, "To fix it", r.Reason)
	require.True(t, c.Decide(r, protocol.Reply{Decision: protocol.DecideAllow}, "test"))
	require.Zero(t, c.textBytes)
	require.Less(t, c.past[0].Size(), limits.ExcerptBytes)
}

func TestARequestWithNoKindIsTyped(t *testing.T) {
	c := newClient(t)
	r := c.ask(protocol.Question{Questions: protocol.Approval("Edit"), Detail: "a.go", Diff: "+a"})
	require.Equal(t, protocol.Question{
		ID: "x:a", RequestID: r.RequestID, Kind: protocol.RequestEdit, Title: "Edit", Detail: "a.go",
		Files: []protocol.FileEdit{{Diff: "+a"}},
	}, r.Question)
	require.Equal(t, protocol.RequestTool, c.ask(protocol.Question{Questions: protocol.Approval("Run")}).Kind)
	require.Equal(t, protocol.RequestQuestion, c.ask(protocol.Question{Questions: []protocol.Item{{Q: "Which?"}}}).Kind)
	c.ask(protocol.Question{Kind: "comand"})
	require.ErrorContains(t, c.last().(protocol.Error), `one of ["command" "edit"`)
}

func TestARequestThatThereIsNoRoomForCanOnlyBeDenied(t *testing.T) {
	local := newClient(t)
	remote, q := connect(local.Hub, "box"), edit(4<<20+1000)
	tooLarge := []*Request{local.ask(edit(limits.RequestBytes + 10))}
	require.False(t, remote.ask(q).TooLarge)
	tooLarge = append(tooLarge, remote.ask(q))
	for range limits.HubTextBytes/q.Size() - 1 {
		require.False(t, local.ask(q).TooLarge)
	}
	for _, r := range append(tooLarge, local.ask(q)) {
		require.Empty(t, r.Files)
		require.Equal(t, "a.go", r.Line())
		require.False(t, local.Decide(r, protocol.Reply{Decision: protocol.DecideAllow}, "test"))
		require.True(t, local.Decide(r, protocol.Reply{Decision: protocol.DecideDeny}, "test"))
	}
	local.Disconnect(local.adapter)
	local.Disconnect(remote.adapter)
	require.Zero(t, local.textBytes)
}

func TestPastTheCapTheStalestAnswersAreShortenedFirst(t *testing.T) {
	c := newClient(t)
	answer := "Start." + strings.Repeat("é", (limits.AnswerBytes-10)/2) + "End?"
	const sessions = limits.HubTextBytes/limits.AnswerBytes + 20
	for i := range sessions {
		id := fmt.Sprint("x:", i)
		c.say(protocol.Hello{ID: id}, protocol.Summary{ID: id, Answer: answer})
		require.True(t, c.Session(id).Answer == answer)
		require.LessOrEqual(t, c.textBytes, limits.HubTextBytes)
	}
	require.Regexp(t, `^Start\.é+\n\n\[…\]\n\né+End\?$`, c.Session("x:0").Answer)
	require.True(t, c.Session("x:30").Answer == answer)
	require.False(t, c.ask(edit(4<<20)).TooLarge, "a request comes before old answers")
}

func TestASessionKeepsItsDetailsAndHowItsTurnEnded(t *testing.T) {
	c := newClient(t)
	s := c.Session("x:a")
	c.say(protocol.Hello{ID: s.ID, Cwd: "/src/shop", Details: protocol.Details{
		Branch: "main", Usage: protocol.Usage{Model: "m", Subagents: new(2)},
	}}, protocol.Hello{ID: s.ID, Details: protocol.Details{Title: "Fix", Usage: protocol.Usage{Subagents: new(0)}}})
	require.Equal(t, "/src/shop", s.Folder)
	require.Equal(t, protocol.Details{Branch: "main", Title: "Fix", Usage: protocol.Usage{Model: "m", Subagents: new(0)}}, s.Details)

	for _, end := range []struct {
		act  func()
		want protocol.Outcome
	}{
		{func() { c.say(protocol.Summary{ID: s.ID, Text: "ok"}) }, protocol.OutcomeDone},
		{func() { c.say(protocol.TurnError{ID: s.ID, Message: "no credit"}) }, protocol.OutcomeFailed},
		{func() { c.say(protocol.TurnDone{ID: s.ID, Outcome: protocol.OutcomeStopped}) }, protocol.OutcomeStopped},
		{func() { c.Stop(s); c.say(protocol.TurnDone{ID: s.ID}) }, protocol.OutcomeStopped},
	} {
		c.say(protocol.TurnStarted{ID: s.ID, Prompt: "Deploy\nit", Fresh: true}, protocol.TurnStarted{ID: s.ID, Text: "$ make"})
		require.Empty(t, s.Outcome)
		end.act()
		require.Equal(t, end.want, s.Outcome)
		require.Equal(t, "Deploy\nit", s.Prompt)
	}
}

func TestAReplyCarriesOnlyWhatItsRequestTakes(t *testing.T) {
	c := newClient(t)
	plain := protocol.Question{Kind: protocol.RequestCommand, Detail: "ls"}
	rich := protocol.Question{Kind: protocol.RequestPlan, Detail: "# Plan", TakesText: true, TakesStop: true}
	questions := protocol.Question{Questions: []protocol.Item{
		{Key: "a", Multi: true, Options: []string{"x, y", "x", "y"}}, {Key: "b", Options: []string{"z"}, FreeText: true},
	}}
	deny, pick := protocol.DecideDeny, protocol.DecidePick
	for _, refused := range []struct {
		q     protocol.Question
		reply protocol.Reply
	}{
		{plain, protocol.Reply{Decision: deny, Text: "why"}},
		{plain, protocol.Reply{Decision: deny, Stop: true}},
		{plain, protocol.Reply{Decision: protocol.DecideAlways}},
		{rich, protocol.Reply{Decision: protocol.DecideAllow, Text: "why"}},
		{questions, protocol.Reply{Decision: protocol.DecideAllow}},
		{questions, protocol.Reply{Decision: pick, Picks: [][]int{{}, {0}}, Written: []string{"mine", ""}}},
		{questions, protocol.Reply{Decision: pick, Picks: [][]int{{0}, {0}}, Written: []string{"", "both"}}},
		{questions, protocol.Reply{Decision: pick, Picks: [][]int{{3}, {0}}}},
	} {
		require.False(t, c.Decide(c.ask(refused.q), refused.reply, "test"), refused.reply)
	}

	r, reason := c.ask(rich), protocol.Reply{Decision: deny, Text: "Use Postgres", Stop: true}
	require.True(t, c.Decide(r, reason, "test"))
	require.False(t, c.Decide(r, protocol.Reply{Decision: protocol.DecideAllow}, "test"), "the first answer wins")
	require.Equal(t, reason, c.last().(protocol.Answer).Reply)

	require.True(t, c.Decide(c.ask(questions), protocol.Reply{Decision: pick, Picks: [][]int{{2, 1}, nil}, Written: []string{"", "mine"}}, "test"))
	answer := c.last().(protocol.Answer)
	require.Equal(t, [][]int{{1, 2}, {}}, answer.Picks)
	require.Equal(t, map[string]string{"a": "x, y", "b": "mine"}, answer.Answers)
}
