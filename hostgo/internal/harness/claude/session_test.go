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

	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

type fields = map[string]any

// A session plays Claude Code's part from captured payloads. A process that only sleeps stands for the harness.
type session struct {
	harnesstest.Desk
	id      string
	env     []string
	config  string
	process *dialtest.Process
	pid     int
}

func newSession(d harnesstest.Desk, id string, env ...string) *session {
	sleep := exec.Command("sleep", "600")
	s := &session{Desk: d, id: id, config: d.T.TempDir(), process: dialtest.StartProcess(d.T, sleep)}
	s.pid = sleep.Process.Pid
	s.env = slices.Concat(d.Env, []string{"CLAUDE_PID=" + strconv.Itoa(s.pid), "CLAUDE_CONFIG_DIR=" + s.config}, env)
	return s
}

// payload returns a captured payload, with changes.
func (s *session) payload(capture string, changes ...fields) (event string, data []byte) {
	s.T.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", capture+".json"))
	require.NoError(s.T, err)
	var payload fields
	require.NoError(s.T, json.Unmarshal(data, &payload))
	payload["session_id"] = s.id
	for _, change := range changes {
		maps.Copy(payload, change)
	}
	data, err = json.Marshal(payload)
	require.NoError(s.T, err)
	return payload["hook_event_name"].(string), data
}

func (s *session) start(capture string, changes ...fields) *dialtest.Process {
	s.T.Helper()
	event, data := s.payload(capture, changes...)
	hook := s.Command("claude", event)
	hook.Env, hook.Stdin = s.env, bytes.NewReader(data)
	return dialtest.StartProcess(s.T, hook)
}

// tell runs a hook that has nothing to decide.
func (s *session) tell(capture string, changes ...fields) {
	s.T.Helper()
	assert.Empty(s.T, printed(s.T, s.start(capture, changes...)))
}

// request asks to run a command, whose call has the command as its id.
func (s *session) request(command string) *dialtest.Process {
	s.T.Helper()
	call := fields{"tool_input": fields{"command": command}}
	s.tell("PreToolUse.bash", call, fields{"tool_use_id": command})
	return s.start("PermissionRequest.bash", call)
}

func (s *session) setStatus(status string, at time.Time) {
	s.T.Helper()
	data, err := json.Marshal(fields{"pid": s.pid, "sessionId": s.id, "status": status, "statusUpdatedAt": at.UnixMilli()})
	require.NoError(s.T, err)
	harnesstest.WriteFile(s.T, filepath.Join(s.config, "sessions", fmt.Sprint(s.pid, ".json")), string(data), 0o600)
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
