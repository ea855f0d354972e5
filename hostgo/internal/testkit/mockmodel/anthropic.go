package mockmodel

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

type object = map[string]any

// anthropicContent is a string, or a list of blocks that may hold content of their own.
type anthropicContent string

func (c *anthropicContent) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(c))
	}
	var blocks []struct{ Text, Content anthropicContent }
	err := json.Unmarshal(data, &blocks)
	for _, block := range blocks {
		*c += block.Text + block.Content + "\n"
	}
	return err
}

func (m *Model) serveAnthropic(w http.ResponseWriter, r *http.Request) {
	if reply, wanted := m.replyToMessages(w, r); wanted {
		w.Header().Set("Content-Type", "text/event-stream")
		m.streamAnthropic(w, reply)
	}
}

// replyToMessages returns the reply to stream, unless the request has failed or been given up.
func (m *Model) replyToMessages(w http.ResponseWriter, r *http.Request) (reply Reply, wanted bool) {
	var request struct {
		Tools    []json.RawMessage
		Messages []struct {
			Role    string
			Content anthropicContent
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return reply, false
	}
	// A request with no tools is a side call, such as one for a title.
	var conversation []message
	if len(request.Tools) > 0 {
		for _, entry := range request.Messages {
			conversation = append(conversation, message{entry.Role == "assistant", string(entry.Content)})
		}
	}
	return m.replyTo(conversation, w, r)
}

// replyTo waits for the reply's gate, and sends a refusal itself.
func (m *Model) replyTo(conversation []message, w http.ResponseWriter, r *http.Request) (reply Reply, wanted bool) {
	reply = m.reply(conversation)
	if !reply.await(r) {
		return reply, false
	}
	if reply.Refusal != "" {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		failure := object{"type": "invalid_request_error", "message": reply.Refusal}
		_ = json.NewEncoder(w).Encode(object{"type": "error", "error": failure})
		return reply, false
	}
	return reply, true
}

func (m *Model) streamAnthropic(w io.Writer, reply Reply) {
	send := func(kind string, event object) {
		event["type"] = kind
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
	}
	index := 0
	block := func(start, delta object) {
		send("content_block_start", object{"index": index, "content_block": start})
		send("content_block_delta", object{"index": index, "delta": delta})
		send("content_block_stop", object{"index": index})
		index++
	}

	usage := object{"input_tokens": 100, "output_tokens": 10}
	send("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", m.nextID()), "type": "message", "role": "assistant", "model": "mock",
		"content": []any{}, "usage": usage,
	}})
	if reply.Text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": reply.Text})
	}
	reason := "end_turn"
	for _, call := range reply.Calls {
		input, _ := json.Marshal(call.Input)
		block(object{"type": "tool_use", "id": fmt.Sprintf("toolu_%024d", m.nextID()), "name": call.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": string(input)})
		reason = "tool_use"
	}
	send("message_delta", object{"delta": object{"stop_reason": reason}, "usage": usage})
	send("message_stop", object{})
}
