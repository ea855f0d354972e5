package toolcall

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// Activity returns the line that a tile shows while the call runs. It is only the tool's name if the person is
// harness.Discreet.
func (c Call) Activity() string {
	line := ""
	switch c.Kind {
	case Command:
		line = "$ " + c.Subject
	case Read:
		line = "Reading " + c.fileNames()
	case Write:
		line = "Writing " + c.fileNames()
	case Edit:
		line = "Editing " + c.fileNames()
	case Fetch:
		line = "Fetching " + c.Subject
	case Search:
		line = "Searching for " + c.Subject
	case Delegate:
		line = "Delegating: " + c.Subject
	case Plan:
		line = "Proposing a plan"
	case Question:
		line = cmp.Or(c.Subject, c.firstQuestion())
	}
	return harness.Glance(line, strings.ReplaceAll(strings.TrimPrefix(c.Tool, "mcp__"), "__", ": "))
}

func (c Call) fileNames() string {
	if c.Subject != "" {
		return filepath.Base(c.Subject)
	}
	var names []string
	for _, change := range c.Changes {
		names = append(names, filepath.Base(change.Path))
	}
	return strings.Join(names, ", ")
}

func (c Call) firstQuestion() string {
	if len(c.Questions) == 0 {
		return "Has a question"
	}
	return c.Questions[0].Q
}

// Request returns what a person is asked about the call. It reads the files that the call would change.
func (c Call) Request() protocol.Question {
	if c.Kind == Question && len(c.Questions) == 0 {
		return harness.AtTerminal(c.Activity())
	} else if c.Kind == Question {
		return protocol.Question{Kind: protocol.RequestQuestion, Detail: c.Subject, Questions: c.Questions, Preview: c.Activity()}
	}
	q := protocol.Question{
		Kind: protocol.RequestTool, Detail: c.Subject, Folder: harness.ShortPath(c.Folder), Reason: c.Reason,
		Notes: slices.Clone(c.Notes), Always: c.Always, Preview: c.Activity(), TakesText: c.TakesText, TakesStop: c.TakesStop,
	}
	subject, rest := c.Subject, c.Rest
	switch c.Kind {
	case Command:
		q.Kind, q.Title = protocol.RequestCommand, "Run command"
	case Plan:
		q.Kind, q.Title, q.Always = protocol.RequestPlan, "Approve plan", ""
	case Read:
		q.Title, q.Folder, q.Notes = "Read file", "", append(q.Notes, linkWarning(c.Subject)...)
	case Write, Edit:
		subject = c.addFiles(&q)
	case Fetch:
		q.Title, q.Detail, rest = "Fetch URL", rest.Under(c.Subject), nil
	default:
		q.Title, q.Detail, subject, rest = protocol.UseTool, c.Args.Under(c.Tool), c.Tool, nil
	}
	if strings.TrimSpace(subject) == "" {
		return harness.AtTerminal(q.Title + ": the request does not say which")
	}
	if len(rest) > 0 {
		q.Notes = append(q.Notes, rest.String()) // Notes are set apart, so none can pose as part of a command.
	}
	if c.Subagent {
		q.Title += " (subagent)"
	}
	if c.tooLarge() {
		return q.WithoutText()
	}
	return q
}

func (c Call) tooLarge() bool { return c.Args.tooLarge() || c.Rest.tooLarge() }

// addFiles makes the request that of an edit. It returns the paths, or nothing if one is missing.
func (c Call) addFiles(q *protocol.Question) (paths string) {
	q.Kind, q.Title, q.Detail, q.Folder = protocol.RequestEdit, fmt.Sprintf("Change %d files", len(c.Changes)), "", ""
	action := "Edit"
	for _, change := range c.Changes {
		if c.tooLarge() {
			change.Replacements = nil // Nobody will see their diff.
		}
		file, notes := change.describe()
		q.Files, q.Notes, action = append(q.Files, file), append(q.Notes, notes...), file.Action
		paths += file.Path
	}
	if len(c.Changes) <= 1 {
		q.Title = action + " file"
	}
	if slices.ContainsFunc(c.Changes, func(change Change) bool { return change.Path == "" }) {
		return ""
	}
	return paths
}
