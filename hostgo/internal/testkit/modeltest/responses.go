package modeltest

import (
	"encoding/json"
	"net/http"
	"strings"
)

// responses is OpenAI's Responses API, as far as Codex uses it. A tool in a namespace is called as "namespace.tool".
type responses struct{}

type responsesRequest struct {
	Model, Instructions string
	Tools               []struct{ Name string }
	Input               []struct {
		Type, Role, Name, Arguments string
		CallID                      string `json:"call_id"`
		Content, Output             json.RawMessage
	}
}

func (responses) key(r *http.Request) (string, bool) { return openAI{official: true}.key(r) }

func (responses) parse(_ *http.Request, request *Request, _ *ledger) error {
	var body responsesRequest
	var refused refusals
	refused.decode(request.Body, &body)
	request.Model, request.System = body.Model, body.Instructions
	for _, tool := range body.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	for _, item := range body.Input {
		switch item.Type {
		case "function_call":
			// A reply's text and calls are items of their own.
			if len(request.Messages) == 0 || request.Last().Role != Assistant {
				request.Messages = append(request.Messages, Message{Role: Assistant})
			}
			reply := &request.Messages[len(request.Messages)-1]
			reply.Calls = append(reply.Calls, Call{item.Name, item.Arguments, item.CallID})
		case "function_call_output":
			request.Messages = append(request.Messages, Message{Role: Tool, Text: refused.text(item.Output), answers: item.CallID})
		default:
			request.Messages = append(request.Messages, Message{Role: item.Role, Text: refused.text(item.Content)})
		}
	}
	refused.checkConversation(request.Messages)
	return refused.err()
}

func (responses) events(reply Reply) (body, ending []string) {
	response := object{"id": "resp_" + reply.id}
	body = append(body, namedEvent("response.created", object{"response": response}))
	add := func(item object) { body = append(body, namedEvent("response.output_item.done", object{"item": item})) }
	if reply.Text != "" {
		add(object{"type": "message", "role": Assistant, "id": "msg_" + reply.id, "content": []object{{"type": "output_text", "text": reply.Text}}})
	}
	for _, call := range reply.Calls {
		item := object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Arguments}
		if namespace, tool, found := strings.Cut(call.Name, "."); found {
			item["namespace"], item["name"] = namespace, tool
		}
		add(item)
	}
	return body, []string{namedEvent("response.completed", object{"response": response})}
}
