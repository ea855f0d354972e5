package toolcall

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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
	var pairs, old, replacement []string
	located = true
	for _, r := range c.Replacements {
		if !strings.Contains(before, r.Old) {
			before = strings.ReplaceAll(before, "\r\n", "\n") // Harnesses match text whatever the file's line endings.
		}
		places := strings.Count(before, r.Old)
		located = located && r.Old != "" && (places == 1 || c.Everywhere && places > 1 && places*len(r.New) <= limits.RequestBytes)
		pairs, old, replacement = append(pairs, r.Old, r.New), append(old, r.Old), append(replacement, r.New)
	}
	switch {
	case !located:
		return LineDiff(joinLines(old), joinLines(replacement)), false
	case len(old) == 1: // A Replacer's tables take eight times the size of its pattern.
		return LineDiff(before, strings.ReplaceAll(before, old[0], replacement[0])), true
	}
	return LineDiff(before, strings.NewReplacer(pairs...).Replace(before)), true
}

func joinLines(texts []string) (joined string) {
	for _, text := range texts {
		joined += endLine(text)
	}
	return joined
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

// readPlainFile refuses pipes and devices, which could hang the hook or lose data by being read.
func readPlainFile(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > limits.RequestBytes {
		return "", errors.New("not a plain file of a usual size")
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder // Bytes would have to be copied into a string.
	text.Grow(int(info.Size()))
	_, err = io.Copy(&text, file)
	return text.String(), err
}
