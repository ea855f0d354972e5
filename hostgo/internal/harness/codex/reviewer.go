package codex

import (
	"bufio"
	"bytes"
	"errors"
	"os"
)

// reviewsItself reports whether Codex gives a thread's approvals to its automatic reviewer, and so to no person. No
// hook is told that, but the transcript has the settings of each turn, and each change to them.
func reviewsItself(transcript string) (automatic bool) {
	if info, err := os.Stat(transcript); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(transcript)
	if err != nil {
		return false
	}
	defer file.Close()
	// Inside a string, such as a tool's output, the quotes of these would be escaped.
	const headBytes, setting = 160, `"approvals_reviewer":"`
	kinds := [][]byte{[]byte(`"type":"turn_context"`), []byte(`"type":"thread_settings_applied"`)}
	for lines, atStart := bufio.NewReaderSize(file, 64<<10), true; err == nil || errors.Is(err, bufio.ErrBufferFull); atStart = err == nil {
		var line []byte
		line, err = lines.ReadSlice('\n')
		if head := line[:min(len(line), headBytes)]; atStart && (bytes.Contains(head, kinds[0]) || bytes.Contains(head, kinds[1])) {
			if _, reviewer, found := bytes.Cut(line, []byte(setting)); found {
				automatic = !bytes.HasPrefix(reviewer, []byte(`user"`))
			}
		}
	}
	return automatic
}
