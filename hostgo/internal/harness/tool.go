package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// What a model is told.
const (
	DeniedMessage  = "Denied on the dial"
	StoppedMessage = "Stopped from the dial"
)

// Activity returns the line that a tile shows while a tool runs. Harnesses name their common tools much alike.
func Activity(tool string, args Arguments) string {
	line, text := "", args.Text
	file := filepath.Base(cmp.Or(text("file_path"), text("filePath"), text("notebook_path"), text("path")))
	switch strings.ToLower(tool) {
	case "bash", "powershell":
		line = "$ " + text("command")
	case "read":
		line = "Reading " + file
	case "edit", "multiedit", "notebookedit":
		line = "Editing " + file
	case "write":
		line = "Writing " + file
	case "grep", "glob", "find", "websearch":
		line = "Searching for " + cmp.Or(text("pattern"), text("query"))
	case "webfetch":
		line = "Fetching " + text("url")
	case "agent", "task":
		line = "Delegating: " + text("description")
	}
	return Glance(line, strings.ReplaceAll(strings.TrimPrefix(tool, "mcp__"), "__", ": "))
}

// Card returns the approval of something that happens in a folder.
func Card(title, detail, folder string) protocol.Question {
	return protocol.Question{Questions: protocol.Approval(title), Detail: detail, Folder: ShortPath(folder)}
}

// TakeRest takes all the arguments that are left, and lists them under a first line.
func (a Arguments) TakeRest(first string) string {
	if len(a) == 0 {
		return first
	}
	defer clear(a)
	return first + "\n" + a.String()
}

// Notes lists the arguments that a card had no place for. A card sets notes apart, so none can pose as part of a
// command. Past the card's size they only need to stay too long.
func (a Arguments) Notes() []string {
	if len(a) == 0 {
		return nil
	}
	return []string{protocol.Prefix(a.String(), 2*limits.CardBytes)}
}

// WholePath returns the path that a harness in a folder means by one that may be relative or start with ~.
func WholePath(folder, path string) string {
	if inside, found := strings.CutPrefix(path+"/", "~/"); found {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, inside)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// PickedLabels undoes the joining of an answer's labels, which may themselves hold the separator.
func PickedLabels(options []string, answer string) []string {
	if slices.Contains(options, answer) {
		return []string{answer}
	}
	for i, label := range options {
		if rest, found := strings.CutPrefix(answer, label+protocol.LabelSeparator); found {
			if others := PickedLabels(options[i+1:], rest); others != nil {
				return append([]string{label}, others...)
			}
		}
	}
	return nil
}
