package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
)

// ollama is Ollama's own chat API, whose reply is a JSON document on each line.
type ollama struct{}

const ollamaDefaultContext = 4096

// errDropped stands for what Ollama does with no error, and no client can want.
var errDropped = errors.New("the oldest messages would be dropped in silence")

// tokensIn is a low estimate.
func tokensIn(body []byte) int { return len(body) / 4 }

type ollamaRequest struct {
	Model           string
	Stream          bool
	Truncate, Shift *bool
	Think           any
	Options         struct {
		Context int `json:"num_ctx"`
		Predict int `json:"num_predict"`
	}
	Tools    []openAITool
	Messages []struct {
		Role, Content, Thinking string
		ToolName                string `json:"tool_name"`
		ToolCallID              string `json:"tool_call_id"`
		ToolCalls               []struct {
			ID, Type string
			Function struct {
				Name      string
				Arguments json.RawMessage
			}
		} `json:"tool_calls"`
	}
}

func (ollama) key(r *http.Request) (string, bool) { return openAI{}.key(r) }

func (ollama) parse(_ *http.Request, request *Request, _ *ledger) error {
	var body ollamaRequest
	var refused refusals
	refused.decode(request.Body, &body)
	refused.unless(body.Model != "", "model is required")
	switch body.Think {
	case nil, false:
	case true, "low", "medium", "high":
		refused.unless(!isOneOf(body.Model, "llama3"), "%q does not support thinking", body.Model)
	default:
		refused.unless(false, "invalid think value: %v", body.Think)
	}
	if tokensIn(request.Body) > cmp.Or(body.Options.Context, ollamaDefaultContext) {
		refused.unless(body.Truncate != nil && !*body.Truncate, "%w", errDropped)
		refused.unless(false, "the prompt is longer than the context length currently available to the model")
	}
	request.Model, request.MaxTokens = body.Model, body.Options.Predict
	for _, tool := range body.Tools {
		tool.declare(request, &refused)
	}
	for _, sent := range body.Messages {
		message := Message{Role: sent.Role, Text: sent.Content, Thinking: sent.Thinking, Name: sent.ToolName, answers: sent.ToolCallID}
		for _, call := range sent.ToolCalls {
			message.Calls = append(message.Calls, Call{call.Function.Name, string(call.Function.Arguments), call.ID})
		}
		switch sent.Role {
		case "system":
			request.System += sent.Content
		case User:
			request.Messages = append(request.Messages, userMessage(sent.Content))
		default:
			refused.unless(sent.Role != Tool || sent.ToolName != "", "some templates need a result's tool_name")
			request.Messages = append(request.Messages, message)
		}
	}
	refused.checkConversation(request.Messages)
	return refused.err()
}

func (ollama) events(reply Reply) (body, ending []string) {
	line := func(member string, value any) object {
		message := object{"role": Assistant, "content": ""}
		message[member] = value
		return object{"model": "scripted", "created_at": "2027-01-01T08:30:00.123456789Z", "message": message, "done": false}
	}
	for _, piece := range pieces(reply.Thinking) {
		body = append(body, encode(line("thinking", piece))+"\n")
	}
	for _, piece := range pieces(reply.Text) {
		body = append(body, encode(line("content", piece))+"\n")
	}
	for i, call := range reply.Calls {
		arguments := json.RawMessage(cmp.Or(call.Arguments, "{}"))
		if !json.Valid(arguments) {
			return body, []string{encode(object{"error": "error parsing tool call: unexpected end of JSON input"}) + "\n"}
		}
		function := object{"index": i, "name": call.Name, "arguments": arguments}
		body = append(body, encode(line("tool_calls", []object{{"id": call.ID, "function": function}}))+"\n")
	}
	last := line("content", "")
	last["done"], last["done_reason"] = true, stopReason(reply, "stop", "stop", "length")
	last["prompt_eval_count"], last["eval_count"] = InputTokens, OutputTokens
	return body, []string{encode(last) + "\n"}
}
