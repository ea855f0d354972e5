package modeltest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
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
		ThinkingConfig  struct {
			ThinkingBudget *int
			ThinkingLevel  string
		}
	}
}

func (g gemini) older() bool { return strings.HasPrefix(g.model, "gemini-2") }

func (gemini) key(r *http.Request) (string, bool) { return r.Header.Get("X-Goog-Api-Key"), true }

func (g gemini) parse(r *http.Request, request *Request, issued *ledger) error {
	var body geminiRequest
	var refused refusals
	refused.decode(request.Body, &body)
	refused.unless(r.URL.Query().Get("alt") == "sse", "without alt=sse the reply is no event stream")
	request.Model, request.MaxTokens = g.model, body.GenerationConfig.MaxOutputTokens
	refused.unless(request.MaxTokens <= 65536, "maxOutputTokens must be at most 65536")
	g.checkThinkingMode(body, &refused)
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
	refused.checkThinking(request, issued, thinkingRules{})
	return refused.err()
}

func (g gemini) checkThinkingMode(body geminiRequest, refused *refusals) {
	config := body.GenerationConfig.ThinkingConfig
	refused.unless(config.ThinkingBudget == nil || config.ThinkingLevel == "", "set a thinking budget or a level, not both")
	refused.unless(!g.older() || config.ThinkingLevel == "", "Thinking level is not supported for this model")
	refused.unless(slices.Contains([]string{"", "minimal", "low", "medium", "high"}, config.ThinkingLevel), "no such thinking level")
	if isOneOf(g.model, "gemini-3.1-pro", "gemini-3.7-flash", "gemini-3.8-flash", Unreleased) {
		refused.unless(config.ThinkingLevel != "minimal", "Thinking level MINIMAL is not supported for this model")
		refused.unless(config.ThinkingBudget == nil || *config.ThinkingBudget != 0, "This model only works in thinking mode")
	}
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
			messages = append(messages, userMessage(*part.Text))
		default:
			refused.unless(false, "a part must have data")
		}
	}
	return messages
}

func geminiResponse(part object, finish any, cached int) string {
	candidate := object{"index": 0, "content": object{"role": "model", "parts": []object{part}}}
	if finish != nil {
		candidate["finishReason"] = finish
	}
	usage := object{
		"promptTokenCount": InputTokens, "cachedContentTokenCount": cached, "candidatesTokenCount": OutputTokens - 1, "thoughtsTokenCount": 1,
	}
	return encode(object{"candidates": []object{candidate}, "usageMetadata": usage})
}

// The signature goes on the first call, or else on an empty text at the end.
func (g gemini) events(reply Reply) (body, ending []string) {
	event := func(part object, finish any) string {
		return "data: " + geminiResponse(part, finish, reply.cached) + "\r\n\r\n"
	}
	signed := func(part object) object {
		if reply.signature != "" {
			part["thoughtSignature"], reply.signature = reply.signature, ""
		}
		return part
	}
	for _, piece := range pieces(reply.Thinking) {
		body = append(body, event(object{"text": piece, "thought": true}, nil))
	}
	for _, piece := range pieces(reply.Text) {
		body = append(body, event(object{"text": piece}, nil))
	}
	for _, call := range reply.Calls {
		arguments := json.RawMessage(cmp.Or(call.Arguments, "{}"))
		if !json.Valid(arguments) {
			return body, []string{event(object{"text": ""}, stopReason(reply, "", "MALFORMED_FUNCTION_CALL", "MAX_TOKENS"))}
		}
		function := object{"name": call.Name, "args": arguments}
		if !g.older() {
			function["id"] = call.ID
		}
		body = append(body, event(signed(object{"functionCall": function}), nil))
	}
	return body, []string{event(signed(object{"text": ""}), stopReason(reply, "STOP", "STOP", "MAX_TOKENS"))}
}
