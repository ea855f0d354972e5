package copilot

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/protocol"
)

// A request holds the fields of any event by which Copilot waits for a person.
type request struct {
	RequestID string

	ResolvedByHook    bool
	PermissionRequest permission
	// PromptRequest is the dialog. A command that leaves the project gets one for its paths, and then one for itself.
	PromptRequest struct {
		Kind                      string
		Paths, CommandIdentifiers []string
		CanOfferSessionApproval   bool
	}

	ElicitationSource string
	RequestedSchema   json.RawMessage

	Question      string
	Choices       []string
	AllowFreeform *bool

	Summary, PlanContent string
}

type permission struct {
	Kind, Intention, Warning                  string
	FullCommandText, ResolvedWorkingDirectory string
	FileName, Diff, NewFileContents           string
	Path, URL, RedirectedFrom                 string
	ServerName, ToolName                      string
	Args                                      json.RawMessage

	RequestSandboxBypass, RequestSandboxPermissive bool
	SandboxPathGrant                               json.RawMessage
}

// ask puts a request on the dial. The terminal shows its own dialog meanwhile, and the first answer wins.
func (s *session) ask(kind string, e event) {
	r := e.Data.request
	call, field := toolcall.Call{Kind: toolcall.Question, Subject: "Copilot needs you"}, "response"
	var answer func(protocol.Reply) object
	switch kind {
	case "permission":
		if r.ResolvedByHook {
			return
		}
		call, answer = r.permission(s.Hello.Cwd)
		field = "result"
	case "elicitation":
		form := toolcall.NewForm(cmp.Or(r.ElicitationSource, "Copilot"), e.Data.Message, r.RequestedSchema)
		call, field = form.Call, "result"
		answer = func(reply protocol.Reply) object { return object{"action": "accept", "content": form.Content(reply)} }
	case "user_input":
		items := []protocol.Item{{Key: "answer", Q: r.Question, Options: r.Choices, FreeText: *cmp.Or(r.AllowFreeform, new(true))}}
		call.Subject, call.Questions = "", items
		answer = func(reply protocol.Reply) object {
			words := strings.Join(slices.Concat(toolcall.Answers(items, reply)...), protocol.LabelSeparator)
			return object{"answer": words, "wasFreeform": !slices.Contains(r.Choices, words)}
		}
	case "exit_plan_mode":
		call = toolcall.Call{Kind: toolcall.Plan, Subject: cmp.Or(r.PlanContent, r.Summary), TakesText: true}
		answer = func(reply protocol.Reply) object {
			if reply.Decision == protocol.DecideAllow {
				return object{"approved": true, "selectedAction": "interactive"} // Its tools still ask.
			}
			return object{"approved": false, "feedback": harness.Denial(reply)}
		}
	}
	if call.Subagent = e.AgentID != ""; answer != nil {
		s.requests[r.RequestID] = func(reply protocol.Reply) order {
			return order{kind, object{"requestId": r.RequestID, field: answer(reply)}}
		}
	}
	s.Tell(s.Asking(r.RequestID, call.Request()))
}

func (r request) permission(folder string) (toolcall.Call, func(protocol.Reply) object) {
	call, prompt := r.PermissionRequest.call(folder), r.PromptRequest
	call.TakesText, call.TakesStop = true, true
	if prompt.Kind == "path" {
		call.Notes = append(call.Notes, "Reaches outside the project: "+strings.Join(prompt.Paths, ", "))
	}
	always := object{"kind": prompt.Kind}
	if prompt.CanOfferSessionApproval && prompt.Kind == "commands" {
		always["commandIdentifiers"] = prompt.CommandIdentifiers
		call.Always = "Every use of " + strings.Join(prompt.CommandIdentifiers, ", ") + " in this session"
	}
	return call, func(reply protocol.Reply) object {
		switch reply.Decision {
		case protocol.DecideAllow:
			return object{"kind": "approve-once"}
		case protocol.DecideAlways:
			return object{"kind": "approve-for-session", "approval": always}
		}
		return object{"kind": "reject", "feedback": harness.Denial(reply)}
	}
}

// call is a question with nothing to pick, and so waits at the terminal, for a kind that the dial does not know.
func (p permission) call(folder string) toolcall.Call {
	var call toolcall.Call
	switch p.Kind {
	case "shell":
		call = toolcall.Call{Kind: toolcall.Command, Subject: p.FullCommandText, Reason: p.Intention}
	case "write":
		call = p.edit(folder)
	case "read":
		call = toolcall.Call{Kind: toolcall.Read, Subject: harness.WholePath(folder, p.Path)}
	case "url":
		call = toolcall.Call{Kind: toolcall.Fetch, Subject: p.URL}
	case "mcp":
		call = toolcall.Call{Tool: p.ServerName + ": " + p.ToolName, Args: arguments(p.Args)}
	default:
		return toolcall.Call{Kind: toolcall.Question, Tool: "Needs permission", Subject: "Needs permission: " + p.Kind}
	}
	call.Tool, call.Folder = cmp.Or(call.Tool, p.Kind), cmp.Or(p.ResolvedWorkingDirectory, folder)
	for note, applies := range map[string]bool{
		p.Warning:                             p.Warning != "",
		"Redirected from " + p.RedirectedFrom: p.RedirectedFrom != "",
		"Leaves or widens the sandbox":        p.RequestSandboxBypass || p.RequestSandboxPermissive || p.SandboxPathGrant != nil,
	} {
		if applies {
			call.Notes = append(call.Notes, note)
		}
	}
	slices.Sort(call.Notes)
	return call
}

// edit shows a diff whole, header and all, unless it is plainly that of one file.
func (p permission) edit(folder string) toolcall.Call {
	change := toolcall.Change{Path: harness.WholePath(folder, p.FileName), Diff: p.Diff}
	header, _, hasLines := strings.Cut(p.Diff, "\n@@ -")
	if !hasLines || strings.Count(p.Diff, "\ndiff --git ") > 1 || strings.Contains(header, "\nrename ") {
		diff, _ := json.Marshal(p.Diff)
		return toolcall.Call{Tool: "Change " + change.Path, Args: toolcall.Arguments{"diff": diff}}
	}
	change.Delete = strings.Contains(header, "\ndeleted file mode")
	if strings.Contains(header, "\ncreate file mode") && p.NewFileContents != "" {
		change.Whole, change.Content = true, p.NewFileContents
	}
	return toolcall.Call{Kind: toolcall.Edit, Tool: "edit", Subject: change.Path, Changes: []toolcall.Change{change}}
}
