package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

const patchTool = "apply_patch"

// A change is what a patch does to one file, as the server tells it.
type change struct {
	Path string
	Kind struct {
		Type     string // add, delete or update
		MovePath string `json:"move_path"`
	}
	// Diff is an added file's content, or an update's unified diff.
	Diff string
}

func editing(changes []change) string {
	names := make([]string, len(changes))
	for i, c := range changes {
		names[i] = filepath.Base(c.Path)
	}
	return harness.Glance("Editing "+strings.Join(names, ", "), "Edit")
}

// changesCard names every file with its counts before any diff, since an edit may be allowed without reading that.
func changesCard(changes []change) protocol.Question {
	if len(changes) == 1 {
		return changes[0].card()
	}
	all := protocol.Question{Questions: protocol.Approval(fmt.Sprintf("Change %d files", len(changes)))}
	var details, diffs []string
	for _, c := range changes {
		card := c.card()
		verb, _, _ := strings.Cut(card.Questions[0].Q, " ")
		details, diffs = append(details, verb+" "+card.Detail), append(diffs, "@ "+c.Path+"\n"+card.Diff)
		all.Notes = append(all.Notes, card.Notes...)
	}
	all.Detail, all.Diff = strings.Join(details, "\n"), strings.Join(diffs, "")
	return all
}

func (c change) card() protocol.Question {
	switch c.Kind.Type {
	case "add": // Codex writes over a file that is there.
		return harness.WriteCard(c.Path, c.Diff)
	case "delete":
		card := harness.WriteCard(c.Path, "")
		card.Questions = protocol.Approval("Delete file")
		return card
	}
	to := c.Kind.MovePath
	diff, added, removed := harness.UnifiedDiff(strings.TrimSuffix(c.Diff, "\n\nMoved to: "+to))
	title, path, notes := "Edit file", c.Path, harness.LinkWarning(c.Path)
	if to != "" {
		title, path, notes = "Move file", c.Path+"\nto "+to, append(notes, harness.LinkWarning(to)...)
		if _, err := os.Lstat(to); err == nil {
			notes = append(notes, "Overwrites "+to)
		}
	}
	detail := fmt.Sprintf("%s\n+%d -%d lines", path, added, removed)
	return protocol.Question{Questions: protocol.Approval(title), Detail: detail, Diff: diff, Notes: notes}
}

// patchCard is for a hook, which gets only the model's patch. One that is not plain to read is shown whole, as it is.
func patchCard(patch, folder string) protocol.Question {
	if changes, plain := parsePatch(patch, folder); plain {
		return changesCard(changes)
	}
	return harness.Card("Apply patch", patch, folder)
}

// parsePatch reads Codex's patch format strictly. Codex is more lenient, so whatever it might read otherwise, such as
// an indented header, is reported as not plain.
func parsePatch(patch, folder string) (changes []change, plain bool) {
	body, begins := strings.CutPrefix(strings.TrimSpace(patch), "*** Begin Patch\n")
	body, ends := strings.CutSuffix(body, "\n*** End Patch")
	if !begins || !ends {
		return nil, false
	}
	for _, section := range strings.Split("\n"+body, "\n*** ")[1:] {
		header, lines, _ := strings.Cut(section, "\n")
		verb, path, _ := strings.Cut(header, ": ")
		if path != strings.TrimSpace(path) || strings.HasPrefix(path, "~") {
			return nil, false
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		kind, opens := map[string]string{"Add File": "add", "Delete File": "delete", "Update File": "update"}[verb]
		switch {
		case opens:
			changes = append(changes, change{Path: path})
			changes[len(changes)-1].Kind.Type = kind
		case len(changes) == 0 || verb != "Move to" && header != "End of File":
			return nil, false
		case verb == "Move to":
			changes[len(changes)-1].Kind.MovePath = path
		}
		if !changes[len(changes)-1].takeLines(lines) {
			return nil, false
		}
	}
	return changes, strings.HasPrefix(body, "*** ")
}

// takeLines adds a patch's lines in the form that the server gives them, and reports whether they were plain.
func (c *change) takeLines(lines string) bool {
	const hunk = "@@ -0 @@\n" // A patch has no line numbers.
	var diff strings.Builder
	for line := range strings.Lines(lines) {
		line = strings.TrimSuffix(line, "\n") + "\n"
		switch isUpdate := c.Kind.Type == "update"; {
		case c.Kind.Type == "add" && line[0] == '+':
			diff.WriteString(line[1:])
		case !isUpdate || strings.HasPrefix(strings.TrimSpace(line), "***"):
			return false
		case strings.HasPrefix(line, "@@"):
		case strings.ContainsAny(line[:1], "+- \n"):
			diff.WriteString(line)
		default:
			return false
		}
	}
	if c.Kind.Type == "update" {
		c.Diff += hunk
	}
	c.Diff += diff.String()
	return true
}
