package claude

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
)

func decode(t *testing.T, data []byte) *payload {
	t.Helper()
	t.Setenv("HOME", "/home/dev")
	p := &payload{Cwd: "/srv"}
	require.NoError(t, json.Unmarshal(data, p))
	return p
}

func TestCardsOfCapturedRequests(t *testing.T) {
	const local = "\nSaved in .claude/settings.local.json for this project"
	const command, tool, edit = protocol.RequestCommand, protocol.RequestTool, protocol.RequestEdit
	for name, want := range map[string]protocol.Question{
		"bash": {Kind: command, Title: "Run command", Detail: "touch build.log", Folder: "~/project", Preview: "$ touch build.log"},
		"bash-compound": {
			Kind: command, Title: "Run command", Detail: "touch long.log; timeout 8 tail -f /dev/null; true", Folder: "~/project",
			Always: "Bash(touch long.log)\nRead(//dev/**)" + local, Preview: "$ touch long.log; timeout 8 tail -f /dev/null; true",
		},
		"subagent-bash": {
			Kind: command, Title: "Run command (subagent)", Detail: "touch sub.log", Folder: "~/project", Preview: "$ touch sub.log",
		},
		"read": {
			Kind: tool, Title: "Read file", Detail: "/etc/hostname", Always: "Read(//etc/**)\nUntil this session ends",
			Preview: "Reading hostname",
		},
		"edit": {
			Kind: edit, Title: "Edit file", Preview: "Editing main.go",
			Files: []protocol.FileEdit{{Path: "/home/dev/project/main.go", Action: "Edit", Diff: "-hello\n+hello, world\n"}},
		},
		"write": {
			Kind: edit, Title: "Create file", Preview: "Writing NOTES.md",
			Files: []protocol.FileEdit{{Path: "/home/dev/project/NOTES.md", Action: "Create", Diff: "+# Notes\n+\n+First line.\n"}},
		},
		"mcp": {
			Kind: tool, Title: "Use tool", Detail: "mcp__tracker__create_issue\nlabels: [\"bug\"]\ntitle: Fix the flaky test",
			Folder: "~/project", Always: "Every use of mcp__tracker__create_issue" + local, Preview: "tracker: create_issue",
		},
		"exit-plan-mode": {
			Kind: protocol.RequestPlan, Title: "Approve plan", Detail: "# Plan\n\n1. Add the flag.\n2. Write a test.\n",
			Folder: "~/project", Preview: "Proposing a plan",
		},
	} {
		data, err := os.ReadFile("testdata/PermissionRequest." + name + ".json")
		require.NoError(t, err)
		got := decode(t, data).call().Request()
		if len(got.Notes) > 0 && name == "read" {
			got.Notes = nil // On some systems that file is a link.
		}
		if got.Kind == command {
			want.Reason = decode(t, data).Input.Text("description")
		}
		want.TakesText, want.TakesStop = true, name != "subagent-bash"
		assert.Equal(t, want, got, name)
	}
}

func TestACardHidesNoArgument(t *testing.T) {
	card := decode(t, []byte(`{"tool_name": "Bash", "tool_input": {"command": "TOKEN=rm; $TOKEN x", "Command": "ls",
		"description": "List files", "dangerouslyDisableSandbox": true, "run_in_background": "yes", "as": {"user": "root"}}}`)).call().Request()
	assert.Equal(t, "TOKEN=rm; $TOKEN x", card.Detail)
	assert.Equal(t, []string{"Runs outside the sandbox", "Command: ls\nas: {\"user\":\"root\"}\nrun_in_background: yes"}, card.Notes)
	assert.Equal(t, "List files", card.Reason)
	assert.Equal(t, "$ TOKEN=*** $TOKEN x", card.Preview)

	card = decode(t, []byte(`{"tool_name": "WebFetch", "tool_input": {"url": "https://example.com/?a=1", "prompt": "Read"}}`)).call().Request()
	assert.Equal(t, "https://example.com/?a=1\nprompt: Read", card.Detail)

	card = decode(t, []byte(`{"tool_name": "Write", "tool_input": {"file_path": "x", "content": "", "mode": "`+
		strings.Repeat("7", 2<<20)+`"}}`)).call().Request()
	assert.Equal(t, protocol.KindOversize, link.NewCard(card).Kind)
}

func TestAlwaysGrantsOnlyWhatItShows(t *testing.T) {
	p := decode(t, []byte(`{"permission_suggestions": [
		{"type": "setMode", "mode": "acceptEdits", "destination": "session"},
		{"type": "addRules", "behavior": "deny", "destination": "session", "rules": [{"toolName": "Read"}]},
		{"type": "addRules", "behavior": "allow", "destination": "elsewhere", "rules": [{"toolName": "Read"}]},
		{"type": "addRules", "behavior": "allow", "destination": "userSettings", "mode": "bypassPermissions",
			"rules": [{"toolName": "Bash", "ruleContent": "make *"}]}]}`))
	t.Setenv("CLAUDE_CONFIG_DIR", "/home/dev/work")
	assert.Equal(t, "Bash(make *)\nSaved for all projects in ~/work/settings.json", describeAlways(p.Suggestions))
	echoed, err := json.Marshal(allowRules(p.Suggestions))
	require.NoError(t, err)
	assert.JSONEq(t, `[{"type": "addRules", "behavior": "allow", "destination": "userSettings",
		"rules": [{"toolName": "Bash", "ruleContent": "make *"}]}]`, string(echoed))
}

func TestAQuestionIsNeverAnApproval(t *testing.T) {
	card := decode(t, []byte(`{"tool_name": "AskUserQuestion", "tool_input": {"questions": [
		{"question": "decision", "options": [{"label": "Allow"}, {"label": "Deny"}]}]}}`)).call().Request()
	assert.Equal(t, protocol.KindAsk, link.NewCard(card).Kind)
	card = decode(t, []byte(`{"tool_name": "AskUserQuestion", "tool_input": {"questions": "?"}}`)).call().Request()
	assert.Equal(t, protocol.KindTerminal, link.NewCard(card).Kind)
}
