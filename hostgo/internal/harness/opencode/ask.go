package opencode

import (
	"net/url"
	"strconv"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

type openRequest struct {
	root  *session
	items []protocol.Item // nil for a permission
}

// ask puts a request on the dial. The terminal shows its own dialog meanwhile, and the first answer wins.
func (in *instance) ask(s *session, r request) {
	if in.headless {
		return // `opencode run` settles it at once.
	}
	open := openRequest{root: s.root(), items: r.items()}
	card := protocol.Question{Questions: open.items}
	if open.items != nil {
		card.Preview = harness.Glance(open.items[0].Q, "question")
	} else if card = r.card(s.calls[r.Tool.CallID], in.folder); s.parent != nil {
		card.Questions[0].Q += " (subagent)"
	}
	card.ID, card.RequestID = open.root.tile, r.ID
	in.show(open.root)
	in.requests[r.ID] = open
	in.Tell(card)
}

func (r request) items() (items []protocol.Item) {
	for i, question := range r.Questions {
		item := protocol.Item{Key: strconv.Itoa(i), Q: question.Question, Multi: question.Multiple}
		for _, option := range question.Options {
			item.Options, item.Hints = append(item.Options, option.Label), append(item.Hints, option.Description)
		}
		items = append(items, item)
	}
	return items
}

func (in *instance) isAsking(s *session) bool {
	for _, open := range in.requests {
		if open.root == s {
			return true
		}
	}
	return false
}

func (in *instance) withdraw(id string) {
	if open, found := in.requests[id]; found {
		delete(in.requests, id)
		in.Tell(protocol.QuestionClose{ID: open.root.tile, RequestID: id})
	}
}

func (in *instance) answer(m protocol.Answer) {
	open, found := in.requests[m.RequestID]
	if !found {
		in.Tell(protocol.AnswerLate{ID: m.ID, RequestID: m.RequestID})
		return
	}
	delete(in.requests, m.RequestID)
	// A rejection with a message lets the turn go on.
	kind, body := "permission", map[string]any{"reply": "reject", "message": harness.DeniedMessage}
	switch choice := m.Answers[protocol.DecisionKey]; {
	case open.items != nil:
		answers := make([][]string, len(open.items))
		for i, item := range open.items {
			answers[i] = append([]string{}, harness.PickedLabels(item.Options, m.Answers[item.Key])...)
		}
		kind, body = "question", map[string]any{"answers": answers}
	case choice == protocol.Allow:
		body = map[string]any{"reply": "once"}
	case choice == protocol.Always:
		body = map[string]any{"reply": "always"}
	}
	path := strings.Join([]string{"", kind, url.PathEscape(m.RequestID), "reply"}, "/")
	in.Order(order{URL: path, Body: body, Late: map[string]string{"sessionID": open.root.id, "requestID": m.RequestID}})
}
