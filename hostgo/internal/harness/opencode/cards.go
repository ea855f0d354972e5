package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// card returns the approval of a permission. A request names only what its rule matches, so the call that raised it
// supplies the rest, such as a command's own folder.
func (r request) card(c call, folder string) protocol.Question {
	reason := r.reason(c)
	if c.Tool == "" {
		c = call{Tool: r.Permission, Args: r.Metadata}
	}
	rest := maps.Clone(c.Args)
	var card protocol.Question
	switch {
	case r.Metadata.Text("command") != "" && c.Tool == "bash":
		rest.TakeText("description") // The model's account of its command is not what will run.
		rest.TakeText("command")
		card = harness.Card("Run command", r.Metadata.Text("command"), harness.WholePath(folder, rest.TakeText("workdir")))
	case r.Permission == "edit" && r.Metadata.Text("diff") != "":
		card, rest = editCard(r.Metadata), nil
	case c.Tool == "read" && rest.Text("filePath") != "":
		path := harness.WholePath(folder, rest.TakeText("filePath"))
		card = protocol.Question{Questions: protocol.Approval("Read file"), Detail: path, Notes: harness.LinkWarning(path)}
	case c.Tool == "webfetch":
		card = harness.Card("Fetch URL", rest.TakeRest(rest.TakeText("url")), folder)
	default:
		card = harness.Card("Use tool", rest.TakeRest(c.Tool), folder)
	}
	card.Notes = append(append(card.Notes, reason...), rest.Notes()...)
	card.Always, card.Preview = r.describeAlways(), harness.Activity(c.Tool, c.Args)
	return card
}

// reason says why OpenCode asks, where that is not the tool itself.
func (r request) reason(c call) []string {
	patterns := strings.Join(r.Patterns, ", ")
	switch r.Permission {
	case c.Tool, "edit":
		return nil
	case "external_directory":
		return []string{"Reaches outside the project: " + patterns}
	}
	return []string{"Asks for " + r.Permission + ": " + patterns}
}

// describeAlways lists the rules that OpenCode would add. They hold for all its sessions in this folder.
func (r request) describeAlways() string {
	if len(r.Always) == 0 {
		return ""
	}
	var lines []string
	for _, pattern := range r.Always {
		if pattern == "*" {
			lines = append(lines, "Every use of "+r.Permission)
		} else {
			lines = append(lines, r.Permission+": "+pattern)
		}
	}
	return strings.Join(append(lines, "In this folder's sessions, until OpenCode restarts"), "\n")
}

// A fileChange is one of the files that a patch touches.
type fileChange struct{ FilePath, MovePath, Type, Patch string }

// editCard shows OpenCode's own diff, as only that knows where a loosely matched edit lands.
func editCard(metadata harness.Arguments) protocol.Question {
	var files []fileChange
	if json.Unmarshal(metadata["files"], &files) != nil || len(files) == 0 {
		files = []fileChange{{FilePath: metadata.Text("filepath"), Patch: metadata.Text("diff")}}
	}
	card := protocol.Question{Questions: protocol.Approval("Edit file")}
	var detail []string
	for _, file := range files {
		diff, added, removed := harness.UnifiedDiff(file.Patch)
		if len(files) > 1 {
			card.Questions, diff = protocol.Approval("Edit files"), fmt.Sprintf("@ %q\n%s", file.FilePath, diff)
		}
		card.Diff += diff
		detail = append(detail, file.FilePath, fmt.Sprintf("+%d -%d lines", added, removed))
		card.Notes = append(card.Notes, harness.LinkWarning(cmp.Or(file.MovePath, file.FilePath))...)
		if file.Type == "delete" {
			card.Notes = append(card.Notes, "Deletes "+file.FilePath)
		} else if file.MovePath != "" {
			card.Notes = append(card.Notes, "Moves "+file.FilePath+" to "+file.MovePath)
		}
	}
	card.Detail = strings.Join(detail, "\n")
	return card
}
