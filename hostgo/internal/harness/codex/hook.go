package codex

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

const questionTool = "request_user_input"

// A payload holds the fields that the dial reads from any of the hook events.
type payload struct {
	SessionID string `json:"session_id"`
	Cwd       string `json:"cwd"`
	AgentID   string `json:"agent_id"` // set inside a subagent

	Prompt      string            `json:"prompt"`
	LastMessage string            `json:"last_assistant_message"`
	Tool        string            `json:"tool_name"`
	Input       harness.Arguments `json:"tool_input"`
	IsRemote    bool              `json:"tool_target_is_remote"`
}

// A hook is one event on its way to the hub.
type hook struct {
	payload
	*harness.Reporter
}

// Hook implements harness.Hooked. It says nothing of a session that has a follower, so no tile or card is doubled.
func (Harness) Hook(ctx context.Context, event string, read func(any) error) (decision any, err error) {
	switch event {
	case followEvent:
		return nil, follow(harness.UntilSignal(ctx), read)
	case harness.WaitingEvent:
		return nil, harness.HoldWaiting(ctx, read)
	}
	var h hook
	if err := read(&h.payload); err != nil {
		return nil, err
	}
	if h.Reporter, err = harness.NewReporter(name, h.SessionID, h.Cwd, protocol.CapApprove); err != nil {
		return nil, err
	}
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
	case event == "PostToolUse" && h.Tool == questionTool:
		return h.Report(ctx, h.DoneWaiting())
	case event == "PostToolUse" || h.AgentID != "":
		return nil
	case event == "UserPromptSubmit":
		return h.Report(ctx, h.Prompted(h.Prompt))
	case event == "Stop":
		return h.Report(ctx, h.Finished(h.LastMessage))
	case event == "Interrupt":
		return h.Report(ctx, protocol.TurnDone{ID: h.Hello.ID, At: h.Hello.At})
	case event == "SessionEnd":
		return h.Leave(ctx)
	}
	return fmt.Errorf("the dial has no use for the event %q; `agent-dial install` sets the hooks up", event)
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
	if err := h.Report(ctx, h.Working(h.activity())); err != nil || h.Tool != questionTool {
		return err
	}
	return h.SayWaiting(hasAQuestion)
}

// folderNote is the mailbox's key for the folder in which a patch applies. Only PreToolUse is told that: a
// PermissionRequest names the session's folder, even for a patch that follows a cd.
func (p payload) folderNote() string {
	return "patch " + harness.Fingerprint([]byte(p.AgentID), p.Input["command"])
}

func (p payload) activity() string {
	if p.Tool == patchTool {
		changes, _ := parsePatch(p.Input.Text("command"), p.Cwd)
		return editing(changes)
	}
	return harness.Activity(p.Tool, p.Input)
}

// ask puts a PermissionRequest on the dial. Codex shows no dialog meanwhile, so the card is held only briefly.
func (h hook) ask(ctx context.Context) (any, error) {
	if h.Tool == "" {
		return nil, errors.New("expected a tool_name")
	}
	if err := h.Report(ctx); err != nil {
		return nil, err
	}
	if h.Tool == patchTool {
		if h.Cwd = h.Mailbox.Notes[h.folderNote()]; h.Cwd == "" {
			return nil, nil // A card might name the wrong files.
		}
	}
	preview := h.activity()
	card := h.card()
	card.Preview, card.Hold, card.At = preview, true, h.Hello.At
	if h.AgentID != "" {
		card.Questions[0].Q += ofSubagent
	}
	outcome, err := h.Conn.Ask(ctx, card)
	switch outcome.Answers[protocol.DecisionKey] {
	case protocol.Allow:
		return permission(object{"behavior": "allow"}), nil
	case protocol.Deny:
		return permission(object{"behavior": "deny", "message": harness.DeniedMessage}), nil
	}
	return nil, err
}

func permission(decision object) object {
	return object{"hookSpecificOutput": object{"hookEventName": "PermissionRequest", "decision": decision}}
}

// card takes out of the input what it shows, and lists the rest.
func (p payload) card() (card protocol.Question) {
	switch p.Tool {
	case "Bash":
		// The description is the model's own account, except where Codex names a host that the command wants to reach.
		if !strings.HasPrefix(p.Input.Text("description"), "network-access") {
			p.Input.TakeText("description")
		}
		card = commandCard(p.Input.TakeText("command"), p.Cwd)
	case patchTool:
		card = patchCard(p.Input.TakeText("command"), p.Cwd)
	default:
		card = harness.Card("Use tool", p.Input.TakeRest(p.Tool), p.Cwd)
	}
	card.Notes = append(card.Notes, p.Input.Notes()...)
	return card
}
