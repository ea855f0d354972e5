package opencode

import (
	"encoding/json"

	"agentdial/hostgo/internal/harness/toolcall"
)

// properties holds the fields that the dial reads from any of the events that plugin.ts sends.
type properties struct {
	Directory string
	Headless  bool

	SessionID string
	Info      struct{ ID, ParentID, Title string }
	Status    struct{ Type string }
	Error     struct {
		Name string
		Data struct{ Message string }
	}

	Message choices
	Variant string
	Agent   string
	Window  float64 // of the model's context, in tokens
	Parts   []part
	Part    struct {
		part
		Tokens struct{ Total float64 } // at the end of a step
	}
	Call call

	request
	RequestID string // of a request that was settled
}

// choices are what the person had selected for a prompt. One without them would leave plan mode.
type choices struct {
	Agent string          `json:"agent,omitempty"`
	Model json.RawMessage `json:"model,omitempty"`
}

type part struct {
	Type      string `json:"type"`
	Text      string `json:"text"`
	Synthetic bool   `json:"synthetic,omitempty"` // OpenCode added it.
}

type call struct {
	SessionID, CallID, Tool string
	Args                    toolcall.Arguments
}

// A request is for a permission, or has questions.
type request struct {
	ID   string
	Tool struct{ CallID string }

	Permission       string
	Patterns, Always []string
	Metadata         toolcall.Arguments

	Questions json.RawMessage
}

// An order is a POST to OpenCode's server.
type order struct {
	URL  string `json:"url"`
	Body any    `json:"body,omitempty"`
	// Late comes back as an event's properties if OpenCode no longer wants this answer.
	Late map[string]string `json:"late,omitempty"`
}
