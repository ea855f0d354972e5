// Package qwen connects Qwen Code to the dial through its command hooks, which cannot reach an idle session.
package qwen

import (
	"slices"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/harness/toolcall"
)

const name = "qwen"

// Timeouts are in seconds. Qwen Code would read 1000 or more as milliseconds.
const (
	brief   = 10
	longest = 999
)

type adapter struct{ *install.InSettings }

// Harness is Qwen Code.
var Harness = adapter{&install.InSettings{
	About: install.About{
		Program: name, Product: "Qwen Code", Config: func() string { return install.ConfigFolder("QWEN_HOME", ".qwen") },
		Hint:     "Qwen Code's own dialog is hidden while the dial asks; At terminal brings it back.",
		Switches: []install.Switch{{Files: []string{"settings.json", "./.qwen/settings.json"}, Key: "disableAllHooks", Off: "true"}},
	},
	File: "settings.json", Layout: settings.Layout{Comments: true}, ShowsErrors: true,
	Hooks: slices.Concat(
		install.On(brief, "SessionStart", "UserPromptSubmit", "PreToolUse", "Notification", "Stop", "StopFailure", "SessionEnd"),
		install.On(longest, "PermissionRequest"),
	),
}}

var tools = toolcall.Tools{
	{
		Name: "run_shell_command", Kind: toolcall.Command, Subject: "command", Reason: "description", Folder: "directory",
		Warnings: []toolcall.Warning{{Flag: "is_background", Note: "Runs in the background"}},
	},
	{Name: "read_file", Kind: toolcall.Read, Subject: "file_path"},
	{Name: "write_file", Kind: toolcall.Write, Subject: "file_path", Content: "content"},
	{Name: "edit", Kind: toolcall.Edit, Subject: "file_path", Old: "old_string", New: "new_string", Everywhere: "replace_all"},
	{Name: "grep_search", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "glob", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "web_fetch", Kind: toolcall.Fetch, Subject: "url"},
	{Name: "agent", Kind: toolcall.Delegate, Subject: "description"},
	{Name: "exit_plan_mode", Kind: toolcall.Plan, Subject: "plan"},
	{Name: "ask_user_question", Kind: toolcall.Question, Subject: "questions"},
}
