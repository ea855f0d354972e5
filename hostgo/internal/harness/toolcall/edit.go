package toolcall

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// A Change is what a call does to one file, in whichever form the harness gives: the whole new Content, Replacements,
// a unified Diff, or Delete.
type Change struct {
	Path string
	// To is where the file moves, if it does.
	To     string
	Delete bool
	// Whole says that Content takes the place of all that is there.
	Whole   bool
	Content string
	// Replacements are each matched against the file as it is: once, or Everywhere.
	Replacements []Replacement
	Everywhere   bool
	Diff         string
}

// A Replacement puts New in the place of Old.
type Replacement struct{ Old, New string }

// describe compares the change with what is on disk, because writing over a file also removes lines.
func (c Change) describe() (protocol.FileEdit, []string) {
	file, notes := protocol.FileEdit{Path: c.Path, To: c.To, Action: "Edit"}, linkWarning(c.Path)
	switch {
	case c.Whole || c.Delete && c.Diff == "":
		before, err := readPlainFile(c.Path)
		file.Action, file.Diff = "Overwrite", LineDiff(before, c.Content)
		if errors.Is(err, fs.ErrNotExist) {
			file.Action = "Create"
		} else if err != nil {
			notes = append(notes, "What is there now could not be read, so the lines removed are not counted")
		}
	case c.Replacements != nil:
		var located bool
		if file.Diff, located = c.replace(); c.Everywhere && !located {
			notes = append(notes, "Replaces every occurrence; the counts are for one")
		}
	default:
		file.Diff = unifiedDiff(c.Diff, 0)
	}
	if c.Delete {
		file.Action = "Delete"
	} else if c.To != "" {
		file.Action, notes = "Move", append(notes, linkWarning(c.To)...)
		if _, err := os.Lstat(c.To); err == nil {
			notes = append(notes, "Overwrites "+c.To)
		}
	}
	return file, notes
}

// replace returns the diff against the file if it is certain where the replacements land, and otherwise their own.
func (c Change) replace() (diff string, located bool) {
	before, _ := readPlainFile(c.Path)
	var pairs []string
	var old, replacement strings.Builder
	located = true
	for _, r := range c.Replacements {
		if !strings.Contains(before, r.Old) {
			before = strings.ReplaceAll(before, "\r\n", "\n") // Harnesses match text whatever the file's line endings.
		}
		places := strings.Count(before, r.Old)
		located = located && r.Old != "" && (places == 1 || c.Everywhere && places > 1 && places*len(r.New) <= limits.RequestBytes)
		pairs = append(pairs, r.Old, r.New)
		old.WriteString(endLine(r.Old))
		replacement.WriteString(endLine(r.New))
	}
	if located {
		return LineDiff(before, strings.NewReplacer(pairs...).Replace(before)), true
	}
	return LineDiff(old.String(), replacement.String()), false
}

// linkWarning returns a note if a path is a symbolic link or leads through one, as its name then hides which file is
// meant. A link in the root folder, such as macOS's /tmp, is the system's own.
func linkWarning(path string) []string {
	for part, rest := path, ""; filepath.Dir(part) != filepath.Dir(filepath.Dir(part)); part = filepath.Dir(part) {
		if _, err := os.Readlink(part); err == nil {
			return []string{"A link to " + harness.LinkTarget(filepath.Join(harness.LinkTarget(part), rest))}
		}
		rest = filepath.Join(filepath.Base(part), rest)
	}
	return nil
}

// LineDiff returns the diff of two texts, as a protocol.FileEdit has it.
// The library anchors on unique lines, so it is quick on huge files and exact on those with many changes.
func LineDiff(before, after string) string {
	if before == "" && after != "" {
		var added strings.Builder
		added.Grow(len(after) + strings.Count(after, "\n") + len("+\n"))
		for line := range strings.Lines(after) {
			added.WriteString("+" + endLine(line))
		}
		return added.String()
	}
	// It takes ten times the memory of its input, so it gets only the part that differs, and the context.
	start, end := 0, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for start+end < min(len(before), len(after)) && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	const contextLines = 3
	for range contextLines + 1 {
		start = max(strings.LastIndexByte(before[:start], '\n'), 0)
		_, tail, _ := strings.Cut(before[len(before)-end:], "\n")
		end = len(tail)
	}
	if start > 0 {
		start++
	}
	unified := diff.Diff("", []byte(before[start:len(before)-end]), "", []byte(after[start:len(after)-end]))
	return unifiedDiff(string(unified), strings.Count(before[:start], "\n"))
}

// unifiedDiff returns the unified diff of one file in the form of LineDiff. Its line numbers leave out the skipped
// lines at the start.
func unifiedDiff(unified string, skipped int) string {
	var out strings.Builder
	out.Grow(len(unified))
	inHeader := true
	for line := range strings.Lines(unified) {
		if inHeader = inHeader && !strings.HasPrefix(line, "@@ -"); inHeader {
			continue
		}
		switch line[0] {
		case '\\':
			continue // It only says that the last line has no line break.
		case '@':
			var start int
			if _, _ = fmt.Sscanf(line, "@@ -%d", &start); start+skipped <= 1 {
				continue
			}
			line = fmt.Sprintf("@ line %d\n", start+skipped)
		}
		out.WriteString(line)
	}
	return out.String()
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
	if !info.Mode().IsRegular() || info.Size() > limits.RequestBytes {
		return "", errors.New("not a plain file of a usual size")
	}
	data, err := os.ReadFile(path)
	return string(data), err
}
