package modeltest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

type anthropic struct{}

type cacheControl struct{ Type string }

type anthropicBlock struct {
	Type                      string
	Text                      string
	Thinking, Signature, Data string
	ID, Name                  string
	Input                     json.RawMessage
	ToolUseID                 string `json:"tool_use_id"`
	Content                   json.RawMessage
	IsError                   bool          `json:"is_error"`
	CacheControl              *cacheControl `json:"cache_control"`
}

type anthropicMessage struct {
	Role    string
	Content json.RawMessage
	blocks  []anthropicBlock
}

// decode fills in the blocks from the content, which may be a string.
func (m *anthropicMessage) decode(refused *refusals) {
	if text := ""; json.Unmarshal(m.Content, &text) == nil {
		m.blocks = []anthropicBlock{{Type: "text", Text: text}}
	} else {
		refused.decode(m.Content, &m.blocks)
	}
}

type anthropicRequest struct {
	Model     string
	MaxTokens int `json:"max_tokens"`
	Stream    bool
	System    json.RawMessage
	Messages  []anthropicMessage
	Tools     []struct {
		Name, Description string
		InputSchema       json.RawMessage `json:"input_schema"`
	}
	Thinking struct {
		Type         string
		BudgetTokens int `json:"budget_tokens"`
	}
	OutputConfig struct{ Effort string } `json:"output_config"`
}

var anthropicID = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)

func (anthropic) key(r *http.Request) (string, bool) { return r.Header.Get("X-Api-Key"), true }

func (anthropic) parse(r *http.Request, request *Request, issued *ledger) error {
	var body anthropicRequest
	var refused refusals
	refused.decode(request.Body, &body)
	refused.unless(r.Header.Get("Anthropic-Version") == "2023-06-01", "anthropic-version is required")
	refused.unless(body.Model != "" && body.MaxTokens > 0 && body.Stream, "model, max_tokens and stream are required")
	refused.unless(body.MaxTokens <= anthropicMostTokens(body.Model), "max_tokens: %d is more than %s allows", body.MaxTokens, body.Model)
	refused.unless(bytes.Count(request.Body, []byte(`"cache_control":`)) <= 4, "at most 4 blocks may have cache_control")
	request.Model, request.MaxTokens, request.System = body.Model, body.MaxTokens, refused.text(body.System)
	for _, tool := range body.Tools {
		refused.declare(request, tool.Name, tool.InputSchema)
	}
	ids := map[string]bool{}
	for i := range body.Messages {
		message := &body.Messages[i]
		message.decode(&refused)
		refused.unless(len(message.blocks) > 0, "a message must have content")
		for _, block := range message.blocks {
			refused.unless(block.Type != "text" || strings.TrimSpace(block.Text) != "", "a text block must not be blank")
			refused.unless(block.CacheControl == nil || block.CacheControl.Type == "ephemeral", "cache_control must be ephemeral")
			request.uncached = block.CacheControl == nil // The last block decides.
			if block.Type == "tool_use" {
				refused.unless(anthropicID.MatchString(block.ID) && !ids[block.ID], "tool_use id %q is invalid or used twice", block.ID)
				ids[block.ID] = true
			}
		}
		if message.Role == Assistant {
			request.Messages = append(request.Messages, message.assistant(&refused))
		} else {
			request.Messages = append(request.Messages, message.user(&refused)...)
		}
	}
	body.checkThinkingMode(&refused)
	refused.checkConversation(request.Messages)
	refused.checkThinking(request, issued, thinkingRules{text: true, bound: bindsThinking(body.Model), droppable: true})
	return refused.err()
}

func (m *anthropicMessage) assistant(refused *refusals) Message {
	message := Message{Role: Assistant}
	for i, block := range m.blocks {
		switch block.Type {
		case "text":
			message.Text += block.Text
		case "thinking", "redacted_thinking":
			refused.unless(i < len(m.blocks)-1, "the final block of an assistant message cannot be thinking")
			message.Thinking += block.Thinking
			message.Signatures = append(message.Signatures, block.Signature+block.Data)
		case "tool_use":
			message.Calls = append(message.Calls, Call{block.Name, string(block.Input), block.ID})
		default:
			refused.unless(false, "an assistant has no %q block", block.Type)
		}
	}
	return message
}

func (m *anthropicMessage) user(refused *refusals) (messages []Message) {
	refused.unless(m.Role == User, "there is no role %q", m.Role)
	for _, block := range m.blocks {
		if block.Type == "tool_result" {
			result := refused.text(block.Content)
			refused.unless(!block.IsError || result != "", "content cannot be empty if is_error is true")
			messages = append(messages, Message{Role: Tool, Text: result, Error: block.IsError, answers: block.ToolUseID})
		} else {
			refused.unless(block.Type == "text", "a user has no %q block", block.Type)
			messages = append(messages, userMessage(block.Text))
		}
	}
	return messages
}

// bindsThinking reports whether a model has preserved thinking, as all do from Fable 5.1 and the 5.5 models on.
func bindsThinking(model string) bool {
	return isOneOf(model, "claude-fable-5-", "claude-opus-5-5", "claude-sonnet-5-5", "claude-haiku-5-5", Unreleased)
}

func anthropicMostTokens(model string) int {
	if strings.Contains(model, "-4-5") {
		return 64000
	}
	return 128000
}

func (b anthropicRequest) checkThinkingMode(refused *refusals) {
	budgeted := strings.Contains(b.Model, "-4-5")
	switch b.Thinking.Type {
	case "":
	case "disabled":
		refused.unless(!isOneOf(b.Model, "claude-fable", "claude-opus-5-5", "claude-sonnet-5-5", Unreleased),
			`"thinking.type.disabled" is not supported for this model`)
	case "between_tools":
		refused.unless(b.Model == "claude-sonnet-5-5", `"thinking.type.between_tools" is not supported for this model`)
	case "adaptive":
		refused.unless(!budgeted, "%s has no adaptive thinking", b.Model)
		refused.unless(slices.Contains([]string{"", "low", "medium", "high"}, b.OutputConfig.Effort), "no such effort")
	case "enabled":
		refused.unless(budgeted, "%s takes no budget", b.Model)
		refused.unless(b.Thinking.BudgetTokens >= 1024 && b.Thinking.BudgetTokens < b.MaxTokens,
			"budget_tokens must be at least 1024 and below max_tokens")
		// A turn goes back to the last user message that has no result in it.
		first := ""
		for _, message := range slices.Backward(b.Messages) {
			if len(message.blocks) == 0 || (message.Role == User && message.blocks[0].Type != "tool_result") {
				break
			} else if message.Role == Assistant {
				first = message.blocks[0].Type
			}
		}
		refused.unless(first == "" || strings.HasSuffix(first, "thinking"), "the assistant's turn must start with thinking")
	default:
		refused.unless(false, "there is no thinking of type %q", b.Thinking.Type)
	}
}

// namedEvent is an event whose type is also its name, as in the Messages and Responses APIs.
func namedEvent(name string, members object) string {
	members["type"] = name
	return fmt.Sprintf("event: %s\ndata: %s\n\n", name, encodeEvent(members))
}

func (anthropic) events(reply Reply) (body, ending []string) {
	const written = 15
	body = append(body, namedEvent("message_start", object{"message": object{
		"id": "msg_" + reply.id, "type": "message", "model": "scripted",
		"role": Assistant, "content": []any{}, "stop_reason": nil, "usage": object{
			"input_tokens": InputTokens - reply.cached - written, "cache_read_input_tokens": reply.cached,
			"cache_creation_input_tokens": written, "output_tokens": 1,
		},
	}}), namedEvent("ping", object{}))
	index := 0
	block := func(start object, delta, member, text string, more ...object) {
		body = append(body, namedEvent("content_block_start", object{"index": index, "content_block": start}))
		var deltas []object
		for _, piece := range pieces(text) {
			deltas = append(deltas, object{"type": delta, member: piece})
		}
		for _, delta := range append(deltas, more...) {
			body = append(body, namedEvent("content_block_delta", object{"index": index, "delta": delta}))
		}
		body = append(body, namedEvent("content_block_stop", object{"index": index}))
		index++
	}
	if reply.Thinking != "" {
		block(object{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", reply.Thinking,
			object{"type": "signature_delta", "signature": reply.signature})
	}
	if reply.Text != "" {
		block(object{"type": "text", "text": ""}, "text_delta", "text", reply.Text)
	}
	for _, call := range reply.Calls {
		block(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}},
			"input_json_delta", "partial_json", call.Arguments)
	}
	return body, []string{
		namedEvent("message_delta", object{
			"delta": object{"stop_reason": stopReason(reply, "end_turn", "tool_use", "max_tokens")},
			"usage": object{"output_tokens": OutputTokens},
		}),
		namedEvent("message_stop", object{}),
	}
}
