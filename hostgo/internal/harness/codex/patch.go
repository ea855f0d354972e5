package codex

import (
	"path/filepath"
	"strings"

	"agentdial/hostgo/internal/harness/toolcall"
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

func editCall(changes []change) toolcall.Call {
	call := toolcall.Call{Kind: toolcall.Edit, Tool: "Edit"}
	for _, c := range changes {
		file := toolcall.Change{Path: c.Path, To: c.Kind.MovePath, Delete: c.Kind.Type == "delete"}
		if file.Whole = c.Kind.Type == "add"; file.Whole { // Codex writes over a file that is there.
			file.Content = c.Diff
		} else if !file.Delete {
			file.Diff = strings.TrimSuffix(c.Diff, "\n\nMoved to: "+file.To)
		}
		call.Changes = append(call.Changes, file)
	}
	return call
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
