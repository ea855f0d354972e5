package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/protocol"
)

// asks reports whether the hook of an event waits for a person.
func asks(event string) bool { return event == "PermissionRequest" || event == "Elicitation" }

// ask puts a PermissionRequest on the dial. The terminal shows its own dialog meanwhile, and the first answer wins.
func (h *hook) ask(ctx context.Context) (*output, error) {
	if h.Tool == "" || h.Input == nil {
		return nil, errors.New("expected a tool_name and a tool_input")
	}
	if err := h.BeginRequest(ctx); err != nil {
		return nil, err
	}
	if h.isStopped() {
		return h.refuseAndStop(ctx)
	}
	request := h.Asking(cmp.Or(h.CallID, h.Mailbox.Notes[h.callNote()]), h.call().Request())
	if request.Kind == protocol.RequestEdit {
		h.Input = nil // It may be megabytes, and no answer needs it.
	}
	request.Hold = h.AgentID != "" && !h.Hello.Headless

	waiting, cancel := h.untilAnsweredAtTerminal(ctx)
	defer cancel()
	outcome, err := h.Ask(waiting, request)
	switch {
	case err != nil:
		return nil, err
	case outcome.Reason == protocol.ReasonStopped && !h.answeredAtTerminal():
		return h.refuseAndStop(ctx)
	case outcome.Decision == "":
		return nil, nil
	case h.answeredAtTerminal():
		return nil, h.Send(ctx, protocol.AnswerLate{ID: h.Hello.ID})
	}
	return h.decide(ctx, request, outcome.Reply)
}

// askForm puts an MCP server's form on the dial. The terminal shows none meanwhile, so the card is held only briefly.
func (h *hook) askForm(ctx context.Context) (*output, error) {
	if err := h.BeginRequest(ctx); err != nil {
		return nil, err
	}
	form := toolcall.NewForm(h.Server, h.Message, h.Schema)
	request := h.Asking(harness.DialogRequest, form.Request())
	request.Hold = !h.Hello.Headless
	outcome, err := h.Ask(ctx, request)
	if content := form.Content(outcome.Reply); content != nil {
		return &output{Specific: eventOutput{Event: "Elicitation", Action: "accept", Content: content}}, nil
	}
	return nil, err
}

func (h *hook) refuseAndStop(ctx context.Context) (*output, error) {
	return decision{Behavior: "deny", Message: harness.StoppedMessage, Interrupt: true}.output(), h.markStopped(ctx)
}

// decide sends the input back with a plan or an answer, since Claude Code ignores a bare allow for those.
func (h *hook) decide(ctx context.Context, request protocol.Question, reply protocol.Reply) (*output, error) {
	allow := decision{Behavior: "allow"}
	answers := toolcall.Answers(request.Questions, reply)
	switch {
	case answers != nil:
		byQuestion := map[string]string{}
		for i, item := range request.Questions {
			byQuestion[item.Q] = strings.Join(answers[i], ", ")
		}
		allow.Input = maps.Clone(h.Input)
		allow.Input["answers"], _ = json.Marshal(byQuestion)
	case reply.Decision == protocol.DecideDeny && reply.Stop:
		return decision{Behavior: "deny", Message: harness.Denial(reply), Interrupt: true}.output(), h.markStopped(ctx)
	case reply.Decision == protocol.DecideDeny:
		return decision{Behavior: "deny", Message: harness.Denial(reply)}.output(), h.Send(ctx, h.note(noteDenied+request.Tag))
	case reply.Decision == protocol.DecideAlways && request.Always != "":
		allow.Permissions = allowRules(h.Suggestions)
	case reply.Decision != protocol.DecideAllow || !request.IsApproval():
		return nil, errors.New("the hub gave an answer that the card did not offer")
	case request.Kind == protocol.RequestPlan:
		allow.Input = h.Input
	}
	return allow.output(), nil
}
