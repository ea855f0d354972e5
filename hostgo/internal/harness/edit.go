package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"agentdial/hostgo/internal/limits"
	"agentdial/hostgo/internal/protocol"
)

// WriteCard returns the approval of a file's whole new content. It compares that with what is on disk, because
// writing over a file also removes lines.
func WriteCard(path, content string) protocol.Question {
	before, err := readPlainFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return editCard("Create file", path, "", content)
	}
	card := editCard("Overwrite file", path, before, content)
	if err != nil {
		card.Notes = append(card.Notes, "What is there now could not be read, so the lines removed are not counted")
	}
	return card
}

// ReplaceCard returns the approval of replacing text in a file, once or everywhere.
func ReplaceCard(path, old, replacement string, everywhere bool) protocol.Question {
	before, _ := readPlainFile(path)
	if !strings.Contains(before, old) {
		before = strings.ReplaceAll(before, "\r\n", "\n") // Harnesses match text whatever the file's line endings.
	}
	places := 0
	if old != "" {
		places = strings.Count(before, old)
	}
	if !everywhere {
		places = min(places, 1)
	}
	if places > 0 && places*len(replacement) <= limits.HookPayloadBytes {
		return editCard("Edit file", path, before, strings.Replace(before, old, replacement, places))
	}
	card := editCard("Edit file", path, endLine(old), endLine(replacement))
	if everywhere {
		card.Notes = append(card.Notes, "Replaces every occurrence; the counts are for one")
	}
	return card
}

func editCard(title, path, before, after string) protocol.Question {
	lines, added, removed := LineDiff(before, after)
	return protocol.Question{
		Questions: protocol.Approval(title),
		Detail:    fmt.Sprintf("%s\n+%d -%d lines", path, added, removed),
		Diff:      lines,
		Notes:     LinkWarning(path),
	}
}

// LinkWarning returns a note if a path is a symbolic link, as its name then hides which file is meant.
func LinkWarning(path string) []string {
	if _, err := os.Readlink(path); err != nil {
		return nil
	}
	return []string{"A link to " + linkTarget(path)}
}

// LineDiff returns a card's diff of two texts, and its counts. The library anchors on unique lines, which keeps it
// quick on huge files without giving up on one that has many changes.
func LineDiff(before, after string) (lines string, added, removed int) {
	_, hunks, _ := strings.Cut(string(diff.Diff("", []byte(before), "", []byte(after))), "\n+++ \n")
	var out strings.Builder
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '+':
			added++
		case '-':
			removed++
		case '\\':
			continue // It only says that the last line has no line break.
		case '@':
			start, _, _ := strings.Cut(strings.TrimPrefix(line, "@@ -"), ",")
			if start == "0" || start == "1" {
				continue
			}
			line = "@ line " + start + "\n"
		}
		out.WriteString(line)
	}
	return out.String(), added, removed
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// readPlainFile refuses pipes and devices, which could hang the hook or lose data by being read.
func readPlainFile(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > limits.HookPayloadBytes {
		return "", errors.New("not a plain file of a usual size")
	}
	data, err := os.ReadFile(path)
	return string(data), err
}
