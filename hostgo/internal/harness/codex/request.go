package codex

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

const (
	hasAQuestion = "Codex has a question"
	ofSubagent   = " (subagent)"
)

// A request is one of the server's, with its card.
type request struct {
	card protocol.Question
	// An approval has the response for each of its labels, and a question the id of each of its items.
	responses   map[string]object
	questionIDs []string
}

// response returns what to tell the server, or nil for an answer that the card did not offer.
func (r request) response(answers map[string]string) object {
	if r.questionIDs == nil {
		return r.responses[answers[protocol.DecisionKey]]
	}
	byID := object{}
	for i, id := range r.questionIDs {
		byID[id] = object{"answers": []string{answers[strconv.Itoa(i)]}}
	}
	return object{"answers": byID}
}

func atTerminal(title string) request { return request{card: harness.AtTerminal(title)} }

// readRequest reports false for a request that the terminal's program answers by itself. The subject is the item that
// it is about, if that was heard of.
func readRequest(m message, subject item, folder string) (r request, forAPerson bool) {
	var params harness.Arguments
	_ = json.Unmarshal(m.Params, &params)
	for key, value := range params {
		if string(value) == "null" || key == "environmentId" && string(value) == `"local"` {
			delete(params, key)
		}
	}
	// These say nothing of what would happen. The reason is the model's own account, which has no place beside Allow.
	for _, key := range []string{"threadId", "turnId", "itemId", "approvalId", "startedAtMs", "reason"} {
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

func decisions() map[string]object {
	// The terminal's No is "cancel", which also ends the turn. The dial has Stop for that.
	return map[string]object{protocol.Allow: {"decision": "accept"}, protocol.Deny: {"decision": "decline"}}
}

func commandRequest(params harness.Arguments) request {
	var offered []json.RawMessage
	_ = json.Unmarshal(params["availableDecisions"], &offered)
	for _, key := range []string{"availableDecisions", "commandActions", "proposedExecpolicyAmendment", "proposedNetworkPolicyAmendments"} {
		delete(params, key)
	}
	kind, command := cmp.Or(params.TakeText("kind"), "command"), script(params.TakeText("command"))
	r := request{card: commandCard(command, params.TakeText("cwd")), responses: decisions()}
	r.card.Notes, r.card.Preview = append(r.card.Notes, params.Notes()...), running(command)

	acceptable := len(offered) == 0
	for _, decision := range offered {
		acceptable = acceptable || string(decision) == `"accept"`
		var always struct {
			Rule struct {
				Prefix []string `json:"execpolicy_amendment"`
			} `json:"acceptWithExecpolicyAmendment"`
		}
		if json.Unmarshal(decision, &always) == nil && len(always.Rule.Prefix) > 0 {
			r.responses[protocol.Always] = object{"decision": always}
			r.card.Always = "Commands that start with\n" + harness.CommandLine(always.Rule.Prefix) + "\nOutside the sandbox, in all projects, from now on"
		}
	}
	if kind != "command" || command == "" || !acceptable {
		return atTerminal("Codex asks for permission")
	}
	return r
}

func changeRequest(params harness.Arguments, changes []change) request {
	if len(changes) == 0 {
		return atTerminal("Codex wants to edit files")
	}
	r := request{card: changesCard(changes), responses: decisions()}
	r.card.Notes, r.card.Preview = append(r.card.Notes, params.Notes()...), editing(changes)
	r.responses[protocol.Always] = object{"decision": "acceptForSession"}
	r.card.Always = "Every change to\n"
	for _, c := range changes {
		r.card.Always += strings.TrimSuffix(c.Path+"\n"+c.Kind.MovePath, "\n") + "\n"
	}
	r.card.Always += "Until this session ends"
	return r
}

// toolRequest reads the approval of an MCP tool, which comes as a form with no fields. A real form stays at the terminal.
func toolRequest(params harness.Arguments, folder string) request {
	var meta struct {
		Kind  string            `json:"codex_approval_kind"`
		Tool  string            `json:"tool_name"`
		Input harness.Arguments `json:"tool_params"`
	}
	var form struct{ Properties object }
	server := params.Text("serverName")
	if json.Unmarshal(params["_meta"], &meta) != nil || json.Unmarshal(params["requestedSchema"], &form) != nil ||
		meta.Kind != "mcp_tool_call" || meta.Tool == "" || len(form.Properties) > 0 {
		return atTerminal(server + " has a question")
	}
	tool := "mcp__" + server + "__" + meta.Tool
	card := harness.Card("Use tool", meta.Input.TakeRest(tool), folder)
	card.Preview = harness.Activity(tool, nil)
	return request{card: card, responses: map[string]object{protocol.Allow: {"action": "accept"}, protocol.Deny: {"action": "decline"}}}
}

func questionRequest(params harness.Arguments) (r request) {
	var questions []struct {
		ID, Question string
		IsSecret     bool
		Options      []struct{ Label, Description string }
	}
	if json.Unmarshal(params["questions"], &questions) != nil || len(questions) == 0 {
		return atTerminal(hasAQuestion)
	}
	for i, question := range questions {
		if question.IsSecret {
			return atTerminal(hasAQuestion)
		}
		// The id is no key, since "decision" would pass for an approval.
		item := protocol.Item{Key: strconv.Itoa(i), Q: question.Question}
		for _, option := range question.Options {
			item.Options, item.Hints = append(item.Options, option.Label), append(item.Hints, option.Description)
		}
		r.card.Questions, r.questionIDs = append(r.card.Questions, item), append(r.questionIDs, question.ID)
	}
	r.card.Preview = harness.Glance(questions[0].Question, hasAQuestion)
	return r
}
