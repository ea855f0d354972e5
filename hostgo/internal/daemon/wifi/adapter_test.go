//go:build cgo

package wifi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
)

func TestADirectRequestGetsTheCardThatAHubWouldMake(t *testing.T) {
	pick := protocol.Item{Key: "k", Q: "Which?", Options: []string{"One", "Two"}, Hints: []string{"", "the second"}}
	for name, q := range map[string]protocol.Question{
		"short":       {Questions: protocol.Approval("Run"), Detail: "make"},
		"hidden tail": {Questions: protocol.Approval("Run"), Detail: strings.Repeat("echo ok ", 40) + "; rm -rf build"},
		"unseen":      {Questions: protocol.Approval("Run"), Detail: "a\x00b\u202e\n\"c\\ 工具"},
		"everything": {
			Questions: protocol.Approval("Edit"), Detail: "x", Notes: []string{"Leaves the sandbox", ""}, Folder: "~/app",
			Diff: "+new\n-old", Always: "make *",
		},
		"no subject":    {Questions: protocol.Approval("Run"), Kind: protocol.RequestCommand, Always: "*"},
		"blank":         {Questions: protocol.Approval("Run"), Detail: " "},
		"longest":       {Questions: protocol.Approval("Run"), Detail: strings.Repeat("x", limits.DetailBytes)},
		"oversize":      {Questions: protocol.Approval("Run"), Detail: strings.Repeat("x", limits.DetailBytes+1)},
		"question":      {Questions: []protocol.Item{pick}, Detail: "why", Notes: []string{"mind"}},
		"no options":    {Questions: []protocol.Item{{Key: "k", Q: "Name?"}}},
		"seven options": {Questions: []protocol.Item{{Key: "k", Q: "Day?", Options: strings.Split("1234567", "")}}},
		"not approval":  {Questions: []protocol.Item{{Key: "decision", Q: "Go?", Options: []string{"Allow", "Deny", "Later"}}}},
	} {
		t.Run(name, func(t *testing.T) {
			q.ID, q.RequestID = "cli:app", "1"
			cable, radio := newDesk(t), newDesk(t)
			cable.Send(welcome, link.Agent{ID: q.ID, Name: "app", Harness: "cli"})
			cable.Ask(q)
			require.Empty(t, radio.caller("c").say(hello(q.ID), q))
			for range 4 {
				cable.Advance(limits.Guard)
				radio.Advance(limits.Guard)
				require.Equal(t, "question", radio.Scene().Screen)
				require.Equal(t, cable.Scene(), radio.Scene())
				cable.Play(gesture.Swipe(-100, 0))
				radio.Play(gesture.Swipe(-100, 0))
			}
		})
	}
}

func TestADirectRequestThatIsNotShownWholeCannotBeAllowed(t *testing.T) {
	for name, q := range map[string]protocol.Question{
		"a long diff": {Diff: strings.Repeat("+one more line\n", 700)},
		"files":       {Files: []protocol.FileEdit{{Path: "a", Diff: "+b"}}},
		"too large":   {TooLarge: true},
	} {
		q.ID, q.RequestID, q.Questions, q.Detail, q.Always = "cli:app", "1", protocol.Approval("Edit"), "a", "*"
		d := newDesk(t)
		require.Empty(t, d.caller("c").say(hello(q.ID), q))
		d.Advance(limits.Guard)
		require.True(t, d.Scene().Shows("Read it at the terminal"), name)
		require.ElementsMatch(t, []string{"Close", "Deny", "At terminal"}, d.Scene().Labels(), name)
	}
}

func TestAnAnswerHasTheCallersOwnKeysAndLabels(t *testing.T) {
	d := newDesk(t)
	c, long, requestID := d.caller("c"), strings.Repeat("é", 100), strings.Repeat("r", limits.NoteBytes)
	c.say(hello("cli:a"), protocol.Question{ID: "cli:a", RequestID: requestID, Questions: []protocol.Item{
		{Key: `"首"`, Q: "First?", Options: []string{long, "No"}, Hints: []string{"long"}},
		{Key: "", Q: "Second?", Multi: true, Options: []string{"x", "y", `"z"`}},
	}})
	d.Advance(limits.Guard)
	for _, label := range d.Scene().Labels() {
		if strings.HasPrefix(label, "é") {
			d.Tap(label)
		}
	}
	d.Advance(limits.Guard)
	for _, label := range []string{`"z"`, "x", "Done"} {
		for range 3 {
			if _, shown := d.Scene().Control(label); !shown {
				d.Play(gesture.Swipe(0, map[bool]int{true: 70, false: -70}[label == "x"]))
			}
		}
		d.Tap(label)
	}
	want := protocol.Answer{ID: "cli:a", RequestID: requestID, Answers: map[string]string{`"首"`: long, "": `x, "z"`}}
	require.Equal(t, list(want), c.say())
	require.Empty(t, c.say())
}

func TestRequestsShowInTurnAndEachEndsOnce(t *testing.T) {
	d := newDesk(t)
	c := d.caller("c")
	c.say(hello("cli:a"), protocol.TurnStarted{ID: "cli:a"})
	for i := range 5 {
		require.Empty(t, c.say(approval(fmt.Sprint(i), fmt.Sprint("make ", i))))
	}
	require.Equal(t, list(closed("1", protocol.ReasonClosed)), c.say(protocol.QuestionClose{ID: "cli:a", RequestID: "1"}))
	require.True(t, d.Scene().Shows("make 0"))
	d.allow()
	require.True(t, d.Scene().Shows("make 2"))
	d.Advance(limits.Guard)
	d.Tap("At terminal")
	require.Equal(t, list(allowed("0"), closed("2", protocol.ReasonTerminal)), c.say())

	d.Advance(limits.Guard)
	d.Play(gesture.Back(), gesture.Back())
	d.Tap("Yes")
	require.Equal(t, list(
		closed("3", protocol.ReasonStopped), closed("4", protocol.ReasonStopped), protocol.TurnStop{ID: "cli:a"},
	), c.say())

	for _, end := range list(protocol.Summary{ID: "cli:a"}, protocol.TurnDone{ID: "cli:a"}, protocol.Bye{ID: "cli:a"}) {
		require.Equal(t, list(closed("9", protocol.ReasonClosed)), c.say(approval("9", "make"), end))
		require.Zero(t, d.Status().Asking)
	}
	require.Zero(t, d.Status().Sessions)
}

func TestAnAnswerNeverPassesForAnotherText(t *testing.T) {
	d := newDesk(t)
	c := d.caller("c")
	c.say(hello("cli:a"), approval("1", "ls"))
	d.allow()
	commands := c.say(approval("1", "rm -rf ~"))
	assert.Empty(t, only[protocol.Answer](commands))
	assert.Len(t, only[protocol.Error](commands), 1)

	c.say(approval("2", "ls"))
	d.allow()
	require.Equal(t, list(allowed("2")), c.say())
	assert.Empty(t, c.say(approval("2", "ls")), "one tap allowed two requests")
	assert.Equal(t, 1, d.Status().Asking)
}

func TestBadMessagesAreRefusedOneByOne(t *testing.T) {
	const items = `"questions":[{"key":"decision","q":"Run","options":["Allow","Deny"]}]`
	for message, why := range map[string]string{
		`7`:                                             "JSON object",
		`{"t":"hello"}`:                                 "needs an id",
		`{"t":"hello","id":"a","name":3}`:               "documented types",
		`{"t":"summary","id":"cli:other"}`:              "send hello first",
		`{"t":"agent.gone","id":"cli:a"}`:               "unknown message type",
		`{"t":"question.close","id":"cli:a"}`:           "needs a requestId",
		`{"t":"question","id":"cli:a",` + items + `}`:   "needs a requestId",
		`{"t":"question","id":"cli:a","requestId":"1"}`: "at least one",
		`{"t":"question","id":"cli:a","requestId":"1","detail":["rm"],` + items + `}`:         "wrong type",
		`{"t":"question","id":"cli:a","requestId":"1","notes":"sandbox off",` + items + `}`:   "wrong type",
		`{"t":"question","id":"cli:a","requestId":"1","questions":[{"key":"k"},{"key":"k"}]}`: "key of its own",
	} {
		d := newDesk(t)
		commands := d.caller("c").repeat(`{"client":"c","messages":[{"t":"hello","id":"cli:a","caps":["approve"]},` +
			message + `,{"t":"hello","id":"cli:b"}]}`)
		require.Len(t, commands, 1, message)
		assert.Contains(t, commands[0].(protocol.Error).Message, why, message)
		assert.Equal(t, [2]int{2, 0}, [2]int{d.Status().Sessions, d.Status().Asking}, message)
	}
}

func TestARequestWithNoRoomIsRefusedAndTheOthersStand(t *testing.T) {
	d := newDesk(t)
	c, long := d.caller("c"), strings.Repeat("x", limits.DetailBytes)
	require.Empty(t, c.say(hello("cli:a"), approval("first", "ls"), approval("long", long)))
	require.Contains(t, only[protocol.Error](c.say(approval("more", long)))[0].Message, "no room")
	for i := 2; i < limits.ExchangeRequests; i++ {
		require.Empty(t, c.say(approval(fmt.Sprint(i), fmt.Sprint("make ", i))))
	}
	require.Contains(t, only[protocol.Error](c.say(approval("more", "ls")))[0].Message, "no room")
	c.say(protocol.QuestionClose{ID: "cli:a", RequestID: "long"})
	d.allow()
	require.True(t, d.Scene().Shows("make 2"))
	require.Equal(t, list(allowed("first")), c.say())
}

func TestASessionWithoutTheCapabilityCannotBeAllowed(t *testing.T) {
	d := newDesk(t)
	d.caller("c").say(protocol.Hello{ID: "cli:a", Caps: []string{"answer"}}, protocol.Hello{ID: "cli:a"}, approval("1", "ls"))
	d.Advance(limits.Guard)
	assert.Contains(t, d.Scene().Labels(), "At terminal")
	assert.NotContains(t, d.Scene().Labels(), "Allow")
}
