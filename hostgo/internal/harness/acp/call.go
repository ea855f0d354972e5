package acp

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
)

// A toolCall is all that the agent has said of one call. Each update replaces only the fields that it has.
type toolCall struct {
	kind, title               string
	input, content, locations gjson.Result
	finished                  bool
}

func (c toolCall) with(update gjson.Result) toolCall {
	update.ForEach(func(key, value gjson.Result) bool {
		switch {
		case value.Type == gjson.Null:
		case key.Str == "kind":
			c.kind = value.Str
		case key.Str == "title":
			c.title = value.Str
		case key.Str == "status":
			c.finished = value.Str == "completed" || value.Str == "failed"
		case key.Str == "rawInput":
			c.input = value
		case key.Str == "content":
			c.content = value
		case key.Str == "locations":
			c.locations = value
		}
		return true
	})
	return c
}

// beforeRequest returns the call as its request finds it. Kimi streams the arguments as the content, and gives no
// rawInput until the call is allowed.
func (c toolCall) beforeRequest() toolCall {
	if streamed := c.content.Get("0.content.text").Str; !c.input.Exists() && strings.HasPrefix(streamed, "{") && gjson.Valid(streamed) {
		c.input, c.content = gjson.Parse(streamed), gjson.Result{}
	}
	return c
}

// command returns the command line in the input, which some agents give as words.
func (c toolCall) command() string {
	command := c.input.Get("command")
	if !command.IsArray() {
		return command.Str
	}
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.String())
	}
	return harness.CommandLine(words)
}

func (c toolCall) activity() string {
	line, path := c.title, c.locations.Get("0.path").Str
	switch {
	case c.kind == "execute":
		line = "$ " + cmp.Or(c.command(), c.title)
	case c.kind == "read" && path != "":
		line = "Reading " + filepath.Base(path)
	case c.kind == "edit" && path != "":
		line = "Editing " + filepath.Base(path)
	}
	return strings.Clone(harness.Glance(line, "Working"))
}

// translate returns what a person is asked about. It leaves out nothing that the editor's own dialog would show.
func (c toolCall) translate(folder string) toolcall.Call {
	call := toolcall.Call{Tool: "Use tool", Folder: folder}
	if c.input.Exists() && json.Unmarshal([]byte(c.input.Raw), &call.Args) != nil {
		call.Args = toolcall.Arguments{"input": json.RawMessage(c.input.Raw)}
	}
	texts, changes := c.readContent(folder)
	call.Rest = maps.Clone(call.Args)
	switch {
	case changes != nil:
		// The other arguments only repeat the diff, but a flag may widen it.
		maps.DeleteFunc(call.Rest, func(_ string, value json.RawMessage) bool { return string(value) != "true" })
		call.Kind, call.Changes, call.Notes = toolcall.Edit, changes, texts
	case c.kind == "execute" && (c.command() != "" || len(call.Args) == 0):
		c.fillCommand(&call, texts)
	case c.kind == "switch_mode" && call.Args.HasText("plan"):
		call.Kind, call.Subject = toolcall.Plan, call.Rest.TakeText("plan")
	case call.Args["questions"] != nil:
		call.Kind = toolcall.Question // Allowing it would answer nothing.
	default:
		for _, path := range c.locations.Get("#.path").Array() {
			if !strings.Contains(c.title+c.input.Raw, path.Str) {
				texts = append(texts, path.Str)
			}
		}
		call.Tool = strings.Join(append([]string{c.title}, texts...), "\n")
	}
	return call
}

// fillCommand takes the title for the command where there is no input, as editors do.
func (c toolCall) fillCommand(call *toolcall.Call, texts []string) {
	call.Kind, call.Subject, call.Reason = toolcall.Command, cmp.Or(c.command(), c.title), call.Rest.TakeText("description")
	delete(call.Rest, "command")
	if parts := c.input.Get("commands").Array(); len(parts) == 1 && parts[0].Str == call.Subject {
		delete(call.Rest, "commands")
	}
	for _, name := range []string{"cwd", "workdir", "directory"} {
		if call.Rest.HasText(name) {
			call.Folder = harness.WholePath(call.Folder, call.Rest.TakeText(name))
			break
		}
	}
	if !strings.Contains(c.title, call.Subject) {
		call.Reason = cmp.Or(call.Reason, c.title)
	}
	call.Notes = slices.DeleteFunc(texts, func(text string) bool { return text == call.Subject || text == call.Reason })
}

func (c toolCall) readContent(folder string) (texts []string, changes []toolcall.Change) {
	for _, part := range c.content.Array() {
		if text := part.Get("content.text").Str; text != "" {
			texts = append(texts, text)
		}
		if part.Get("type").Str != "diff" {
			continue
		}
		change := toolcall.Change{Path: part.Get("path").Str}
		if change.Path != "" {
			change.Path = harness.WholePath(folder, change.Path)
		}
		// The old text is the whole file for some agents, and only the part that is replaced for others.
		if before, after := part.Get("oldText").Str, part.Get("newText").Str; before == "" {
			change.Whole, change.Content = true, after
		} else {
			change.Replacements = []toolcall.Replacement{{Old: before, New: after}}
		}
		changes = append(changes, change)
	}
	return texts, changes
}
