package qwen

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/process"
)

// What hooks leave in the session's mailbox for later ones.
const (
	// notePrompt holds the id of the latest prompt, since UserPromptSubmit fires again after each round of tools.
	notePrompt = "prompt"
	// noteBackground says that subagents work on behind an idle prompt.
	noteBackground = "background"
)

type object = map[string]any

// A hook is one event on its way to the hub.
type hook struct {
	*harness.Reporter `json:"-"`

	SessionID string `json:"session_id"`
	AgentID   string `json:"agent_id"` // set inside a subagent
	Mode      string `json:"permission_mode"`
	Timestamp time.Time

	Cwd, Model, Prompt, Message string

	PromptID     string             `json:"prompt_id"`
	Tool         string             `json:"tool_name"`
	Input        toolcall.Arguments `json:"tool_input"`
	Notification string             `json:"notification_type"`

	LastMessage string  `json:"last_assistant_message"`
	Cause       string  `json:"error_details"`
	Tokens      float64 `json:"input_tokens"`
	Window      float64 `json:"context_limit"`
	Background  []task  `json:"background_tasks"`
}

type task struct{ Status string }

// Hook implements harness.Hooked.
func (adapter) Hook(ctx context.Context, event string, read func(any) error) (decision any, err error) {
	var h hook
	if err := read(&h); err != nil {
		return nil, err
	}
	h.Reporter, err = harness.NewReporter(name, h.SessionID, h.Cwd, process.Grandparent(), protocol.CapAnswer, protocol.CapApprove, protocol.CapStop)
	if err != nil {
		return nil, err
	}
	h.Hello.Usage = protocol.Usage{Model: h.Model, Mode: h.Mode}
	if !h.Timestamp.IsZero() {
		h.Hello.At = h.Timestamp.UnixMilli() // It does not wait for some hooks, which may then pass each other.
	}
	decision, err = h.handle(ctx, event)
	return decision, h.Finish(err)
}

func (h hook) handle(ctx context.Context, event string) (decision any, err error) {
	switch event {
	case "SessionStart":
		return nil, h.Start(ctx)
	case "UserPromptSubmit":
		return h.beforeModel(ctx)
	case "PreToolUse":
		return h.beforeTool(ctx)
	case "PermissionRequest":
		return h.ask(harness.UntilSignal(ctx))
	case "Notification":
		return nil, h.notified(ctx)
	case "Stop":
		h.SetContext(h.Tokens, h.Window)
		if h.Hello.Notes[noteBackground] = ""; slices.Contains(h.Background, task{"running"}) {
			h.Hello.Notes[noteBackground] = "yes"
			return nil, h.Report(ctx, h.Working("Waiting for subagents"))
		}
		return nil, h.Report(ctx, h.Finished(h.LastMessage))
	case "StopFailure":
		return nil, h.Report(ctx, h.Failed(cmp.Or(h.Cause, h.LastMessage)))
	case "SessionEnd":
		return nil, h.Leave(ctx)
	}
	return nil, harness.UnknownEvent(event)
}

// beforeModel is the only hook that can end a turn.
func (h hook) beforeModel(ctx context.Context) (any, error) {
	if err := h.Report(ctx, h.DoneWaiting()); err != nil || h.AgentID != "" {
		return nil, err
	}
	if h.Prompt != "" && (h.PromptID == "" || h.PromptID != h.Mailbox.Notes[notePrompt]) {
		h.Hello.Notes = map[string]string{notePrompt: h.PromptID, noteBackground: ""}
		return nil, h.Send(ctx, h.Hello, h.Prompted(h.Prompt))
	}
	if !h.Mailbox.Stop {
		return nil, nil
	}
	return object{"continue": false, "stopReason": harness.StoppedMessage}, h.Send(ctx, h.Stopped())
}

// beforeTool shows no tool of a subagent's, which may outlast the turn.
func (h hook) beforeTool(ctx context.Context) (any, error) {
	events := []protocol.Message{h.DoneWaiting()}
	if h.AgentID == "" {
		events = append(events, h.Working(tools.Call(h.Tool, h.Input, h.Cwd).Activity()))
	}
	if err := h.Report(ctx, events...); err != nil || !h.Mailbox.Stop {
		return nil, err
	}
	return output("PreToolUse", object{"permissionDecision": "deny", "permissionDecisionReason": harness.StoppedMessage}), nil
}

// ask holds its card only briefly, as Qwen Code shows no dialog meanwhile.
func (h hook) ask(ctx context.Context) (any, error) {
	call := tools.Call(h.Tool, h.Input, h.Cwd)
	if call.Kind == toolcall.Plan {
		return nil, h.Report(ctx, h.Waiting(call.Activity()))
	}
	if err := h.BeginRequest(ctx); err != nil {
		return nil, err
	} else if h.Mailbox.Stop {
		return denial(harness.StoppedMessage), nil
	}
	call.Subagent, call.TakesText = h.AgentID != "", true
	card := call.Request()
	card.RequestID, card.Hold, card.At = harness.DialogRequest, true, h.Hello.At
	outcome, err := h.Ask(ctx, card)
	switch answers := toolcall.Answers(card.Questions, outcome.Reply); {
	case answers != nil:
		return denial(inWords(card.Questions, answers)), nil
	case outcome.Decision == protocol.DecideAllow:
		return output("PermissionRequest", object{"decision": object{"behavior": "allow"}}), nil
	case outcome.Decision == protocol.DecideDeny:
		return denial(harness.Denial(outcome.Reply)), nil
	case outcome.Reason == protocol.ReasonStopped:
		return denial(harness.StoppedMessage), nil
	}
	return nil, err
}

func denial(message string) any {
	return output("PermissionRequest", object{"decision": object{"behavior": "deny", "message": message}})
}

// inWords returns answers as a denial's message, which is the only way from a hook to the model at a question.
func inWords(questions []protocol.Item, answers [][]string) string {
	text := "No dialog is needed, as the user has answered on the dial. Go on with these answers:"
	for i, item := range questions {
		text += fmt.Sprintf("\n%q: %q", item.Q, strings.Join(answers[i], protocol.LabelSeparator))
	}
	return text
}

// notified takes an idle prompt for the end of the turn, since Esc fires no other hook. The hub keeps the outcome of a
// turn that has already ended.
func (h hook) notified(ctx context.Context) error {
	if h.Notification == "permission_prompt" {
		return h.Report(ctx, h.Waiting(harness.Glance(h.Message, "Needs permission")))
	}
	if h.Notification != "idle_prompt" {
		return nil
	}
	if err := h.Report(ctx); err != nil || h.Mailbox.Notes[noteBackground] != "" || h.Mailbox.Notes[notePrompt] == "" {
		return err
	}
	return h.Send(ctx, h.Stopped())
}

func output(event string, fields object) any {
	fields["hookEventName"] = event
	return object{"hookSpecificOutput": fields}
}
