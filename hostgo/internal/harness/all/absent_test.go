//go:build unix

package all_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
)

func TestTheNextHubHearsWhatHooksCouldNotReport(t *testing.T) {
	const payload = `{"session_id":"1","cwd":"/src/shop","prompt":"hunter2","tool_name":"Bash","tool_input":{"command":"make hunter2"},
		"notification_type":"ToolPermission","details":{"type":"exec","command":"make hunter2"},
		"last_assistant_message":"Use hunter2?","prompt_response":"Use hunter2?"}`
	for hooks, want := range map[string]string{
		"claude UserPromptSubmit PermissionRequest":             "asking",
		"qwen PermissionRequest":                                "asking",
		"claude Elicitation":                                    "asking",
		"codex PermissionRequest":                               "asking",
		"gemini BeforeAgent Notification":                       "asking",
		"claude PermissionRequest PreToolUse":                   "working",
		"gemini Notification AfterTool BeforeTool":              "working",
		"claude UserPromptSubmit PermissionRequest StopFailure": "idle failed",
		"codex PermissionRequest Stop":                          "idle question",
		"gemini Notification AfterAgent":                        "idle question",
	} {
		t.Run(hooks, func(t *testing.T) {
			t.Parallel()
			rig, words := dialtest.New(t), strings.Fields(hooks)
			rig.Env = append(rig.Env, "AGENT_DIAL_NO_SPAWN=1", fmt.Sprint("CLAUDE_PID=", os.Getpid()))
			for _, event := range words[1:] {
				hook := rig.Command(words[0], event)
				hook.Stdin = strings.NewReader(payload)
				printed, err := hook.CombinedOutput()
				require.NoError(t, err)
				require.Empty(t, string(printed))
			}
			files, _ := filepath.Glob(rig.Client.Home.Path("postponed", "*"))
			require.Len(t, files, 1)
			stored, err := os.ReadFile(files[0])
			require.NoError(t, err)
			require.NotContains(t, string(stored), "hunter2")

			rig.StartHub()
			rig.WaitStatus(want, func(s protocol.Status) bool {
				_, gone := os.Stat(files[0])
				return gone != nil && len(s.Sessions) == 1 && strings.TrimSpace(s.Sessions[0].State+" "+string(s.Sessions[0].Outcome)) == want
			})
		})
	}
}

func TestTwoProcessesOnOneConversationHaveATileEach(t *testing.T) {
	for name, events := range map[string]string{
		"pi": `{"type":"session","id":"1","cwd":"/src/shop","hasUI":true}` + "\n" + `{"type":"agent_start"}`,
		"opencode": `{"type":"session.updated","properties":{"info":{"id":"1"}}}` + "\n" +
			`{"type":"session.status","properties":{"sessionID":"1","status":{"type":"busy"}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rig := dialtest.New(t)
			rig.StartHub()
			tiles := func(count int) []protocol.SessionStatus {
				return rig.WaitStatus(fmt.Sprint(count, " working tiles"), func(s protocol.Status) bool {
					return len(s.Sessions) == count && s.Sessions[count-1].State == "working"
				}).Sessions
			}
			start := func() io.Closer {
				bridge := rig.Command("bridge", name)
				script, err := bridge.StdinPipe()
				require.NoError(t, err)
				dialtest.StartProcess(t, bridge)
				_, err = io.WriteString(script, events+"\n")
				require.NoError(t, err)
				return script
			}
			start()
			tiles(1)
			second := start()
			tiles(2)
			require.NoError(t, second.Close())
			require.Equal(t, name+":1", tiles(1)[0].ID)
		})
	}
}
