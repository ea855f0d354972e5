package modeltest

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// responses is OpenAI's Responses API. A tool in a namespace, as Codex has them, is called as "namespace.tool".
type responses struct{}

type responsesItem struct {
	Type, ID, Role, Phase, Name, Arguments string
	CallID                                 string `json:"call_id"`
	EncryptedContent                       string `json:"encrypted_content"`
	Content, Output, Summary               json.RawMessage
}

type responsesRequest struct {
	Model, Instructions string
	Stream              bool
	Store               *bool
	MaxOutputTokens     int `json:"max_output_tokens"`
	Reasoning           struct{ Effort string }
	Tools               []struct {
		Type, Name, Description string
		Strict                  *bool
		Parameters              json.RawMessage
	}
	Input []responsesItem
}

func (responses) key(r *http.Request) (string, bool) {
	return openAI{official: r.Host == "api.openai.com"}.key(r)
}

func (responses) parse(_ *http.Request, request *Request, issued *ledger) error {
	var body responsesRequest
	var refused refusals
	refused.decode(request.Body, &body)
	refused.unless(body.Model != "" && body.Stream, "model and stream are required")
	refused.unless(body.Store != nil && !*body.Store, "OpenAI would keep the conversation")
	refused.unless(body.MaxOutputTokens == 0 || body.MaxOutputTokens >= 16, "max_output_tokens must be at least 16")
	efforts := []string{"", "low", "medium", "high", "none"}
	switch {
	case isOneOf(body.Model, "gpt-4"):
		efforts = efforts[:1]
	case isOneOf(body.Model, "gpt-6-astra", "gpt-6.1-sol", Unreleased):
		efforts = efforts[:4]
	}
	refused.unless(slices.Contains(efforts, body.Reasoning.Effort), "Unsupported value: '%s' is not supported with the '%s' model",
		body.Reasoning.Effort, body.Model)
	request.Model, request.MaxTokens, request.System = body.Model, body.MaxOutputTokens, body.Instructions
	for _, tool := range body.Tools {
		refused.unless(tool.Type == "function" && tool.Strict != nil && !*tool.Strict, "a strict tool has no optional parameters")
		refused.declare(request, tool.Name, tool.Parameters)
	}
	for _, item := range body.Input {
		refused.unless(item.ID == "", "Item with id '%s' not found. Items are not persisted when store is false", item.ID)
		item.addTo(request, &refused)
	}
	refused.checkConversation(request.Messages)
	refused.checkThinking(request, issued, thinkingRules{oneTurn: true})
	return refused.err()
}

func (item responsesItem) addTo(request *Request, refused *refusals) {
	switch {
	case item.Type == "function_call_output":
		request.Messages = append(request.Messages, Message{Role: Tool, Text: refused.text(item.Output), answers: item.CallID})
		return
	case item.Role != "" && item.Role != Assistant:
		message := userMessage(refused.text(item.Content))
		message.Role = item.Role
		request.Messages = append(request.Messages, message)
		return
	}
	// A reply's reasoning, text and calls are items of their own.
	if len(request.Messages) == 0 || request.Last().Role != Assistant {
		request.Messages = append(request.Messages, Message{Role: Assistant})
	}
	reply := &request.Messages[len(request.Messages)-1]
	switch item.Type {
	case "reasoning":
		refused.unless(item.Summary != nil, "a reasoning item needs its summary")
		reply.Signatures = append(reply.Signatures, item.EncryptedContent)
	case "function_call":
		refused.unless(item.CallID != "" && len(item.CallID) <= 64, "call_id has 1 to 64 bytes")
		reply.Calls = append(reply.Calls, Call{item.Name, item.Arguments, item.CallID})
	default:
		refused.unless(slices.Contains([]string{"", "commentary", "final_answer"}, item.Phase), "no such phase")
		reply.Text += refused.text(item.Content)
	}
}

// Each item comes three times: as it is added and in deltas, when it is done, and in the last event.
func (responses) events(reply Reply) (body, ending []string) {
	response := object{"id": "resp_" + reply.id, "status": "in_progress", "error": nil, "incomplete_details": nil, "usage": nil}
	body = append(body, namedEvent("response.created", object{"response": response}))
	var output []object
	add := func(item object, member string, empty, whole any, delta, text string) {
		item[member] = empty
		body = append(body, namedEvent("response.output_item.added", object{"output_index": len(output), "item": item}))
		for _, piece := range pieces(text) {
			body = append(body, namedEvent(delta, object{"output_index": len(output), "item_id": item["id"], "delta": piece}))
		}
		item[member] = whole
		body = append(body, namedEvent("response.output_item.done", object{"output_index": len(output), "item": item}))
		output = append(output, item)
	}
	if reply.Thinking != "" {
		add(object{"type": "reasoning", "id": "rs_" + reply.id, "summary": []any{}}, "encrypted_content", "Sig", reply.signature, "", "")
	}
	if reply.Text != "" {
		item := object{"type": "message", "role": Assistant, "id": "msg_" + reply.id, "phase": "final_answer"}
		if len(reply.Calls) > 0 {
			item["phase"] = "commentary"
		}
		add(item, "content", []any{}, []object{{"type": "output_text", "text": reply.Text}}, "response.output_text.delta", reply.Text)
	}
	for _, call := range reply.Calls {
		item := object{"type": "function_call", "id": "fc_" + call.ID, "call_id": call.ID, "name": call.Name}
		if namespace, tool, found := strings.Cut(call.Name, "."); found {
			item["namespace"], item["name"] = namespace, tool
		}
		add(item, "arguments", "", call.Arguments, "response.function_call_arguments.delta", call.Arguments)
	}
	status := "completed"
	if reason := stopReason(reply, "", "", "max_output_tokens"); reason != "" && reason != nil {
		status, response["incomplete_details"] = "incomplete", object{"reason": reason}
	}
	response["status"], response["output"] = status, output
	response["usage"] = object{
		"input_tokens": InputTokens, "input_tokens_details": object{"cached_tokens": reply.cached},
		"output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens,
	}
	return body, []string{namedEvent("response."+status, object{"response": response})}
}
