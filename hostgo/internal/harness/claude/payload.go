package claude

import (
	"encoding/json"
	"os"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
)

// A payload holds the fields that the dial reads from any of the hook events.
type payload struct {
	Event     string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
	Title     string `json:"session_title"`
	Source    string `json:"source"` // of a SessionStart
	Cwd       string `json:"cwd"`
	AgentID   string `json:"agent_id"` // set inside a subagent
	Model     string `json:"model"`
	Mode      string `json:"permission_mode"`
	// CursorVersion is set by Cursor, which also runs the hooks in Claude Code's settings.
	CursorVersion string `json:"cursor_version"`

	Prompt      string           `json:"prompt"`
	PromptID    string           `json:"prompt_id"`
	LastMessage string           `json:"last_assistant_message"`
	Background  []backgroundTask `json:"background_tasks"`

	// A form, or a notification.
	Message      string          `json:"message"`
	Server       string          `json:"mcp_server_name"`
	Schema       json.RawMessage `json:"requested_schema"`
	Notification string          `json:"notification_type"`

	Tool        string             `json:"tool_name"`
	Input       toolcall.Arguments `json:"tool_input"`
	CallID      string             `json:"tool_use_id"`
	Suggestions []suggestion       `json:"permission_suggestions"`
	Batch       []struct {
		CallID string `json:"tool_use_id"`
	} `json:"tool_calls"`
}

type backgroundTask struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

// subagentsAtWork counts what will report back and so start another turn. A command in the background may never end.
func (p *payload) subagentsAtWork() (count int) {
	for _, task := range p.Background {
		if task.Status == "running" && (task.Type == "subagent" || task.Type == "workflow") {
			count++
		}
	}
	return count
}

// runByAnother reports whether another harness has taken up Claude Code's hooks. Copilot CLI sets this variable for its
// hooks and not for its commands, so a Claude Code that it starts still has a tile.
func (p *payload) runByAnother() bool {
	return p.CursorVersion != "" || os.Getenv("COPILOT_PROJECT_DIR") != ""
}

// isTaskReport tells the result of background work, which also arrives as a prompt, from what a person sent.
func (p *payload) isTaskReport() bool { return strings.HasPrefix(p.Prompt, "<task-notification>") }

// output is what a hook prints.
type output struct {
	Continue   *bool       `json:"continue,omitempty"`
	StopReason string      `json:"stopReason,omitempty"`
	Specific   eventOutput `json:"hookSpecificOutput"`
}

type eventOutput struct {
	Event string `json:"hookEventName"`
	// PreToolUse reads these two.
	ToolDecision string `json:"permissionDecision,omitempty"`
	ToolReason   string `json:"permissionDecisionReason,omitempty"`
	// PermissionRequest reads this one.
	Decision decision `json:"decision,omitzero"`
	// Elicitation reads these two.
	Action  string         `json:"action,omitempty"`
	Content map[string]any `json:"content,omitzero"`
}

type decision struct {
	Behavior    string             `json:"behavior"`
	Message     string             `json:"message,omitempty"`
	Interrupt   bool               `json:"interrupt,omitempty"`
	Input       toolcall.Arguments `json:"updatedInput,omitzero"`
	Permissions []suggestion       `json:"updatedPermissions,omitempty"`
}

// stopBeforeTool ends the turn. Without the denial, the tool would still run first.
func stopBeforeTool() *output {
	return &output{
		Continue: new(false), StopReason: harness.StoppedMessage,
		Specific: eventOutput{Event: "PreToolUse", ToolDecision: "deny", ToolReason: harness.StoppedMessage},
	}
}

func (d decision) output() *output {
	return &output{Specific: eventOutput{Event: "PermissionRequest", Decision: d}}
}
