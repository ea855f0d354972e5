// Package toolcall holds a tool call in a form that is the same for every harness. An adapter declares its harness's
// Tools, or fills in a Call, and gets from that the activity line and the request.
package toolcall

import (
	"encoding/json"
	"maps"
	"slices"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// Kind says what a call does, and so what its Subject is.
type Kind int

// The kinds.
const (
	Other    Kind = iota // It has no subject.
	Command              // the command
	Read                 // the path
	Write                // the path; Changes has the content
	Edit                 // the path, if there is only one; Changes has the edits
	Fetch                // the address
	Search               // the pattern or query
	Delegate             // the subagent's task
	Plan                 // the plan, in Markdown
	Question             // what leads up to the Questions, if anything does
)

// A Call is one use of a tool.
type Call struct {
	Kind Kind
	// Tool is the harness's own name for it, and Args is its whole input.
	Tool string
	Args Arguments
	// Rest has the arguments that no other field holds. A request lists them, so that none is hidden.
	Rest Arguments

	Subject   string
	Changes   []Change
	Questions []protocol.Item
	Folder    string
	// Reason is the agent's own account of the call.
	Reason string
	// Notes are warnings.
	Notes []string
	// Always says what an Always would allow, if the harness offers that.
	Always   string
	Subagent bool
	// TakesText and TakesStop say that the adapter passes on a denial's reason, and can end the turn with it.
	TakesText, TakesStop bool
}

// A Tool declares one of a harness's tools. All its fields after Kind name arguments.
type Tool struct {
	Name string
	Kind Kind

	Subject, Reason, Folder string
	// Content is that of a Write.
	Content string
	// Old, New and Everywhere are those of an Edit. With Edits, it is a list of objects that each have Old and New.
	Old, New, Everywhere, Edits string
	// Ignored has no effect on what the call does.
	Ignored  string
	Warnings []Warning
}

// A Warning is the note for an argument that is true.
type Warning struct{ Flag, Note string }

// Tools declares the tools of a harness that are not of the kind Other.
type Tools []Tool

// Call translates a call that is made in a folder. One whose arguments are not as declared is of the kind Other.
func (tools Tools) Call(name string, args Arguments, folder string) Call {
	other := Call{Tool: name, Args: args, Rest: args, Folder: folder}
	at := slices.IndexFunc(tools, func(t Tool) bool { return t.Name == name })
	if at < 0 {
		return other
	}
	tool, c := tools[at], other
	c.Kind, c.Rest = tool.Kind, maps.Clone(args)
	c.Subject, c.Reason = c.Rest.TakeText(tool.Subject), c.Rest.TakeText(tool.Reason)
	c.Rest.TakeText(tool.Ignored)
	if below := c.Rest.TakeText(tool.Folder); below != "" {
		c.Folder = harness.WholePath(folder, below)
	}
	for _, warning := range tool.Warnings {
		if c.Rest.TakeFlag(warning.Flag) {
			c.Notes = append(c.Notes, warning.Note)
		}
	}
	if c.Kind == Question {
		c.Questions = Questions(args[tool.Subject])
	}
	if (c.Kind == Read || c.Kind == Write || c.Kind == Edit) && c.Subject != "" {
		if c.Subject = harness.WholePath(folder, c.Subject); !c.takeChange(tool) {
			return other
		}
	}
	return c
}

// takeChange reports whether the arguments were as declared.
func (c *Call) takeChange(tool Tool) bool {
	change, args := Change{Path: c.Subject}, c.Rest
	switch {
	case c.Kind == Read:
		return true
	case c.Kind == Write && args.HasText(tool.Content):
		change.Whole, change.Content = true, args.TakeText(tool.Content)
	case c.Kind == Edit && args.HasText(tool.Old) && args.HasText(tool.New):
		change.Replacements = []Replacement{{args.TakeText(tool.Old), args.TakeText(tool.New)}}
		change.Everywhere = args.TakeFlag(tool.Everywhere)
	default:
		var edits []Arguments // A struct would also take a name in other case, which the harness does not.
		if tool.Edits == "" || json.Unmarshal(args[tool.Edits], &edits) != nil {
			return false
		}
		delete(args, tool.Edits)
		for _, edit := range edits {
			change.Replacements = append(change.Replacements, Replacement{edit.Text(tool.Old), edit.Text(tool.New)})
		}
	}
	c.Changes = []Change{change}
	return true
}
