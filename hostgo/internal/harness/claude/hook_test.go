//go:build unix

package claude_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/claude"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/testenv"
)

const stopped = `{"continue": false, "stopReason": "Stopped from the dial", "hookSpecificOutput":
	{"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "Stopped from the dial"}}`

func TestATurnOnItsTile(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a", "CLAUDE_PROJECT_DIR=/src/工具")
	s.tell("SessionStart.startup")
	assert.Equal(t, "工具", s.AwaitTile("idle").Name)

	s.tell("UserPromptSubmit.renamed-session")
	s.tell("PreToolUse.bash", fields{"tool_input": fields{"command": "API_KEY=abc make"}})
	s.tell("SessionStart.compact")
	s.tell("StopFailure.compact-agent")
	tile := s.AwaitTile("working")
	assert.Equal(t, "api refactor", tile.Name)
	assert.Equal(t, "$ API_KEY=*** make", tile.Activity)
	assert.Equal(t, []string{"/src/工具", "api refactor", "default"}, []string{tile.Folder, tile.Title, tile.Usage.Mode})

	s.tell("Stop.normal", fields{"last_assistant_message": "**All** tests `pass`."})
	assert.Equal(t, "All tests pass.", s.AwaitTile("idle").Recap)

	s.tell("UserPromptSubmit.typed")
	s.tell("StopFailure.billing")
	s.AwaitFailure("Credit balance is too low")
}

func TestDetailCanBeWithheld(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a", "AGENT_DIAL_DETAIL=0")
	s.tell("UserPromptSubmit.typed")
	assert.Equal(t, "Working", s.AwaitTile("working").Activity)
	s.request("make secret-plan")
	assert.Equal(t, "Bash", s.AwaitRequests(1)[0].Text)
	assert.Equal(t, "Bash", s.AwaitTile("asking").Activity)
	s.Dial.WaitText("make secret-plan")
	s.tell("Stop.normal")
	assert.Equal(t, "Done", s.AwaitTile("idle").Recap)
}

func TestSessionsInOneFolderDiffer(t *testing.T) {
	d := harnesstest.NewDesk(t)
	for i := range 4 {
		newSession(d, fmt.Sprint(i)).tell("SessionStart.startup")
	}
	names := map[string]bool{}
	for _, tile := range d.AwaitSessions(4) {
		names[tile.Name] = true
	}
	assert.Len(t, names, 4)
}

func TestHeadlessRunsPushNoSessionOut(t *testing.T) {
	d := harnesstest.NewDesk(t)
	newSession(d, "typed").tell("SessionStart.startup")
	script := newSession(d, "", "CLAUDE_CODE_ENTRYPOINT=sdk-cli")
	for i := range 30 {
		script.tell("UserPromptSubmit.typed", fields{"session_id": fmt.Sprint(i)})
	}
	for _, tile := range d.AwaitSessions(31) {
		assert.True(t, tile.Shown || tile.ID != "claude:typed")
	}
}

func TestAnOlderReleaseIsFollowedByItsStatus(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a", "CLAUDE_PID=")
	s.setStatus("busy", time.Now())
	s.tell("UserPromptSubmit.typed")
	s.AwaitTile("working")
	s.setStatus("idle", time.Now())
	s.AwaitTile("idle")
	s.process.Kill()
	s.AwaitSessions(0)
}

func TestAStopHoldsUntilTheNextPrompt(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	s.tell("Stop.background-agent-running")
	s.AwaitTile("working")
	s.PressStop()
	s.AwaitStopping()

	assert.JSONEq(t, stopped, printed(t, s.start("PreToolUse.subagent-bash")))
	s.tell("UserPromptSubmit.typed", fields{"prompt": "<task-notification>stopped</task-notification>"})
	assert.JSONEq(t, stopped, printed(t, s.start("PreToolUse.bash")))
	s.AwaitTile("idle")

	s.tell("UserPromptSubmit.typed")
	s.tell("PreToolUse.bash")
	s.AwaitTile("working")
}

func TestAStopEndsWithTheNextPromptEvenIfItsHookIsLost(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	s.tell("UserPromptSubmit.typed")
	s.AwaitTile("working")
	s.PressStop()
	s.AwaitStopping()
	assert.JSONEq(t, stopped, printed(t, s.start("PreToolUse.subagent-bash")))
	assert.JSONEq(t, stopped, printed(t, s.start("PreToolUse.bash")))
	s.tell("UserPromptSubmit.typed", fields{"prompt": "<task-notification>", "prompt_id": "report"})
	assert.JSONEq(t, stopped, printed(t, s.start("PreToolUse.bash", fields{"prompt_id": "report"})))

	s.tell("PreToolUse.bash", fields{"prompt_id": "unheard"})
	s.tell("PreToolUse.subagent-bash")
}

func TestBadInputDecidesNothing(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	_, request := s.payload("PermissionRequest.bash")
	for _, c := range []struct{ args, stdin string }{
		{"", string(request)},
		{"--nonsense", string(request)},
		{"Unheard of", string(request)},
		{"PreToolUse", string(request)},
		{"PermissionRequest", ""},
		{"PermissionRequest", "null"},
		{"PermissionRequest", string(request[:len(request)/2])},
		{"PermissionRequest", strings.Repeat("[", 1<<20)},
		{"PermissionRequest", `{"session_id": "a"}`},
		{"PermissionRequest", `{"session_id": "a", "tool_name": "Bash", "tool_input": "ls"}`},
	} {
		command := s.Command(append([]string{"claude"}, strings.Fields(c.args)...)...)
		command.Stdin = strings.NewReader(c.stdin)
		hook := dialtest.StartProcess(t, command)
		assert.Empty(t, printed(t, hook), c.args)
		assert.Contains(t, hook.Stderr.String(), "agent-dial claude: ")
	}
}

func TestTheHookStartsTheHubWithStdinLeftOpen(t *testing.T) {
	t.Parallel()
	s := newSession(harnesstest.Desk{Rig: dialtest.New(t), T: t}, "a")
	stdin, feed, err := os.Pipe()
	require.NoError(t, err)
	defer stdin.Close()
	defer feed.Close()
	event, data := s.payload("SessionStart.startup")
	_, err = feed.Write(data)
	require.NoError(t, err)

	hook := s.Command("claude", event)
	hook.Stdin, hook.WaitDelay = stdin, dialtest.Patience
	out, err := hook.Output()
	require.NoError(t, err, "the hub must not inherit the hook's pipes")
	assert.Empty(t, out)
	s.WaitStatus("a hub", func(protocol.Status) bool { return true })
}

func TestWithNoHubOrDialARequestIsLeftToTheTerminal(t *testing.T) {
	t.Parallel()
	wedged, err := net.Listen("unix", filepath.Join(testenv.ShortDir(t), "wedged"))
	require.NoError(t, err)
	defer wedged.Close()
	d := harnesstest.Desk{Rig: dialtest.New(t), T: t}
	newSession(d, "a", "AGENT_DIAL_NO_SPAWN=1").tell("PermissionRequest.bash")
	newSession(d, "a", "AGENT_DIAL_SOCKET="+wedged.Addr().String()).tell("PermissionRequest.bash")

	d.Rig = dialtest.New(t) // The first one's next hub would hear of those requests too.
	d.StartHub()
	newSession(d, "a").tell("PermissionRequest.bash")
	d.AwaitWaiting("touch build.log")
}

func TestTheBridgeSkipsBadEventsAndEndsItsSession(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	bridge := s.Command("bridge", "claude")
	bridge.Env = s.env
	events, err := bridge.StdinPipe()
	require.NoError(t, err)
	run := dialtest.StartProcess(t, bridge)
	_, prompt := s.payload("UserPromptSubmit.typed")
	_, err = fmt.Fprintf(events, "not JSON\n%s\n", prompt)
	require.NoError(t, err)
	assert.Contains(t, s.AwaitTile("working").Caps, protocol.CapPrompt)

	require.NoError(t, events.Close())
	assert.Empty(t, printed(t, run))
	assert.Contains(t, run.Stderr.String(), "invalid character")
	s.AwaitSessions(0)
}

func TestADialogThatIsNoRequestWaitsUntilTheNextActivity(t *testing.T) {
	s := newSession(harnesstest.NewDesk(t), "a")
	s.tell("UserPromptSubmit.typed")
	s.tell("Notification.agent-needs-input", fields{"notification_type": "idle_prompt"})
	s.AwaitTile("working")
	s.tell("Notification.agent-needs-input")
	s.AwaitWaiting("needs your choice")
	s.tell("PreToolUse.bash")
	s.AwaitTile("working")
}

func TestTheBridgeReportsQuotas(t *testing.T) {
	var told []protocol.Message
	bridge := claude.Harness.Translator(harness.Bridge{Tell: func(m ...protocol.Message) { told = append(told, m...) }})
	for _, measures := range []string{
		`"rateLimits": [{"kind": "five_hour", "percentUsed": 23.5, "resetsAt": "2027-01-02T10:00:00Z"}, {"kind": "spend_limit", "percentUsed": 7}]`,
		`"context": {"tokens": 50000, "window": 200000}`,
	} {
		require.NoError(t, bridge.FromScript([]byte(`{"session_id": "a", "hook_event_name": "Measured", `+measures+`}`)))
	}
	assert.Equal(t, protocol.Usage{ContextPercent: new(25.0), Quotas: []protocol.Quota{
		{Name: "5 hours", Percent: 23.5, ResetsAt: time.Date(2027, 1, 2, 10, 0, 0, 0, time.UTC)}, {Name: "spend limit", Percent: 7},
	}}, told[1].(protocol.Hello).Usage)
}

func TestAnotherHarnessThatRunsTheseHooksGetsNoTile(t *testing.T) {
	d := harnesstest.NewDesk(t)
	newSession(d, "copilot", "COPILOT_PROJECT_DIR=/src/app").tell("UserPromptSubmit.typed")
	newSession(d, "cursor").tell("UserPromptSubmit.typed", fields{"cursor_version": "2.4"})
	newSession(d, "own").tell("UserPromptSubmit.typed")
	assert.Equal(t, "claude:own", d.AwaitTile("working").ID)
}
