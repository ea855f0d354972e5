package claude

import "agentdial/hostgo/internal/harness/toolcall"

var tools = toolcall.Tools{
	{Name: "Bash", Kind: toolcall.Command, Subject: "command", Reason: "description", Warnings: commandWarnings},
	{Name: "PowerShell", Kind: toolcall.Command, Subject: "command", Reason: "description", Warnings: commandWarnings},
	{Name: "Read", Kind: toolcall.Read, Subject: "file_path"},
	{Name: "Write", Kind: toolcall.Write, Subject: "file_path", Content: "content"},
	{Name: "Edit", Kind: toolcall.Edit, Subject: "file_path", Old: "old_string", New: "new_string", Everywhere: "replace_all"},
	{Name: "Grep", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "Glob", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "WebSearch", Kind: toolcall.Search, Subject: "query"},
	{Name: "WebFetch", Kind: toolcall.Fetch, Subject: "url"},
	{Name: "Agent", Kind: toolcall.Delegate, Subject: "description"},
	{Name: "ExitPlanMode", Kind: toolcall.Plan, Subject: "plan", Ignored: "planFilePath"},
	{Name: "AskUserQuestion", Kind: toolcall.Question, Subject: "questions"},
}

var commandWarnings = []toolcall.Warning{
	{Flag: "dangerouslyDisableSandbox", Note: "Runs outside the sandbox"},
	{Flag: "run_in_background", Note: "Runs in the background"},
}

func (p *payload) call() toolcall.Call {
	call := tools.Call(p.Tool, p.Input, p.Cwd)
	call.Subagent, call.Always = p.AgentID != "", describeAlways(p.Suggestions)
	call.TakesText, call.TakesStop = true, !call.Subagent // An interrupt would end only the subagent.
	return call
}
