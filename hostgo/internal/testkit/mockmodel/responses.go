package mockmodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// serveResponses speaks OpenAI's Responses API. A tool inside a namespace is called as "namespace.tool".
func (m *Model) serveResponses(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Tools []json.RawMessage
		Input []struct {
			Type, Role      string
			Content, Output anthropicContent
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var conversation []message
	wasModel := false
	for _, item := range request.Input {
		// One reply may be several items. A request with no tools is a side call, such as one for a title.
		isModel := item.Role == "assistant" || item.Type == "function_call"
		if len(request.Tools) > 0 && (!isModel || !wasModel) {
			conversation = append(conversation, message{isModel, string(item.Content + item.Output)})
		}
		wasModel = isModel
	}
	reply, wanted := m.replyTo(conversation, w, r)
	if !wanted {
		return
	}

	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind, key string, value object) {
		data, _ := json.Marshal(object{"type": kind, key: value})
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
	}
	response := object{"id": fmt.Sprint("resp_", m.nextID())}
	send("response.created", "response", response)
	for _, item := range m.responseItems(reply) {
		send("response.output_item.done", "item", item)
	}
	send("response.completed", "response", response)
}

func (m *Model) responseItems(reply Reply) (items []object) {
	if reply.Text != "" {
		items = append(items, object{
			"type": "message", "role": "assistant", "id": fmt.Sprint("msg_", m.nextID()),
			"content": []object{{"type": "output_text", "text": reply.Text}},
		})
	}
	for _, call := range reply.Calls {
		arguments, _ := json.Marshal(call.Input)
		item := object{"type": "function_call", "call_id": fmt.Sprint("call_", m.nextID()), "name": call.Tool, "arguments": string(arguments)}
		if namespace, tool, found := strings.Cut(call.Tool, "."); found {
			item["namespace"], item["name"] = namespace, tool
		}
		items = append(items, item)
	}
	return items
}
