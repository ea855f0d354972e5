package pi

import (
	"encoding/json"
	"net/url"
	"strings"

	"agentdial/hostgo/internal/harness/toolcall"
)

var tools = toolcall.Tools{
	{Name: "bash", Kind: toolcall.Command, Subject: "command", Reason: "description"},
	{Name: "powershell", Kind: toolcall.Command, Subject: "command", Reason: "description"},
	{Name: "read", Kind: toolcall.Read, Subject: "path"},
	{Name: "write", Kind: toolcall.Write, Subject: "path", Content: "content"},
	{Name: "edit", Kind: toolcall.Edit, Subject: "path", Edits: "edits", Old: "oldText", New: "newText"},
	{Name: "grep", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "find", Kind: toolcall.Search, Subject: "pattern"},
}

// translate also takes a file URL for a path, as pi's own tools do.
func translate(tool string, args toolcall.Arguments, folder string) toolcall.Call {
	if path := args.Text("path"); strings.HasPrefix(path, "file://") && (tool == "write" || tool == "edit") {
		if address, err := url.Parse(path); err == nil {
			args["path"], _ = json.Marshal(address.Path)
		}
	}
	return tools.Call(tool, args, folder)
}
