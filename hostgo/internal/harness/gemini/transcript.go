package gemini

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// tailBytes is how much of a transcript's end is searched for the last message.
const tailBytes = 4 * limits.AnswerBytes

// cancelWatch lets the hub see Esc, which fires no hook but adds a line to the transcript.
func cancelWatch(transcript string) *protocol.Watch {
	if !filepath.IsAbs(transcript) {
		return nil
	}
	var size int64
	if info, err := os.Stat(transcript); err == nil {
		size = info.Size()
	}
	return &protocol.Watch{File: transcript, Field: "content", Idle: []string{"Request cancelled."}, From: &size}
}

// lastMessage returns what the model said last in this turn. The hook's own response strings together all that it
// said between its tools, and garbles a reply that was streamed in pieces, so that is only the fallback.
func lastMessage(transcript, response string) string {
	for _, line := range slices.Backward(bytes.Split(readTail(transcript), []byte("\n"))) {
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

func readTail(path string) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(info.Size()-tailBytes, 0), tailBytes))
	return data
}
