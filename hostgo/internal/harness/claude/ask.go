package claude

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strconv"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// The tools that are really a dialog. Claude Code takes an allow for them only together with their input.
const (
	questionTool = "AskUserQuestion"
	planTool     = "ExitPlanMode"
)

// ask puts a PermissionRequest on the dial. The terminal shows its own dialog meanwhile, and the first answer wins.
func (h *hook) ask(ctx context.Context) (*output, error) {
	if h.Tool == "" || h.Input == nil {
		return nil, errors.New("expected a tool_name and a tool_input")
	}
	if err := h.report(ctx); err != nil {
		return nil, err
	}
	if h.isStopped() {
		return h.refuseAndStop(ctx)
	}
	request := h.request()
	request.Tag, request.Hold, request.At = h.mailbox.Notes[h.callNote()], h.AgentID != "", h.at

	waiting, cancel := h.untilAnsweredAtTerminal(ctx)
	defer cancel()
	outcome, err := h.conn.Ask(waiting, request)
	switch {
	case err != nil:
		return nil, err
	case outcome.Reason == protocol.ReasonStopped && !h.answeredAtTerminal():
		return h.refuseAndStop(ctx)
	case outcome.Answers == nil:
		return nil, nil
	case h.answeredAtTerminal():
		return nil, h.send(ctx, protocol.AnswerLate{ID: h.id})
	case h.Tool == questionTool:
		return h.answer(request.Questions, outcome.Answers)
	}
	return h.decide(ctx, request, outcome.Answers[protocol.DecisionKey])
}

func (h *hook) refuseAndStop(ctx context.Context) (*output, error) {
	return decision{Behavior: "deny", Message: harness.StoppedMessage, Interrupt: true}.output(), h.markStopped(ctx)
}

func (h *hook) decide(ctx context.Context, request protocol.Question, choice string) (*output, error) {
	allow := decision{Behavior: "allow"}
	if h.Tool == planTool {
		allow.Input = h.Input
	}
	switch {
	case choice == protocol.Allow:
		return allow.output(), nil
	case choice == protocol.Always && request.Always != "":
		allow.Permissions = allowRules(h.Suggestions)
		return allow.output(), nil
	case choice == protocol.Deny:
		return decision{Behavior: "deny", Message: harness.DeniedMessage}.output(), h.send(ctx, h.note(noteDenied+request.Tag))
	}
	return nil, errors.New("the hub gave an answer that the card did not offer")
}

// answer files each choice under the text of its question, which is how Claude Code finds it.
func (h *hook) answer(items []protocol.Item, choices map[string]string) (*output, error) {
	answers := map[string]string{}
	for _, item := range items {
		answers[item.Q] = choices[item.Key]
	}
	input := maps.Clone(h.Input)
	var err error
	if input["answers"], err = json.Marshal(answers); err != nil {
		return nil, err
	}
	return decision{Behavior: "allow", Input: input}.output(), nil
}

// questionItems reads AskUserQuestion's input. Input of another shape gives a question with no options, for which the
// dial offers only the terminal.
func questionItems(input json.RawMessage) []protocol.Item {
	var questions []struct {
		Question    string
		MultiSelect bool
		Options     []struct{ Label, Description, Preview string }
	}
	if json.Unmarshal(input, &questions) != nil || len(questions) == 0 {
		return []protocol.Item{{Key: "0", Q: "Claude has a question"}}
	}
	items := make([]protocol.Item, len(questions))
	for i, question := range questions {
		// The text is no key, since the question "decision" would pass for an approval.
		items[i] = protocol.Item{Key: strconv.Itoa(i), Q: question.Question, Multi: question.MultiSelect}
		for _, option := range question.Options {
			items[i].Options = append(items[i].Options, option.Label)
			items[i].Hints = append(items[i].Hints, strings.Trim(option.Description+"\n"+option.Preview, "\n"))
		}
	}
	return items
}
