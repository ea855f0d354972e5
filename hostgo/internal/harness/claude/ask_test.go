//go:build unix

package claude_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/dialtest"
	"agentdial/hostgo/internal/gesture"
	"agentdial/hostgo/internal/scene"
)

const (
	allowed = `{"behavior": "allow"}`
	denied  = `{"behavior": "deny", "message": "Denied on the dial"}`
)

// readToAllow turns a card's pages until Allow is offered, and returns all the text on the way.
func (d desk) readToAllow() (seen string) {
	d.t.Helper()
	for {
		shown := d.dial.WaitFor("Allow or More", func(s scene.Scene) bool {
			return slices.Contains(s.Labels(), "Allow") || slices.Contains(s.Labels(), "More")
		})
		seen += strings.Join(shown.Texts(), "")
		if slices.Contains(shown.Labels(), "Allow") {
			return seen
		}
		d.dial.Tap("More")
	}
}

// pick scrolls a question until an option shows, and taps it.
func (d desk) pick(prefix string) {
	d.t.Helper()
	for range 20 {
		labels := d.dial.WaitControl("At terminal").Labels()
		if at := slices.IndexFunc(labels, func(label string) bool { return strings.HasPrefix(label, prefix) }); at >= 0 {
			d.dial.Tap(labels[at])
			return
		}
		d.dial.Play(gesture.Swipe(0, -100))
	}
	d.t.Fatalf("no option starts with %q; the dial shows %v", prefix, d.dial.Scene())
}

func TestFourRequestsGetFourResults(t *testing.T) {
	s := newDesk(t).newSession("a")
	var hooks []*dialtest.Process
	for i := range 4 {
		hooks = append(hooks, s.request(fmt.Sprint("make t", i)))
		s.awaitRequests(i + 1)
	}
	for i, control := range []string{"Allow", "Deny", "At terminal", "Allow"} {
		s.dial.WaitText(fmt.Sprint("make t", i))
		s.dial.Tap(control)
	}
	assertDecision(t, allowed, hooks[0])
	assertDecision(t, denied, hooks[1])
	assert.Empty(t, printed(t, hooks[2]))
	assertDecision(t, allowed, hooks[3])
}

func TestAlwaysSavesTheRuleThatItShowed(t *testing.T) {
	s := newDesk(t).newSession("a")
	hook := s.start("PermissionRequest.bash-rule-suggestion")
	s.dial.Tap("Always")
	s.dial.WaitText("Bash(npm run *)")
	s.dial.WaitText("settings.local.json")
	s.dial.Tap("Yes")
	assertDecision(t, `{"behavior": "allow", "updatedPermissions": [{"type": "addRules", "behavior": "allow",
		"destination": "localSettings", "rules": [{"toolName": "Bash", "ruleContent": "npm run *"}]}]}`, hook)
}

func TestTheEndOfALongCommandComesBeforeAllow(t *testing.T) {
	s := newDesk(t).newSession("a")
	hook := s.request("echo " + strings.Repeat("harmless ", 40) + "; rm -rf build")
	assert.Contains(t, strings.ReplaceAll(s.readToAllow(), " ", ""), ";rm-rfbuild")
	s.dial.Tap("Deny")
	assertDecision(t, denied, hook)
}

func TestAHugeWriteGetsACard(t *testing.T) {
	s := newDesk(t).newSession("a")
	content := strings.Repeat("nineteen characters\n", 1<<20)
	hook := s.start("PermissionRequest.write", fields{"tool_input": fields{"file_path": "/src/big.txt", "content": content}})
	s.dial.WaitText("+1048576 -0")
	s.dial.Tap("Allow")
	assertDecision(t, allowed, hook)
}

func TestAnswersReturnByteForByte(t *testing.T) {
	s := newDesk(t).newSession("a")
	question, label := strings.Repeat("Vì sao <&>? ", 21), "Long "+strings.Repeat("\"é\",\t", 19)
	questions := []fields{{"question": question, "header": "Why", "options": []fields{{"label": "Short"}, {"label": label}}}}
	hook := s.start("PermissionRequest.ask-multi", fields{"tool_input": fields{"questions": questions}})
	s.pick("Long")
	want, err := json.Marshal(fields{"behavior": "allow", "updatedInput": fields{"questions": questions, "answers": fields{question: label}}})
	require.NoError(t, err)
	assertDecision(t, string(want), hook)
}

func TestOnlyTheCardAnsweredAtTheTerminalCloses(t *testing.T) {
	s := newDesk(t).newSession("a")
	first := s.request("make a")
	s.awaitRequests(1)
	second := s.request("make b")
	s.awaitRequests(2)

	s.tell("PostToolUse.bash", fields{"tool_use_id": "make a"})
	assert.Empty(t, printed(t, first))
	assert.Equal(t, "$ make b", s.awaitRequests(1)[0].Text)

	s.tell("PostToolBatch.denied", fields{"tool_calls": []fields{{"tool_use_id": "make b"}}})
	assert.Empty(t, printed(t, second))
}

func TestOnlyALaterStatusClosesACard(t *testing.T) {
	s := newDesk(t).newSession("a")
	s.setStatus("busy", time.Now())
	hook := s.request("make a")
	s.dial.Tap("Allow")
	assertDecision(t, allowed, hook)

	hook = s.request("make b")
	s.dial.WaitControl("Allow")
	s.setStatus("busy", time.Now())
	assert.Empty(t, printed(t, hook))
	s.awaitRequests(0)
}

func TestTheStatusSaysNothingOfASubagent(t *testing.T) {
	s := newDesk(t).newSession("a")
	hook := s.start("PermissionRequest.subagent-bash")
	s.awaitRequests(1)
	s.setStatus("idle", time.Now())
	s.tell("Stop.background-agent-running")
	s.dial.Tap("Allow")
	assertDecision(t, allowed, hook)
}

func TestALateDenyIsOwnedUpTo(t *testing.T) {
	s := newDesk(t).newSession("a")
	hook := s.request("make a")
	s.dial.Tap("Deny")
	assertDecision(t, denied, hook)
	s.tell("PostToolUse.bash", fields{"tool_use_id": "make a"})
	s.dial.WaitText("Already answered at the terminal")
}

func TestACardGoesWithItsTurnOrHook(t *testing.T) {
	s := newDesk(t).newSession("a")
	for _, end := range []func(*dialtest.Process){
		func(*dialtest.Process) { s.tell("Stop.normal") },
		func(*dialtest.Process) { s.tell("Interrupt.esc") },
		(*dialtest.Process).Interrupt,
		func(*dialtest.Process) { s.process.Kill() },
	} {
		hook := s.request("make a")
		s.awaitRequests(1)
		end(hook)
		assert.Empty(t, printed(t, hook))
		s.awaitRequests(0)
	}
}

func TestADismissedRequestDoesNotHideAnothers(t *testing.T) {
	d := newDesk(t)
	first := d.newSession("a").request("make a")
	d.dial.WaitControl("Allow")
	d.dial.Play(gesture.Back())
	d.dial.WaitScreen("agent")

	second := d.newSession("b").request("make b")
	d.dial.WaitText("make b")
	first.Kill()
	d.dial.Tap("Deny")
	assertDecision(t, denied, second)
}
