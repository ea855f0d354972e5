// Package record keeps the decisions that were made on a dial, in two private files of JSON lines. docs/commands.md
// describes their format.
package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"agentdial/hostgo/internal/sys/home"
)

const (
	// format is the version of a line. Fields may be added without raising it.
	format = 1
	// fileBytes is the size at which the current file becomes the earlier one.
	fileBytes = 1 << 20

	currentFile = "decisions.jsonl"
	earlierFile = "decisions.1.jsonl"
)

// Append adds a line. Only the hub that holds the folder may call it.
func Append(dir home.Dir, decision home.Decision) error {
	decision.Version = format
	line, err := json.Marshal(decision)
	if err != nil {
		return err
	}
	if info, err := os.Stat(dir.Path(currentFile)); err == nil && info.Size()+int64(len(line)) >= fileBytes {
		if err := os.Rename(dir.Path(currentFile), dir.Path(earlierFile)); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(dir.Path(currentFile), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	if endsMidLine(file) {
		line = append([]byte("\n"), line...)
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// endsMidLine finds what a full disk or a power cut leaves, which must not spoil the next line.
func endsMidLine(file *os.File) bool {
	info, err := file.Stat()
	if err != nil {
		return false
	}
	var last [1]byte
	_, err = file.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}

// Read returns the decisions, oldest first, and counts the lines that are damaged or of a later version.
func Read(dir home.Dir) (decisions []home.Decision, unread int, err error) {
	place := map[string]int{}
	for _, name := range []string{earlierFile, currentFile} {
		data, err := os.ReadFile(dir.Path(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, 0, fmt.Errorf("reading the record: %w", err)
		}
		for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
			var decision home.Decision
			if len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			if json.Unmarshal(line, &decision) != nil || decision.Version != format {
				unread++
			} else if i, known := place[decision.ID]; known {
				decisions[i] = decision
			} else {
				place[decision.ID], decisions = len(decisions), append(decisions, decision)
			}
		}
	}
	return decisions, unread, nil
}
