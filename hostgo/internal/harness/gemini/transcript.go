package gemini

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"agentdial/hostgo/internal/harness"
)

// lastMessage returns what the model said last in this turn. The hook's own response strings together all that it
// said between its tools, and garbles a reply that was streamed in pieces, so that is only the fallback.
func lastMessage(transcript, response string) string {
	for _, line := range slices.Backward(bytes.Split(harness.ReadTail(transcript), []byte("\n"))) {
		var entry struct{ Type, Content string }
		_ = json.Unmarshal(line, &entry) // The person's content is a list.
		if entry.Type == "user" {
			break
		} else if entry.Type == "gemini" && strings.TrimSpace(entry.Content) != "" {
			return entry.Content
		}
	}
	return response
}
