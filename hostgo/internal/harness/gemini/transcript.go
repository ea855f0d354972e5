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
)

// tailBytes is how much of a transcript's end is searched for the last message.
const tailBytes = 256 << 10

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

// lastMessage returns the end of a turn's response, which strings together all that the model said between its tools.
// Only the transcript tells where the last message starts. If it does not, the whole response will do.
func lastMessage(transcript, response string) string {
	for _, line := range slices.Backward(bytes.Split(readTail(transcript), []byte("\n"))) {
		var entry struct{ Type, Content string }
		if json.Unmarshal(line, &entry) != nil || entry.Type != "gemini" {
			continue
		}
		if last := strings.TrimSpace(entry.Content); last != "" && strings.HasSuffix(strings.TrimSpace(response), last) {
			return last
		}
		break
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
