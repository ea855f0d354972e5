package claude

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/limits"
	"agentdial/hostgo/internal/protocol"
)

// activity returns the line that a tile shows while the tool runs.
func (p *payload) activity() string {
	line, text := "", p.Input.Text
	switch p.Tool {
	case "Bash", "PowerShell":
		line = "$ " + text("command")
	case "Read":
		line = "Reading " + filepath.Base(text("file_path"))
	case "Edit", "MultiEdit", "NotebookEdit":
		line = "Editing " + filepath.Base(cmp.Or(text("file_path"), text("notebook_path")))
	case "Write":
		line = "Writing " + filepath.Base(text("file_path"))
	case "Grep", "Glob", "WebSearch":
		line = "Searching for " + cmp.Or(text("pattern"), text("query"))
	case "WebFetch":
		line = "Fetching " + text("url")
	case "Agent", "Task":
		line = "Delegating: " + text("description")
	case questionTool:
		line = questionItems(p.Input["questions"])[0].Q
	case planTool:
		line = "Proposing a plan"
	}
	return harness.Glance(line, strings.ReplaceAll(strings.TrimPrefix(p.Tool, "mcp__"), "__", ": "))
}

// request returns the card of a PermissionRequest.
func (p *payload) request() protocol.Question {
	if p.Tool == questionTool {
		return protocol.Question{Questions: questionItems(p.Input["questions"]), Preview: p.activity()}
	}
	rest := maps.Clone(p.Input)
	card := p.approval(rest)
	if len(rest) > 0 {
		// They are notes, which a card sets apart, so that none can pose as part of a command. Past the card's size
		// they only need to stay too long.
		card.Notes = append(card.Notes, protocol.Prefix(rest.String(), 2*limits.CardBytes))
	}
	if p.AgentID != "" {
		card.Questions[0].Q += " (subagent)"
	}
	if p.Tool != planTool {
		card.Always = describeAlways(p.Suggestions)
	}
	card.Preview = p.activity()
	return card
}

// approval takes out of the arguments those that it shows, and those that change nothing.
func (p *payload) approval(args harness.Arguments) protocol.Question {
	switch p.Tool {
	case "Bash", "PowerShell":
		return p.commandCard(args)
	case "Write":
		return harness.WriteCard(p.takePath(args), args.TakeText("content"))
	case "Edit":
		return harness.ReplaceCard(p.takePath(args),
			args.TakeText("old_string"), args.TakeText("new_string"), args.TakeFlag("replace_all"))
	case "Read":
		path := p.takePath(args)
		return protocol.Question{Questions: protocol.Approval("Read file"), Detail: path, Notes: harness.LinkWarning(path)}
	case "WebFetch":
		return p.card("Fetch URL", withRest(args.TakeText("url"), args))
	case planTool:
		args.TakeText("planFilePath")
		return p.card("Approve plan", args.TakeText("plan"))
	}
	return p.card("Use tool", withRest(p.Tool, args))
}

func (p *payload) commandCard(args harness.Arguments) protocol.Question {
	// The model's account of its command is not what will run, so it has no place beside Allow.
	args.TakeText("description")
	card := p.card("Run command", args.TakeText("command"))
	if args.TakeFlag("dangerouslyDisableSandbox") {
		card.Notes = append(card.Notes, "Runs outside the sandbox")
	}
	if args.TakeFlag("run_in_background") {
		card.Notes = append(card.Notes, "Runs in the background")
	}
	return card
}

func (p *payload) card(title, detail string) protocol.Question {
	return protocol.Question{Questions: protocol.Approval(title), Detail: detail, Folder: harness.ShortPath(p.Cwd)}
}

// takePath returns a file's whole path, which also stands for the folder.
func (p *payload) takePath(args harness.Arguments) string {
	path := args.TakeText("file_path")
	if inside, found := strings.CutPrefix(path, "~/"); found {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, inside)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Cwd, path)
}

// withRest takes all the arguments that are left, and lists them under a first line.
func withRest(first string, args harness.Arguments) string {
	if len(args) == 0 {
		return first
	}
	defer clear(args)
	return first + "\n" + args.String()
}
