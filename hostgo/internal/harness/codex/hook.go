package codex

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/process"
)

const questionTool = "request_user_input"

// A payload holds the fields that the dial reads from any of the hook events.
type payload struct {
	SessionID  string `json:"session_id"`
	Cwd        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	AgentID    string `json:"agent_id"` // set inside a subagent
	Model      string `json:"model"`
	Mode       string `json:"permission_mode"`

	Prompt      string             `json:"prompt"`
	LastMessage string             `json:"last_assistant_message"`
	Tool        string             `json:"tool_name"`
	Input       toolcall.Arguments `json:"tool_input"`
	IsRemote    bool               `json:"tool_target_is_remote"`
}

// A hook is one event on its way to the hub.
type hook struct {
	payload
	*harness.Reporter
}

// Hook implements harness.Hooked. It says nothing of a session that has a follower, so no tile or card is doubled.
func (adapter) Hook(ctx context.Context, event string, read func(any) error) (decision any, err error) {
	if event == FollowEvent {
		return nil, follow(harness.UntilSignal(ctx), read)
	}
	var h hook
	if err := read(&h.payload); err != nil {
		return nil, err
	}
	if h.inBackground() {
		return nil, nil
	}
	if h.Reporter, err = harness.NewReporter(name, h.SessionID, h.Cwd, process.Grandparent(), protocol.CapApprove); err != nil {
		return nil, err
	}
	h.Hello.Usage = protocol.Usage{Model: h.Model, Mode: h.Mode}
	if event == "UserPromptSubmit" && h.AgentID == "" {
		h.handOver(ctx)
	}
	if locksOf(h.Hub.Home, h.SessionID).following.held() {
		return nil, nil
	}
	if event == "PermissionRequest" {
		decision, err = h.ask(harness.UntilSignal(ctx))
		return decision, h.Finish(err)
	}
	return nil, h.Finish(h.tell(ctx, event))
}

func (h hook) tell(ctx context.Context, event string) error {
	switch {
	case event == "PreToolUse":
		return h.beforeTool(ctx)
	case event == "PostToolUse":
		return h.Report(ctx, h.Settled(h.requestID()))
	case h.AgentID != "":
		return nil
	case event == "UserPromptSubmit":
		return h.Report(ctx, h.Prompted(h.Prompt))
	case event == "Stop":
		return h.Report(ctx, h.Finished(h.LastMessage))
	case event == "Interrupt":
		return h.Report(ctx, h.Stopped())
	case event == "SessionEnd":
		return h.Leave(ctx)
	}
	return harness.UnknownEvent(event)
}

// beforeTool shows no tool of a subagent's. It may outlast the turn, and nothing would then set the tile to rest.
func (h hook) beforeTool(ctx context.Context) error {
	if h.Tool == patchTool {
		h.Hello.Notes = map[string]string{h.folderNote(): ""}
		if !h.IsRemote && len(h.folderNote()+h.Cwd) <= limits.NoteBytes {
			h.Hello.Notes[h.folderNote()] = h.Cwd
		}
	}
	if h.AgentID != "" {
		return h.Report(ctx)
	}
	if h.Tool == questionTool {
		return h.Report(ctx, h.Working(hasAQuestion), h.Waiting(hasAQuestion))
	}
	return h.Report(ctx, h.Working(h.call().Activity()))
}

// inBackground reports a thread that Codex runs for itself, as for suggestions or memories. It is not saved, and
// cannot ask.
func (p payload) inBackground() bool {
	return p.Transcript == "" && p.Mode == "bypassPermissions" || p.Cwd == filepath.Join(configFolder(), "memories")
}

// requestID is the same in a call's PermissionRequest and its PostToolUse.
func (p payload) requestID() string {
	if p.Tool == questionTool {
		return harness.DialogRequest
	}
	input := maps.Clone(p.Input)
	delete(input, "description")
	return harness.Fingerprint([]byte(p.AgentID), []byte(p.Tool), []byte(input.Fingerprint()))
}

// folderNote is the mailbox's key for the folder in which a patch applies. Only PreToolUse is told that: a
// PermissionRequest names the session's folder, even for a patch that follows a cd.
func (p payload) folderNote() string {
	return "patch " + harness.Fingerprint([]byte(p.AgentID), p.Input["command"])
}

// ask puts a PermissionRequest on the dial. Codex shows no dialog meanwhile, so the card is held only briefly.
func (h hook) ask(ctx context.Context) (any, error) {
	if h.Tool == "" {
		return nil, errors.New("expected a tool_name")
	}
	if reviewsItself(h.Transcript) {
		return nil, nil
	}
	if err := h.BeginRequest(ctx); err != nil {
		return nil, err
	}
	if h.Tool == patchTool {
		if h.Cwd = h.Mailbox.Notes[h.folderNote()]; h.Cwd == "" {
			return nil, h.Send(ctx, h.Waiting(wantsToEdit)) // A card might name the wrong files.
		}
	}
	card := h.Asking(h.requestID(), h.call().Request())
	if card.Hold = true; h.AgentID == "" {
		card.Tag = "" // No hook follows a No at the terminal, so the next activity must end the wait.
	}
	outcome, err := h.Ask(ctx, card)
	switch outcome.Decision {
	case protocol.DecideAllow:
		return permission(object{"behavior": "allow"}), nil
	case protocol.DecideDeny:
		return permission(object{"behavior": "deny", "message": harness.Denial(outcome.Reply)}), nil
	}
	return nil, err
}

func permission(decision object) object {
	return object{"hookSpecificOutput": object{"hookEventName": "PermissionRequest", "decision": decision}}
}

// call translates the tool call. A patch that is not plain to read is shown whole, as it is.
func (p payload) call() toolcall.Call {
	call, rest := toolcall.Call{Tool: p.Tool, Args: p.Input, Folder: p.Cwd}, maps.Clone(p.Input)
	switch command := rest.TakeText("command"); p.Tool {
	case "Bash":
		call = commandCall(command, p.Cwd)
		// The description is the model's own account, except where Codex names a host that the command wants to reach.
		if !strings.HasPrefix(rest.Text("description"), "network-access") {
			call.Reason = rest.TakeText("description")
		}
	case patchTool:
		if changes, plain := parsePatch(command, p.Cwd); plain {
			call = editCall(changes)
		}
	}
	call.Rest, call.Subagent, call.TakesText = rest, p.AgentID != "", true
	call.Args = p.Input
	return call
}
