package codex

import (
	"cmp"
	"encoding/json"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/protocol"
)

const (
	hasAQuestion = "Codex has a question"
	wantsToEdit  = "Codex wants to edit files"
)

// A request is one of the server's.
type request struct {
	call   toolcall.Call
	thread string
	form   toolcall.Form // if it is one
	// waits, if set, takes the place of the call: it says what waits at the terminal.
	waits string
	// An approval has the response for each decision that it offers, and a question the id of each of its items.
	responses   map[protocol.Decision]object
	questionIDs []struct{ ID string }
}

func (r request) card() protocol.Question {
	if r.waits != "" {
		return harness.AtTerminal(r.waits)
	}
	return r.call.Request()
}

// response returns what to tell the server, or nil for an answer that the card did not offer.
func (r request) response(reply protocol.Reply) object {
	if content := r.form.Content(reply); content != nil {
		return object{"action": "accept", "content": content}
	}
	answers := toolcall.Answers(r.call.Questions, reply)
	if len(answers) == 0 {
		return r.responses[reply.Decision]
	}
	byID := object{}
	for i, question := range r.questionIDs {
		byID[question.ID] = object{"answers": answers[i]}
	}
	return object{"answers": byID}
}

func atTerminal(title string) request { return request{waits: title} }

// readRequest reports false for a request that the terminal's program answers by itself. The subject is the item that
// it is about, if that was heard of.
func readRequest(m message, subject item, folder string) (r request, forAPerson bool) {
	var params toolcall.Arguments
	_ = json.Unmarshal(m.Params, &params)
	for key, value := range params {
		if string(value) == "null" || key == "environmentId" && string(value) == `"local"` {
			delete(params, key)
		}
	}
	// These say nothing of what would happen.
	for _, key := range []string{"threadId", "turnId", "itemId", "approvalId", "startedAtMs"} {
		delete(params, key)
	}
	switch m.Method {
	case "item/commandExecution/requestApproval":
		return commandRequest(params), true
	case "item/fileChange/requestApproval":
		return changeRequest(params, subject.Changes), true
	case "mcpServer/elicitation/request":
		return toolRequest(params, folder), true
	case "item/tool/requestUserInput":
		return questionRequest(params), true
	}
	return atTerminal("Codex asks for permission"), strings.HasSuffix(m.Method, "/requestApproval")
}

func decisions() map[protocol.Decision]object {
	// The terminal's No is "cancel", which also ends the turn. The dial has Stop for that.
	return map[protocol.Decision]object{protocol.DecideAllow: {"decision": "accept"}, protocol.DecideDeny: {"decision": "decline"}}
}

func commandRequest(params toolcall.Arguments) request {
	var offered []json.RawMessage
	_ = json.Unmarshal(params["availableDecisions"], &offered)
	for _, key := range []string{"availableDecisions", "commandActions", "proposedExecpolicyAmendment", "proposedNetworkPolicyAmendments"} {
		delete(params, key)
	}
	kind, command := cmp.Or(params.TakeText("kind"), "command"), script(params.TakeText("command"))
	r := request{call: commandCall(command, params.TakeText("cwd")), responses: decisions()}
	r.call.Reason, r.call.Rest = params.TakeText("reason"), params

	acceptable := len(offered) == 0
	for _, decision := range offered {
		acceptable = acceptable || string(decision) == `"accept"`
		var always struct {
			Rule struct {
				Prefix []string `json:"execpolicy_amendment"`
			} `json:"acceptWithExecpolicyAmendment"`
		}
		if json.Unmarshal(decision, &always) == nil && len(always.Rule.Prefix) > 0 {
			r.responses[protocol.DecideAlways] = object{"decision": always}
			r.call.Always = "Commands that start with\n" + harness.CommandLine(always.Rule.Prefix) + "\nOutside the sandbox, in all projects, from now on"
		}
	}
	if kind != "command" || command == "" || !acceptable {
		return atTerminal("Codex asks for permission")
	}
	return r
}

func changeRequest(params toolcall.Arguments, changes []change) request {
	if len(changes) == 0 {
		return atTerminal(wantsToEdit)
	}
	r := request{call: editCall(changes), responses: decisions()}
	r.call.Reason, r.call.Rest = params.TakeText("reason"), params
	r.responses[protocol.DecideAlways] = object{"decision": "acceptForSession"}
	r.call.Always = "Every change to\n"
	for _, c := range changes {
		r.call.Always += strings.TrimSuffix(c.Path+"\n"+c.Kind.MovePath, "\n") + "\n"
	}
	r.call.Always += "Until this session ends"
	return r
}

// toolRequest reads an MCP server's form, or the approval of its tool, which comes as a form with no fields.
func toolRequest(params toolcall.Arguments, folder string) request {
	var meta struct {
		Kind  string             `json:"codex_approval_kind"`
		Tool  string             `json:"tool_name"`
		Input toolcall.Arguments `json:"tool_params"`
	}
	var schema struct{ Properties object }
	server := params.Text("serverName")
	_ = json.Unmarshal(params["_meta"], &meta)
	if meta.Kind == "" && params.Text("mode") == "form" {
		form := toolcall.NewForm(server, params.Text("message"), params["requestedSchema"])
		return request{call: form.Call, form: form}
	}
	if json.Unmarshal(params["requestedSchema"], &schema) != nil || meta.Kind != "mcp_tool_call" || meta.Tool == "" || len(schema.Properties) > 0 {
		return atTerminal(server + " has a question")
	}
	call := toolcall.Call{Tool: "mcp__" + server + "__" + meta.Tool, Args: meta.Input, Folder: folder}
	return request{call: call, responses: map[protocol.Decision]object{protocol.DecideAllow: {"action": "accept"}, protocol.DecideDeny: {"action": "decline"}}}
}

func questionRequest(params toolcall.Arguments) (r request) {
	r.call = toolcall.Call{Kind: toolcall.Question, Tool: hasAQuestion, Questions: toolcall.Questions(params["questions"])}
	if r.call.Questions == nil || json.Unmarshal(params["questions"], &r.questionIDs) != nil {
		return atTerminal(hasAQuestion)
	}
	return r
}
