package pi

import (
	"encoding/json"
	"maps"
	"net/url"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// card returns the approval of a tool call in a folder.
func card(tool string, args harness.Arguments, folder string) protocol.Question {
	rest := maps.Clone(args)
	var card protocol.Question
	var edits []harness.Arguments // A struct would also take "NEWTEXT", which pi does not.
	switch {
	case tool == "bash" || tool == "powershell":
		rest.TakeText("description") // The model's account of its command is not what will run.
		card = harness.Card("Run command", rest.TakeText("command"), folder)
	case tool == "write":
		card = harness.WriteCard(takePath(rest, folder), rest.TakeText("content"))
	case tool == "edit" && json.Unmarshal(rest["edits"], &edits) == nil:
		delete(rest, "edits")
		replacements := make([]harness.Replacement, len(edits))
		for i, edit := range edits {
			replacements[i] = harness.Replacement{Old: edit.Text("oldText"), New: edit.Text("newText")}
		}
		card = harness.ReplaceEachCard(takePath(rest, folder), replacements)
	default:
		card = harness.Card("Use tool", rest.TakeRest(tool), folder)
	}
	card.Notes, card.Preview = append(card.Notes, rest.Notes()...), harness.Activity(tool, args)
	return card
}

// takePath returns the file that pi means, which also takes a file URL for a path.
func takePath(args harness.Arguments, folder string) string {
	path := args.TakeText("path")
	if address, err := url.Parse(path); err == nil && strings.HasPrefix(path, "file://") {
		path = address.Path
	}
	return harness.WholePath(folder, path)
}
