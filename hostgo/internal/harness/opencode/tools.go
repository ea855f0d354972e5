package opencode

import (
	"cmp"
	"encoding/json"
	"strings"

	"agentdial/hostgo/internal/harness/toolcall"
)

var tools = toolcall.Tools{
	{Name: "bash", Kind: toolcall.Command, Subject: "command", Reason: "description", Folder: "workdir"},
	{Name: "read", Kind: toolcall.Read, Subject: "filePath"},
	{Name: "write", Kind: toolcall.Write, Subject: "filePath", Content: "content"},
	{Name: "edit", Kind: toolcall.Edit, Subject: "filePath", Old: "oldString", New: "newString", Everywhere: "replaceAll"},
	{Name: "grep", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "glob", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "websearch", Kind: toolcall.Search, Subject: "query"},
	{Name: "webfetch", Kind: toolcall.Fetch, Subject: "url"},
	{Name: "task", Kind: toolcall.Delegate, Subject: "description"},
}

// translate returns the call that a request is about. A permission names only what its rule matches, so the call that
// raised it supplies the rest, such as a command's own folder.
func (r request) translate(raised call, folder string) toolcall.Call {
	if r.Questions != nil {
		return toolcall.Call{Kind: toolcall.Question, Tool: "question", Questions: toolcall.Questions(r.Questions)}
	}
	notes := r.notes(raised)
	if raised.Tool == "" {
		raised = call{Tool: r.Permission, Args: r.Metadata}
	}
	c := tools.Call(raised.Tool, raised.Args, folder)
	if r.Permission == "edit" && r.Metadata.Text("diff") != "" {
		c = toolcall.Call{Kind: toolcall.Edit, Tool: raised.Tool, Changes: changes(r.Metadata)}
	} else if c.Kind == toolcall.Command {
		c.Subject = cmp.Or(r.Metadata.Text("command"), c.Subject) // A later plugin may have rewritten it.
	}
	c.Notes, c.Always = notes, r.describeAlways()
	return c
}

// notes says why OpenCode asks, where that is not the tool itself.
func (r request) notes(c call) []string {
	patterns := strings.Join(r.Patterns, ", ")
	switch r.Permission {
	case c.Tool, "edit":
		return nil
	case "external_directory":
		return []string{"Reaches outside the project: " + patterns}
	}
	return []string{"Asks for " + r.Permission + ": " + patterns}
}

// describeAlways lists the rules that OpenCode would add. They hold for all its sessions in this folder.
func (r request) describeAlways() string {
	if len(r.Always) == 0 {
		return ""
	}
	var lines []string
	for _, pattern := range r.Always {
		if pattern == "*" {
			lines = append(lines, "Every use of "+r.Permission)
		} else {
			lines = append(lines, r.Permission+": "+pattern)
		}
	}
	return strings.Join(append(lines, "In this folder's sessions, until it restarts"), "\n")
}

// changes takes OpenCode's own diffs, as only it knows where a loosely matched edit lands.
func changes(metadata toolcall.Arguments) (list []toolcall.Change) {
	var files []struct{ FilePath, MovePath, Type, Patch string }
	if json.Unmarshal(metadata["files"], &files) != nil || len(files) == 0 {
		return []toolcall.Change{{Path: metadata.Text("filepath"), Diff: metadata.Text("diff")}}
	}
	for _, file := range files {
		list = append(list, toolcall.Change{Path: file.FilePath, To: file.MovePath, Delete: file.Type == "delete", Diff: file.Patch})
	}
	return list
}
