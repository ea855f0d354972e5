package mockmodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// serveGemini speaks Gemini's generateContent. Only its streaming form carries a turn; the other is for side calls.
func (m *Model) serveGemini(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Contents []struct {
			Role  string
			Parts []struct {
				Text             string
				FunctionResponse json.RawMessage
			}
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if !strings.HasSuffix(r.PathValue("call"), ":streamGenerateContent") {
		fmt.Fprint(w, geminiResponse(Reply{Text: "{}"}))
		return
	}
	var conversation []message
	for _, content := range request.Contents {
		entry := message{fromModel: content.Role == "model"}
		for _, part := range content.Parts {
			entry.text += part.Text + string(part.FunctionResponse) + "\n"
		}
		conversation = append(conversation, entry)
	}
	if reply, wanted := m.replyTo(conversation, w, r); wanted {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: %s\n\n", geminiResponse(reply))
	}
}

func geminiResponse(reply Reply) string {
	var parts []object
	if reply.Text != "" {
		parts = append(parts, object{"text": reply.Text})
	}
	for _, call := range reply.Calls {
		parts = append(parts, object{"functionCall": object{"name": call.Tool, "args": call.Input}})
	}
	data, _ := json.Marshal(object{"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}}})
	return string(data)
}
