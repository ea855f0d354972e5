package claude

import (
	"maps"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// activity returns the line that a tile shows while the tool runs.
func (p *payload) activity() string {
	switch p.Tool {
	case questionTool:
		return harness.Glance(questionItems(p.Input["questions"])[0].Q, p.Tool)
	case planTool:
		return harness.Glance("Proposing a plan", p.Tool)
	}
	return harness.Activity(p.Tool, p.Input)
}

// request returns the card of a PermissionRequest.
func (p *payload) request() protocol.Question {
	if p.Tool == questionTool {
		return protocol.Question{Questions: questionItems(p.Input["questions"]), Preview: p.activity()}
	}
	rest := maps.Clone(p.Input)
	card := p.approval(rest)
	card.Notes = append(card.Notes, rest.Notes()...)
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
		return harness.Card("Fetch URL", args.TakeRest(args.TakeText("url")), p.Cwd)
	case planTool:
		args.TakeText("planFilePath")
		return harness.Card("Approve plan", args.TakeText("plan"), p.Cwd)
	}
	return harness.Card("Use tool", args.TakeRest(p.Tool), p.Cwd)
}

func (p *payload) commandCard(args harness.Arguments) protocol.Question {
	// The model's account of its command is not what will run, so it has no place beside Allow.
	args.TakeText("description")
	card := harness.Card("Run command", args.TakeText("command"), p.Cwd)
	if args.TakeFlag("dangerouslyDisableSandbox") {
		card.Notes = append(card.Notes, "Runs outside the sandbox")
	}
	if args.TakeFlag("run_in_background") {
		card.Notes = append(card.Notes, "Runs in the background")
	}
	return card
}

// takePath returns a file's whole path, which also stands for the folder.
func (p *payload) takePath(args harness.Arguments) string {
	return harness.WholePath(p.Cwd, args.TakeText("file_path"))
}
