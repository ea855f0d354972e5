package modeltest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
)

// gemini gives its calls ids, and wants them signed, unless the model is of the second generation.
type gemini struct {
	model string
}

var geminiPath = regexp.MustCompile(`^/v1beta/models/([^/:]+):streamGenerateContent$`)

const unsigned = "skip_thought_signature_validator"

type geminiPart struct {
	Text             *string
	Thought          bool
	ThoughtSignature string
	FunctionCall     *struct {
		ID, Name string
		Args     json.RawMessage
	}
	FunctionResponse *struct {
		ID, Name string
		Response struct{ Output, Error string }
	}
}

type geminiContent struct {
	Role  string
	Parts []geminiPart
}

type geminiRequest struct {
	SystemInstruction struct{ Parts []struct{ Text string } }
	Contents          []geminiContent
	Tools             []struct {
		FunctionDeclarations []struct {
			Name, Description    string
			ParametersJSONSchema json.RawMessage
		}
	}
	GenerationConfig struct {
		MaxOutputTokens int
		ThinkingConfig  struct{ ThinkingBudget int }
	}
}

func (g gemini) older() bool { return strings.HasPrefix(g.model, "gemini-2") }

func (gemini) key(r *http.Request) (string, bool) { return r.Header.Get("X-Goog-Api-Key"), true }

func (g gemini) parse(r *http.Request, request *Request, issued *ledger) error {
	var body geminiRequest
	var refused refusals
	refused.decode(request.Body, &body)
	refused.unless(r.URL.Query().Get("alt") == "sse", "without alt=sse the reply is no event stream")
	request.Model = g.model
	for _, part := range body.SystemInstruction.Parts {
		request.System += part.Text
	}
	for _, tool := range body.Tools {
		for _, function := range tool.FunctionDeclarations {
			refused.declare(request, function.Name, function.ParametersJSONSchema)
		}
	}
	calls := 0
	for _, content := range body.Contents {
		refused.unless(len(content.Parts) > 0, "contents.parts must not be empty")
		if content.Role == "model" {
			message := g.assistant(content, &refused)
			request.Messages, calls = append(request.Messages, message), len(message.Calls)
			continue
		}
		refused.unless(calls == 0 || len(content.Parts) == calls, "there must be as many response parts as call parts")
		request.Messages, calls = append(request.Messages, content.user(&refused)...), 0
	}
	refused.checkConversation(request.Messages)
	refused.checkThinking(request, issued, false)
	return refused.err()
}

func (g gemini) assistant(content geminiContent, refused *refusals) Message {
	message := Message{Role: Assistant}
	for _, part := range content.Parts {
		if part.ThoughtSignature != "" && part.ThoughtSignature != unsigned {
			message.Signatures = append(message.Signatures, part.ThoughtSignature)
		}
		switch call := part.FunctionCall; {
		case call != nil:
			refused.unless(g.older() || len(message.Calls) > 0 || part.ThoughtSignature != "",
				"function call %s is missing a thought_signature", call.Name)
			message.Calls = append(message.Calls, Call{call.Name, string(call.Args), call.ID})
		case part.Text == nil || *part.Text+part.ThoughtSignature == "":
			refused.unless(false, "a part must have data")
		case part.Thought:
			message.Thinking += *part.Text
		default:
			message.Text += *part.Text
		}
	}
	return message
}

func (c geminiContent) user(refused *refusals) (messages []Message) {
	refused.unless(c.Role == User, "there is no role %q", c.Role)
	for _, part := range c.Parts {
		switch result := part.FunctionResponse; {
		case result != nil:
			refused.unless(result.Name != "", "function_response.name must not be empty")
			messages = append(messages, Message{
				Role: Tool, Name: result.Name, answers: result.ID,
				Text: result.Response.Output + result.Response.Error, Error: result.Response.Error != "",
			})
		case part.Text != nil && *part.Text != "":
			messages = append(messages, Message{Role: User, Text: *part.Text})
		default:
			refused.unless(false, "a part must have data")
		}
	}
	return messages
}

func geminiEvent(part object, finish string) string {
	return "data: " + geminiResponse(part, finish) + "\r\n\r\n"
}

func geminiResponse(part object, finish string) string {
	candidate := object{"index": 0, "content": object{"role": "model", "parts": []object{part}}}
	if finish != "" {
		candidate["finishReason"] = finish
	}
	usage := object{"promptTokenCount": InputTokens, "candidatesTokenCount": OutputTokens - 1, "thoughtsTokenCount": 1}
	return encode(object{"candidates": []object{candidate}, "usageMetadata": usage})
}

// The signature goes on the first call, or else on an empty text at the end.
func (g gemini) events(reply Reply) (body, ending []string) {
	signed := func(part object) object {
		if reply.signature != "" {
			part["thoughtSignature"], reply.signature = reply.signature, ""
		}
		return part
	}
	for _, piece := range pieces(reply.Thinking) {
		body = append(body, geminiEvent(object{"text": piece, "thought": true}, ""))
	}
	for _, piece := range pieces(reply.Text) {
		body = append(body, geminiEvent(object{"text": piece}, ""))
	}
	for _, call := range reply.Calls {
		arguments := json.RawMessage(cmp.Or(call.Arguments, "{}"))
		if !json.Valid(arguments) {
			return body, []string{geminiEvent(object{"text": ""}, stopReason(reply, "", "MALFORMED_FUNCTION_CALL", "MAX_TOKENS"))}
		}
		function := object{"name": call.Name, "args": arguments}
		if !g.older() {
			function["id"] = call.ID
		}
		body = append(body, geminiEvent(signed(object{"functionCall": function}), ""))
	}
	return body, []string{geminiEvent(signed(object{"text": ""}), stopReason(reply, "STOP", "STOP", "MAX_TOKENS"))}
}
