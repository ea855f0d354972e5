package protocol

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"
)

// Details is what a session says about itself besides its turns. The hub keeps it whole and `status` repeats it, so
// a field that is added here needs no other change to reach a view. What is unknown is left out, never zero.
type Details struct {
	// Branch is the checked-out branch, or a short commit when there is none.
	Branch string `json:"branch,omitempty"`
	// Title is the harness's own name for the conversation.
	Title string `json:"title,omitempty"`
	// Progress is how much of the current work is done, from 0 to 100.
	Progress *float64 `json:"progress,omitempty"`
	Terminal Terminal `json:"terminal,omitzero"`
	Usage    Usage    `json:"usage,omitzero"`
}

// Terminal says where a session's terminal is.
type Terminal struct {
	Program string `json:"program,omitempty"` // as in TERM_PROGRAM
	Window  string `json:"window,omitempty"`  // the program's own id for the window, tab or pane
	Socket  string `json:"socket,omitempty"`  // where WezTerm or kitty takes commands
	// TmuxSocket and TmuxPane are set inside tmux.
	TmuxSocket string `json:"tmuxSocket,omitempty"`
	TmuxPane   string `json:"tmuxPane,omitempty"`
}

// Usage holds the figures that a harness reports.
type Usage struct {
	Model string `json:"model,omitempty"`
	Mode  string `json:"mode,omitempty"` // the permission mode
	// ContextPercent is how full the context window is, from 0 to 100.
	ContextPercent *float64 `json:"contextPercent,omitempty"`
	Subagents      *int     `json:"subagents,omitempty"` // how many are running
	Quotas         []Quota  `json:"quotas,omitempty"`
}

// Quota is one of a plan's limits.
type Quota struct {
	Name     string    `json:"name"`
	Percent  float64   `json:"percent"` // how much is used
	ResetsAt time.Time `json:"resetsAt,omitzero"`
}

// With returns these details with the fields that newer has laid over them, at any depth. A list and the
// terminal are replaced whole.
func (d Details) With(newer Details) Details {
	if reflect.ValueOf(newer).IsZero() {
		return d
	}
	if newer.Usage.Quotas != nil {
		d.Usage.Quotas = nil // The decoder would merge the entries by index.
	}
	if newer.Terminal != (Terminal{}) {
		d.Terminal = Terminal{}
	}
	var merged Details
	for _, layer := range []Details{d, newer} {
		data, _ := json.Marshal(layer) // It was decoded from JSON, so it encodes.
		_ = json.Unmarshal(data, &merged)
	}
	return merged
}

// Without returns these details without the fields that have these JSON paths, such as "usage.contextPercent".
func (d Details) Without(paths []string) Details {
	for _, path := range paths {
		value := reflect.ValueOf(&d).Elem()
		for name := range strings.SplitSeq(path, ".") {
			if value.Kind() != reflect.Struct {
				value = reflect.Value{}
				break
			}
			value = value.FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, name) })
		}
		if value.CanSet() {
			value.SetZero()
		}
	}
	return d
}
