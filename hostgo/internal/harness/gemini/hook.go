package gemini

import (
	"context"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/process"
)

// noResponse is what AfterAgent gives for a turn in which the model said nothing, as after an API error.
const noResponse = "[no response text]"

// noteStopped stays in the mailbox until the next prompt, for the hooks of tools that start side by side.
const noteStopped = "stopped"

// A payload holds the fields that the dial reads from any of the hook events.
type payload struct {
	SessionID  string `json:"session_id"`
	Cwd        string `json:"cwd"`
	Transcript string `json:"transcript_path"`

	Prompt   string             `json:"prompt"`
	Response string             `json:"prompt_response"`
	Tool     string             `json:"tool_name"`
	Input    toolcall.Arguments `json:"tool_input"`

	Request struct{ Model string } `json:"llm_request"`

	Notification string `json:"notification_type"`
	Details      dialog `json:"details"`
}

// halt is what a hook prints to end the turn.
type halt struct {
	Continue bool   `json:"continue"`
	Reason   string `json:"stopReason"`
}

// A hook is one event on its way to the hub.
type hook struct {
	payload
	*harness.Reporter
}

// Hook implements harness.Hooked.
func (adapter) Hook(ctx context.Context, event string, read func(any) error) (decision any, err error) {
	var h hook
	if err := read(&h.payload); err != nil {
		return nil, err
	}
	if h.Reporter, err = harness.NewReporter(name, h.SessionID, h.Cwd, process.Grandparent(), protocol.CapStop); err != nil {
		return nil, err
	}
	decision, err = h.handle(ctx, event)
	return decision, h.Finish(err)
}

func (h hook) handle(ctx context.Context, event string) (decision any, err error) {
	switch event {
	case "SessionStart":
		return nil, h.Start(ctx)
	case "BeforeAgent":
		h.Hello.Watch, h.Hello.Notes[noteStopped] = harness.LogWatch(h.Transcript, "content", "Request cancelled."), ""
		return nil, h.Report(ctx, h.Prompted(h.Prompt))
	case "BeforeModel":
		h.Hello.Usage.Model = h.Request.Model
		return h.step(ctx, h.DoneWaiting())
	case "BeforeTool":
		return h.step(ctx, h.Working(tools.Call(strings.TrimPrefix(h.Tool, "mcp_"), h.Input, h.Cwd).Activity()))
	case "Notification":
		return nil, h.notified(ctx)
	case "AfterTool":
		return nil, h.Report(ctx, h.DoneWaiting())
	case "AfterAgent":
		_, err = h.step(ctx, h.ending())
		return nil, err
	case "SessionEnd":
		return nil, h.Leave(ctx)
	}
	return nil, harness.UnknownEvent(event)
}

// step reports an event, or else ends a turn that the person has stopped. No hook follows that, so it says so itself.
func (h hook) step(ctx context.Context, event protocol.Message) (any, error) {
	if err := h.Report(ctx); err != nil {
		return nil, h.Postpone(err, event)
	}
	if !h.Mailbox.Stop && h.Mailbox.Notes[noteStopped] == "" {
		return nil, h.Send(ctx, event)
	}
	h.Hello.Notes[noteStopped] = "yes"
	return halt{Reason: harness.StoppedMessage}, h.Send(ctx, h.Hello, h.Stopped())
}

func (h hook) notified(ctx context.Context) error {
	if h.Notification != "ToolPermission" {
		return nil
	}
	err := h.Report(ctx, h.DoneWaiting(), h.Waiting(h.Details.title()))
	h.SettleOnceRunning(harness.DialogRequest, h.Details.Command)
	return err
}

func (h hook) ending() protocol.Message {
	if h.Response == noResponse {
		return protocol.TurnError{ID: h.Hello.ID, Message: "The turn ended with no answer", At: h.Hello.At}
	}
	return h.Finished(lastMessage(h.Transcript, h.Response))
}

// A dialog is what Gemini CLI is about to ask at the terminal.
type dialog struct {
	Type, Title, Command, FileName string
}

// title is redacted, since nothing can be agreed to on its card.
func (d dialog) title() string {
	switch d.Type {
	case "exec":
		return harness.Glance("$ "+d.Command, "Run command")
	case "edit":
		return harness.Glance("Edit "+d.FileName, "Edit file")
	case "ask_user":
		return "Gemini has a question"
	}
	return harness.Glance(d.Title, "Use tool")
}

var tools = toolcall.Tools{
	{Name: "run_shell_command", Kind: toolcall.Command, Subject: "command"},
	{Name: "read_file", Kind: toolcall.Read, Subject: "file_path"},
	{Name: "write_file", Kind: toolcall.Write, Subject: "file_path", Content: "content"},
	{Name: "replace", Kind: toolcall.Edit, Subject: "file_path", Old: "old_string", New: "new_string"},
	{Name: "grep_search", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "glob", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "google_web_search", Kind: toolcall.Search, Subject: "query"},
}
