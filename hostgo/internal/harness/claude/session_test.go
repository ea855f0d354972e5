//go:build unix

package claude_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/dialtest"
	"agentdial/hostgo/internal/gesture"
	"agentdial/hostgo/internal/harness/harnesstest"
	"agentdial/hostgo/internal/protocol"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

type fields = map[string]any

// A desk is a hub and a dial.
type desk struct {
	*dialtest.Rig
	t    *testing.T
	dial *dialtest.Dial
}

func newDesk(t *testing.T) desk {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	return desk{rig, t, dial}
}

// awaitTile waits until there is one session, in this state.
func (d desk) awaitTile(state string) protocol.SessionStatus {
	d.t.Helper()
	return d.WaitStatus("one session that is "+state, func(s protocol.Status) bool {
		return len(s.Sessions) == 1 && s.Sessions[0].State == state
	}).Sessions[0]
}

func (d desk) awaitSessions(count int) []protocol.SessionStatus {
	d.t.Helper()
	return d.WaitStatus(fmt.Sprint(count, " sessions"), func(s protocol.Status) bool { return len(s.Sessions) == count }).Sessions
}

func (d desk) awaitRequests(count int) []protocol.QuestionStatus {
	d.t.Helper()
	return d.WaitStatus(fmt.Sprint(count, " requests"), func(s protocol.Status) bool { return len(s.Questions) == count }).Questions
}

// stop goes from the Overview or a card to the working tile, and stops its turn.
func (d desk) stop(from string) {
	d.t.Helper()
	if from == "question" {
		d.dial.WaitControl("Deny")
		d.dial.Play(gesture.Back())
	} else if d.dial.Scene().Screen == "overview" {
		d.dial.Play(gesture.Right())
	}
	d.dial.WaitScreen("agent")
	d.dial.Play(gesture.Back())
	d.dial.Tap("Yes")
	d.awaitTile("idle")
}

// A session plays Claude Code's part from captured payloads. A process that only sleeps stands for the harness.
type session struct {
	desk
	id      string
	env     []string
	config  string
	process *dialtest.Process
	pid     int
}

func (d desk) newSession(id string, env ...string) *session {
	sleep := exec.Command("sleep", "600")
	s := &session{desk: d, id: id, config: d.t.TempDir(), process: dialtest.StartProcess(d.t, sleep)}
	s.pid = sleep.Process.Pid
	s.env = slices.Concat(d.Env, []string{"CLAUDE_PID=" + strconv.Itoa(s.pid), "CLAUDE_CONFIG_DIR=" + s.config}, env)
	return s
}

// payload returns a captured payload, with changes.
func (s *session) payload(capture string, changes ...fields) (event string, data []byte) {
	s.t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", capture+".json"))
	require.NoError(s.t, err)
	var payload fields
	require.NoError(s.t, json.Unmarshal(data, &payload))
	payload["session_id"] = s.id
	for _, change := range changes {
		maps.Copy(payload, change)
	}
	data, err = json.Marshal(payload)
	require.NoError(s.t, err)
	return payload["hook_event_name"].(string), data
}

func (s *session) start(capture string, changes ...fields) *dialtest.Process {
	s.t.Helper()
	event, data := s.payload(capture, changes...)
	hook := s.Command("claude", event)
	hook.Env, hook.Stdin = s.env, bytes.NewReader(data)
	return dialtest.StartProcess(s.t, hook)
}

// tell runs a hook that has nothing to decide.
func (s *session) tell(capture string, changes ...fields) {
	s.t.Helper()
	assert.Empty(s.t, printed(s.t, s.start(capture, changes...)))
}

// request asks to run a command, whose call has the command as its id.
func (s *session) request(command string) *dialtest.Process {
	s.t.Helper()
	call := fields{"tool_input": fields{"command": command}}
	s.tell("PreToolUse.bash", call, fields{"tool_use_id": command})
	return s.start("PermissionRequest.bash", call)
}

func (s *session) setStatus(status string, at time.Time) {
	s.t.Helper()
	data, err := json.Marshal(fields{"pid": s.pid, "sessionId": s.id, "status": status, "statusUpdatedAt": at.UnixMilli()})
	require.NoError(s.t, err)
	writeFile(s.t, filepath.Join(s.config, "sessions", fmt.Sprint(s.pid, ".json")), string(data), 0o600)
}

func printed(t *testing.T, process *dialtest.Process) string {
	t.Helper()
	require.Equal(t, 0, process.Wait())
	return process.Stdout.String()
}

func assertDecision(t *testing.T, want string, hook *dialtest.Process) {
	t.Helper()
	assert.JSONEq(t, `{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": `+want+`}}`, printed(t, hook))
}

func writeFile(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), mode))
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}
