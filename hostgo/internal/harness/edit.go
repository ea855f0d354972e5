package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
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

// A Replacement is one of several edits that are each matched against the file as it is.
type Replacement struct{ Old, New string }

// ReplaceEachCard returns the approval of several replacements in one file.
func ReplaceEachCard(path string, edits []Replacement) protocol.Question {
	before, _ := readPlainFile(path)
	before = strings.ReplaceAll(before, "\r\n", "\n")
	var pairs []string
	var old, replacement strings.Builder
	exact := true
	for _, edit := range edits {
		exact = exact && edit.Old != "" && strings.Count(before, edit.Old) == 1
		pairs = append(pairs, edit.Old, edit.New)
		old.WriteString(endLine(edit.Old))
		replacement.WriteString(endLine(edit.New))
	}
	if exact {
		return editCard("Edit file", path, before, strings.NewReplacer(pairs...).Replace(before))
	}
	return editCard("Edit file", path, old.String(), replacement.String())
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

// LinkWarning returns a note if a path is a symbolic link or leads through one, as its name then hides which file is
// meant. A link in the root folder, such as macOS's /tmp, is the system's own.
func LinkWarning(path string) []string {
	for part, rest := path, ""; filepath.Dir(part) != filepath.Dir(filepath.Dir(part)); part = filepath.Dir(part) {
		if _, err := os.Readlink(part); err == nil {
			return []string{"A link to " + linkTarget(filepath.Join(linkTarget(part), rest))}
		}
		rest = filepath.Join(filepath.Base(part), rest)
	}
	return nil
}

// LineDiff returns a card's diff of two texts, and its counts. The library anchors on unique lines, which keeps it
// quick on huge files without giving up on one that has many changes.
func LineDiff(before, after string) (lines string, added, removed int) {
	return UnifiedDiff(string(diff.Diff("", []byte(before), "", []byte(after))))
}

// UnifiedDiff returns a card's diff, and its counts, from the unified diff of one file.
func UnifiedDiff(unified string) (lines string, added, removed int) {
	var out strings.Builder
	inHeader := true
	for line := range strings.Lines(unified) {
		if inHeader = inHeader && !strings.HasPrefix(line, "@@ -"); inHeader {
			continue
		}
		switch line[0] {
		case '+':
			added++
		case '-':
			removed++
		case '\\':
			continue // It only says that the last line has no line break.
		case '@':
			var start int
			if _, _ = fmt.Sscanf(line, "@@ -%d", &start); start <= 1 {
				continue
			}
			line = fmt.Sprintf("@ line %d\n", start)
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
