package copilot

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/process"
)

// A payload holds the fields that the dial reads from any of the hook events.
type payload struct {
	SessionID, Cwd, Prompt, Message, ToolName string
	Timestamp                                 int64
	ToolArgs, ToolInput                       json.RawMessage
	Notification                              string `json:"notification_type"`
	// These three are for the companion.
	PID   int
	Log   string
	Erred bool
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
	if event != endingEvent {
		h.PID, h.Log = process.Grandparent(), filepath.Join(configFolder(), "session-state", filepath.Base(h.SessionID), "events.jsonl")
	}
	if h.Reporter, err = harness.NewReporter(name, h.SessionID, h.Cwd, h.PID); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Dir(h.Log)); err != nil {
		return nil, nil // A subagent has an id of its own, and no log.
	}
	h.Hello.At = h.Timestamp
	switch event {
	case "sessionEnd":
		err = h.Leave(ctx)
	case endingEvent:
		err = h.reportEnding(ctx)
	default:
		if !h.Owned() { // Otherwise the extension reports it.
			decision, err = h.handle(ctx, event)
		} else if event == "userPromptSubmitted" {
			err = h.Report(ctx) // Only a hook knows Copilot's process.
		}
	}
	return decision, h.Finish(err)
}

func (h hook) handle(ctx context.Context, event string) (any, error) {
	switch event {
	case "userPromptSubmitted":
		h.Hello.Watch = harness.LogWatch(h.Log, "type", "abort") // Esc fires no hook.
		return nil, h.Report(ctx, h.Prompted(h.Prompt))
	case "preToolUse":
		return nil, h.Report(ctx, h.Working(tools.Call(h.ToolName, arguments(h.ToolArgs), h.Cwd).Activity()))
	case "permissionRequest":
		return h.ask(harness.UntilSignal(ctx))
	case "notification":
		return nil, h.notified(ctx)
	case "postToolUse":
		return nil, h.Report(ctx, h.DoneWaiting())
	case "agentStop", "errorOccurred":
		ending := payload{SessionID: h.SessionID, Cwd: h.Cwd, Timestamp: h.Timestamp, PID: h.PID, Log: h.Log, Erred: event == "errorOccurred"}
		_, err := h.StartCompanion(endingEvent, ending)
		return nil, err
	}
	return nil, harness.UnknownEvent(event)
}

func (h hook) notified(ctx context.Context) error {
	if h.Notification != "permission_prompt" && h.Notification != "elicitation_dialog" {
		return nil
	}
	err := h.Report(ctx, h.DoneWaiting(), h.Waiting(harness.Glance(h.Message, "Copilot needs you")))
	if command, found := strings.CutPrefix(h.Message, "Run command: "); found {
		h.SettleOnceRunning(harness.DialogRequest, command)
	}
	return err
}

// ask holds its card only briefly, as Copilot shows no dialog meanwhile. It may show none afterwards either.
func (h hook) ask(ctx context.Context) (any, error) {
	args := arguments(h.ToolInput)
	call := tools.Call(h.ToolName, args, h.Cwd)
	if args.HasText("diff") && args.HasText("file_path") && h.ToolName == "edit" {
		call = permission{FileName: args.Text("file_path"), Diff: args.Text("diff")}.edit(h.Cwd)
	}
	call.TakesText, h.Hello.Caps = true, []string{protocol.CapApprove}
	if err := h.Report(ctx); err != nil {
		return nil, err
	}
	card := call.Request()
	card.Hold, card.NoTerminal = true, true
	outcome, err := h.Conn.Ask(ctx, card)
	switch outcome.Decision {
	case protocol.DecideAllow:
		return object{"behavior": "allow"}, nil
	case protocol.DecideDeny:
		return object{"behavior": "deny", "message": harness.Denial(outcome.Reply)}, nil
	}
	return nil, err
}
