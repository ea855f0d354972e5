//go:build unix

package claude_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/testenv"
)

const (
	allowed = `{"behavior": "allow"}`
	denied  = `{"behavior": "deny", "message": "Denied on the dial"}`
)

func TestFourRequestsGetFourResults(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	var hooks []*dialtest.Process
	for i := range 4 {
		hooks = append(hooks, s.request(fmt.Sprint("make t", i)))
		s.AwaitRequests(i + 1)
	}
	for i, control := range []string{"Allow", "Deny", "At terminal", "Allow"} {
		s.Dial.WaitText(fmt.Sprint("make t", i))
		s.Dial.Tap(control)
	}
	assertDecision(t, allowed, hooks[0])
	assertDecision(t, denied, hooks[1])
	assert.Empty(t, printed(t, hooks[2]))
	assertDecision(t, allowed, hooks[3])
}

func TestAlwaysSavesTheRuleThatItShowed(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	hook := s.start("PermissionRequest.bash-rule-suggestion")
	s.Dial.Tap("Always")
	s.Dial.WaitText("Bash(npm run *)")
	s.Dial.WaitText("settings.local.json")
	s.Dial.Tap("Yes")
	assertDecision(t, `{"behavior": "allow", "updatedPermissions": [{"type": "addRules", "behavior": "allow",
		"destination": "localSettings", "rules": [{"toolName": "Bash", "ruleContent": "npm run *"}]}]}`, hook)
}

func TestTheEndOfALongCommandComesBeforeAllow(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	hook := s.request("echo " + strings.Repeat("harmless ", 40) + "; rm -rf build")
	assert.Contains(t, strings.ReplaceAll(s.ReadToAllow(), " ", ""), ";rm-rfbuild")
	s.Dial.Tap("Deny")
	assertDecision(t, denied, hook)
}

func TestAHugeWriteGetsACardThatCanOnlyDeny(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	content := strings.Repeat("nineteen characters\n", 200_000)
	hook := s.start("PermissionRequest.write", fields{"tool_input": fields{"file_path": "/src/big.txt", "content": content}})
	s.Dial.WaitText("+200000 -0")
	s.Dial.WaitText("Too long to allow here")
	s.Dial.Tap("Deny")
	assertDecision(t, denied, hook)
}

func TestAnswersReturnByteForByte(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	question, label := strings.Repeat("Vì sao <&>? ", 21), "Long "+strings.Repeat("\"é\",\t", 19)
	questions := []fields{{"question": question, "header": "Why", "options": []fields{{"label": "Short"}, {"label": label}}}}
	hook := s.start("PermissionRequest.ask-multi", fields{"tool_input": fields{"questions": questions}})
	s.Pick("Long")
	want, err := json.Marshal(fields{"behavior": "allow", "updatedInput": fields{"questions": questions, "answers": fields{question: label}}})
	require.NoError(t, err)
	assertDecision(t, string(want), hook)
}

func TestOnlyTheCardAnsweredAtTheTerminalCloses(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	first := s.request("make a")
	s.AwaitRequests(1)
	second := s.request("make b")
	s.AwaitRequests(2)

	s.tell("PostToolUse.bash", fields{"tool_use_id": "make a"})
	assert.Empty(t, printed(t, first))
	assert.Equal(t, "$ make b", s.AwaitRequests(1)[0].Text)

	s.tell("PostToolBatch.denied", fields{"tool_calls": []fields{{"tool_use_id": "make b"}}})
	assert.Empty(t, printed(t, second))
}

func TestOnlyALaterStatusClosesACard(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	s.setStatus("busy", time.Now())
	hook := s.request("make a")
	s.Dial.Tap("Allow")
	assertDecision(t, allowed, hook)

	hook = s.request("make b")
	s.Dial.WaitControl("Allow")
	s.setStatus("busy", time.Now())
	assert.Empty(t, printed(t, hook))
	s.AwaitRequests(0)
}

func TestTheStatusSaysNothingOfASubagent(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	hook := s.start("PermissionRequest.subagent-bash")
	s.AwaitRequests(1)
	s.setStatus("idle", time.Now())
	s.tell("Stop.background-agent-running")
	s.Dial.Tap("Allow")
	assertDecision(t, allowed, hook)
}

func TestALateDenyIsOwnedUpTo(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	hook := s.request("make a")
	s.Dial.Tap("Deny")
	assertDecision(t, denied, hook)
	s.tell("PostToolUse.bash", fields{"tool_use_id": "make a"})
	s.Dial.WaitText("Already answered at the terminal")
}

func TestACardGoesWithItsTurnOrHook(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	for _, end := range []func(*dialtest.Process){
		func(*dialtest.Process) { s.tell("Stop.normal") },
		func(*dialtest.Process) { s.tell("Interrupt.esc") },
		(*dialtest.Process).Interrupt,
		func(*dialtest.Process) { s.process.Kill() },
	} {
		hook := s.request("make a")
		s.AwaitRequests(1)
		end(hook)
		assert.Empty(t, printed(t, hook))
		s.AwaitRequests(0)
	}
}

func TestACardGoesWithAHarnessThatTheHubCannotSee(t *testing.T) {
	d := harnesstest.NewDesk(t)
	socket := filepath.Join(d.Spawn("share", "box").FirstLine(), "hub.sock")
	s := newSession(d, "a", "AGENT_DIAL_SOCKET="+socket)
	hook := s.request("make a")
	s.AwaitRequests(1)
	s.process.Kill()
	assert.Empty(t, printed(t, hook))
	s.AwaitRequests(0)
}

func TestADismissedRequestDoesNotHideAnothers(t *testing.T) {
	d := harnesstest.NewDesk(t)
	first := newSession(d, "a").request("make a")
	d.Dial.WaitControl("Allow")
	d.Dial.Play(gesture.Back())
	d.Dial.WaitScreen("agent")

	second := newSession(d, "b").request("make b")
	d.Dial.WaitText("make b")
	first.Kill()
	d.Dial.Tap("Deny")
	assertDecision(t, denied, second)
}

func TestAHookHoldsThreeTimesItsPayloadAtMost(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads the peak from /proc")
	}
	s, file := newSession(harnesstest.NewDesk(t), "a"), filepath.Join(t.TempDir(), "big.txt")
	code := func(word string, kilobytes int) string {
		var text strings.Builder
		for text.Len() < kilobytes<<10 {
			fmt.Fprintf(&text, "the %s line of \"code\" at byte %d\n", word, text.Len())
		}
		return text.String()
	}
	before := code("old", 4000)
	harnesstest.WriteFile(t, file, before, 0o600)
	for what, call := range map[string]fields{
		"a new file":         {"tool_input": fields{"file_path": "/src/big.txt", "content": before}},
		"every line changed": {"tool_input": fields{"file_path": file, "content": code("new", 4000)}},
		"both ends changed":  {"tool_input": fields{"file_path": file, "content": "first\n" + before + "last\n"}},
		"a command":          {"tool_name": "Bash", "tool_input": fields{"command": code("long", 2200)}},
		"an edit":            {"tool_name": "Edit", "tool_input": fields{"file_path": file, "old_string": code("old", 1500), "new_string": code("new", 1500)}},
		"more than is shown": {"tool_name": "Edit", "tool_input": fields{"file_path": file, "old_string": before, "new_string": code("new", 4000)}},
		"a huge one":         {"tool_input": fields{"file_path": file, "content": strings.Repeat(before, 8)}},
	} {
		event, data := s.payload("PermissionRequest.write", call)
		command := exec.Command(filepath.Join(filepath.Dir(testenv.Binary(t)), install.HookProgram), "claude", event)
		command.Env, command.Stdin = append(slices.Clone(s.env), "GOMAXPROCS=1"), bytes.NewReader(data)
		hook := dialtest.StartProcess(t, command)
		s.AwaitRequests(1)
		_, peak, _ := strings.Cut(harnesstest.ReadFile(t, fmt.Sprintf("/proc/%d/status", command.Process.Pid)), "VmHWM:")
		kilobytes, err := strconv.Atoi(strings.Fields(peak)[0])
		require.NoError(t, err)
		t.Logf("%s: a payload of %d KB took %d KB", what, len(data)>>10, kilobytes)
		assert.Less(t, kilobytes<<10, 3*len(data)+15<<20, what)
		s.tell("Interrupt.esc")
		assert.Empty(t, printed(t, hook))
		s.AwaitRequests(0)
	}
}
