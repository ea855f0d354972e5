// Package kimi connects Kimi Code to the dial through its command hooks. None can allow a tool or end a turn, so the
// dial only shows.
package kimi

import (
	"context"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/sys/process"
)

const (
	name         = "kimi"
	timeout      = 10 // seconds
	questionTool = "AskUserQuestion"
)

type adapter struct{ *install.InSettings }

// Harness is Kimi Code.
var Harness = adapter{&install.InSettings{
	About: install.About{
		Program: name, Product: "Kimi Code", Config: func() string { return install.ConfigFolder("KIMI_CODE_HOME", ".kimi-code") },
		Hint: "Kimi Code takes approvals only at its terminal. The dial tells you when one waits.",
	},
	File: "config.toml",
	Hooks: append(install.On(timeout, "SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PermissionResult",
		"Stop", "StopFailure", "Interrupt", "SessionEnd"), settings.Hook{Event: "PostToolUse", Timeout: timeout, Matcher: questionTool}),
}}

var tools = toolcall.Tools{
	{Name: "Bash", Kind: toolcall.Command, Subject: "command"},
	{Name: "Read", Kind: toolcall.Read, Subject: "path"},
	{Name: "Write", Kind: toolcall.Write, Subject: "path", Content: "content"},
	{Name: "Edit", Kind: toolcall.Edit, Subject: "path", Old: "old_string", New: "new_string"},
	{Name: "Grep", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "Glob", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "FetchURL", Kind: toolcall.Fetch, Subject: "url"},
	{Name: "Agent", Kind: toolcall.Delegate, Subject: "description"},
	{Name: "ExitPlanMode", Kind: toolcall.Plan},
	{Name: questionTool, Kind: toolcall.Question, Subject: "questions"},
}

// A payload holds the fields that the dial reads from any of the hook events.
type payload struct {
	SessionID string `json:"session_id"`
	Title     string `json:"session_title"`
	AgentID   string `json:"agent_id"`
	Request   string `json:"id"`

	Cwd, Model string
	Prompt     []struct{ Text string }

	Tool   string             `json:"tool_name"`
	Input  toolcall.Arguments `json:"tool_input"`
	Answer string             `json:"response_text"`
	Cause  string             `json:"error_message"`
}

// Hook implements harness.Hooked.
func (adapter) Hook(ctx context.Context, event string, read func(any) error) (any, error) {
	var p payload
	if err := read(&p); err != nil {
		return nil, err
	}
	r, err := harness.NewReporter(name, p.SessionID, p.Cwd, process.Grandparent())
	if err != nil {
		return nil, err
	}
	r.SetTitle(p.Title)
	r.Hello.Usage.Model = p.Model
	return nil, r.Finish(p.report(ctx, r, event))
}

func (p payload) report(ctx context.Context, r *harness.Reporter, event string) error {
	call := tools.Call(p.Tool, p.Input, p.Cwd)
	asks := call.Kind == toolcall.Question && !call.Rest.TakeFlag("background")
	switch {
	case event == "PermissionRequest":
		return r.Report(ctx, r.Asking(p.Request, harness.AtTerminal(call.Activity())))
	case event == "PermissionResult":
		settled := r.Settled(p.Request)
		settled.Tag = p.Request // It does not wait for either hook, so this one may arrive first.
		return r.Report(ctx, settled)
	case p.AgentID != "" && p.AgentID != "main":
		return nil
	}
	switch event {
	case "SessionStart":
		return r.Start(ctx)
	case "UserPromptSubmit":
		var prompt strings.Builder
		for _, part := range p.Prompt {
			prompt.WriteString(part.Text)
		}
		return r.Report(ctx, r.Prompted(prompt.String()))
	case "PreToolUse":
		if asks {
			return r.Report(ctx, r.Working(call.Activity()), r.Waiting(call.Activity()))
		}
		return r.Report(ctx, r.Working(call.Activity()))
	case "PostToolUse":
		return r.Report(ctx, r.DoneWaiting())
	case "Stop":
		return r.Report(ctx, r.Finished(p.Answer))
	case "StopFailure":
		return r.Report(ctx, r.Failed(p.Cause))
	case "Interrupt":
		return r.Report(ctx, r.Stopped())
	case "SessionEnd":
		return r.Leave(ctx)
	}
	return harness.UnknownEvent(event)
}
