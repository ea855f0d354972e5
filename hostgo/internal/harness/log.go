package harness

import (
	"io"
	"os"
	"path/filepath"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// tailBytes is how much of a log's end is searched for the last message.
const tailBytes = 4 * limits.AnswerBytes

// LogWatch lets the hub see Esc where that fires no hook, but adds a line with this value to the harness's log.
func LogWatch(log, field, value string) *protocol.Watch {
	if !filepath.IsAbs(log) {
		return nil
	}
	var size int64
	if info, err := os.Stat(log); err == nil {
		size = info.Size()
	}
	return &protocol.Watch{File: log, Field: field, Idle: []string{value}, From: &size}
}

// ReadTail returns the end of a harness's log, or nothing if that is no plain file.
func ReadTail(path string) []byte {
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
