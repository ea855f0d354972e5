package modeltest

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// openAI is Chat Completions at OpenAI itself, OpenRouter or Ollama, or else at a server that thinks in
// reasoning_content and wants it back.
type openAI struct{ official, router, ollama bool }

type openAIMessage struct {
	Role       string
	Content    *json.RawMessage
	ToolCallID string `json:"tool_call_id"`
	ToolCalls  []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
	ReasoningContent string `json:"reasoning_content"`
	ReasoningDetails []struct {
		Type, Text, Signature, Format string
		Index                         int
	} `json:"reasoning_details"`
}

type openAIRequest struct {
	Model         string
	Stream        bool
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	MaxTokens           int    `json:"max_tokens"`
	MaxCompletionTokens int    `json:"max_completion_tokens"`
	ReasoningEffort     string `json:"reasoning_effort"`
	Reasoning           *struct{ Effort string }
	Messages            []openAIMessage
	Tools               []openAITool
}

type openAITool struct {
	Type     string
	Function struct {
		Name, Description string
		Parameters        json.RawMessage
	}
}

func (t openAITool) declare(request *Request, refused *refusals) {
	refused.unless(t.Type == "function", "a tool's type must be function")
	refused.declare(request, t.Function.Name, t.Function.Parameters)
}

const routerFormat = "anthropic-claude-v1"

func (o openAI) key(r *http.Request) (string, bool) {
	header := r.Header.Get("Authorization")
	if key, ok := strings.CutPrefix(header, "Bearer "); ok || header == "" {
		return key, o.official || o.router
	}
	return "(not a bearer token)", true
}

func (o openAI) parse(_ *http.Request, request *Request, issued *ledger) error {
	var body openAIRequest
	var refused refusals
	refused.decode(request.Body, &body)
	refused.unless(body.Model != "" && body.Stream, "model and stream are required")
	refused.unless(!o.official || body.MaxTokens == 0, "max_tokens is not supported; use max_completion_tokens")
	refused.unless(body.Tools == nil || len(body.Tools) > 0, "tools must not be empty")
	o.checkEffort(body, &refused)
	refused.unless(!o.ollama || tokensIn(request.Body) <= ollamaDefaultContext, "%w", errDropped)
	request.Model, request.MaxTokens = body.Model, body.MaxTokens+body.MaxCompletionTokens
	for _, tool := range body.Tools {
		tool.declare(request, &refused)
	}
	for i, sent := range body.Messages {
		message := o.message(sent, &refused)
		if i == 0 && sent.Role == "system" {
			request.System = message.Text
			continue
		}
		refused.unless(i == 0 || sent.Role == Tool || sent.Role != body.Messages[i-1].Role, "roles must alternate")
		if len(message.Calls) > 0 && !o.official && !o.router {
			signed := issued.thoughts[issued.byCall[message.Calls[0].ID]]
			refused.unless(signed.model != body.Model || signed.text == message.Thinking, "reasoning_content must be passed back")
		}
		request.Messages = append(request.Messages, message)
	}
	refused.checkConversation(request.Messages)
	if o.router {
		refused.checkThinking(request, issued, thinkingRules{text: true})
	}
	return refused.err()
}

func (o openAI) checkEffort(body openAIRequest, refused *refusals) {
	refused.unless(o.router || body.Reasoning == nil, "unknown parameter: reasoning")
	refused.unless(slices.Contains([]string{"", "none", "low", "medium", "high"}, body.ReasoningEffort), "no such effort")
	if o.official && len(body.Tools) > 0 {
		// Up to 5.5 the default effort is none.
		unreasoning := body.ReasoningEffort == "none" || (body.ReasoningEffort == "" && isOneOf(body.Model, "gpt-4", "gpt-5.4"))
		refused.unless(unreasoning, "Function tools with reasoning_effort are not supported for %s in /v1/chat/completions", body.Model)
	}
	if o.router && body.Reasoning != nil {
		refused.unless(body.Reasoning.Effort != "none" || body.Model != Unreleased, "Reasoning is mandatory for this endpoint")
	}
}

func (o openAI) message(sent openAIMessage, refused *refusals) Message {
	message := Message{Role: sent.Role, Thinking: sent.ReasoningContent, answers: sent.ToolCallID}
	refused.unless(slices.Contains([]string{"system", User, Assistant, Tool}, sent.Role), "there is no role %q", sent.Role)
	refused.unless(sent.Content != nil || len(sent.ToolCalls) > 0, "a message needs content or tool_calls")
	refused.unless(sent.ToolCalls == nil || len(sent.ToolCalls) > 0, "tool_calls must not be empty")
	refused.unless(o.router || sent.ReasoningDetails == nil, "unknown member: reasoning_details")
	refused.unless(!o.official || sent.ReasoningContent == "", "unknown member: reasoning_content")
	if sent.Content != nil {
		message.Text = refused.text(*sent.Content)
	}
	if sent.Role == User {
		message = userMessage(message.Text)
	}
	for _, call := range sent.ToolCalls {
		refused.unless(call.Type == "function" && call.ID != "" && len(call.ID) <= 40, "a call needs its type, and an id of up to 40 bytes")
		message.Calls = append(message.Calls, Call{call.Function.Name, call.Function.Arguments, call.ID})
	}
	for _, detail := range sent.ReasoningDetails {
		refused.unless(detail.Type == "reasoning.text" && detail.Format == routerFormat, "reasoning_details have been changed")
		message.Thinking += detail.Text
		message.Signatures = append(message.Signatures, detail.Signature)
	}
	return message
}

func openAIChunk(delta object, finish any) string {
	return "data: " + encode(object{
		"id": "chatcmpl-0123456789abcdefghijklmnopqrs", "object": "chat.completion.chunk", "created": 1800000000,
		"model": "scripted", "system_fingerprint": "fp_0123456789",
		"choices": []object{{"index": 0, "delta": delta, "logprobs": nil, "finish_reason": finish}},
	}) + "\n\n"
}

func (o openAI) events(reply Reply) (body, ending []string) {
	add := func(delta object) { body = append(body, openAIChunk(delta, nil)) }
	details := func(member, text string) []object {
		return []object{{"type": "reasoning.text", member: text, "format": routerFormat, "index": 0}}
	}
	add(object{"role": Assistant, "content": ""})
	for _, piece := range pieces(reply.Thinking) {
		if o.router {
			add(object{"reasoning": piece, "reasoning_details": details("text", piece)})
		} else if !o.official {
			add(object{"reasoning_content": piece})
		}
	}
	if o.router && reply.signature != "" {
		body = append(body, ": OPENROUTER PROCESSING\n\n")
		add(object{"reasoning_details": details("signature", reply.signature)})
	}
	for _, piece := range pieces(reply.Text) {
		add(object{"content": piece})
	}
	for i, call := range reply.Calls {
		add(object{"tool_calls": []object{{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": ""}}}})
		for _, piece := range pieces(call.Arguments) {
			add(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
	}
	usage := object{"choices": []any{}, "usage": object{
		"prompt_tokens": InputTokens, "prompt_tokens_details": object{"cached_tokens": reply.cached}, "completion_tokens": OutputTokens,
	}}
	return body, []string{
		openAIChunk(object{}, stopReason(reply, "stop", "tool_calls", "length")),
		"data: " + encode(usage) + "\n\n",
		"data: [DONE]\n\n",
	}
}
