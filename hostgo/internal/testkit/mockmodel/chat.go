package mockmodel

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// serveChat speaks OpenAI's chat completions, whose requests have the shape of Anthropic's as far as a script cares.
func (m *Model) serveChat(w http.ResponseWriter, r *http.Request) {
	reply, wanted := m.replyToMessages(w, r)
	if !wanted {
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(choice object) {
		choice["index"] = 0
		data, _ := json.Marshal(object{"id": "chat", "object": "chat.completion.chunk", "model": "mock", "choices": []object{choice}})
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
	send(object{"delta": object{"role": "assistant", "content": reply.Text}})
	reason := "stop"
	for i, call := range reply.Calls {
		arguments, _ := json.Marshal(call.Input)
		send(object{"delta": object{"tool_calls": []object{{
			"index": i, "id": fmt.Sprint("call_", m.nextID()), "type": "function",
			"function": object{"name": call.Tool, "arguments": string(arguments)},
		}}}})
		reason = "tool_calls"
	}
	send(object{"delta": object{}, "finish_reason": reason})
	fmt.Fprint(w, "data: [DONE]\n\n")
}
