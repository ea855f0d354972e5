package opencode

import (
	"net/url"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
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
	c := r.translate(s.calls[r.Tool.CallID], in.folder)
	c.Subagent = s.parent != nil
	card, open := c.Request(), openRequest{s.root(), c.Questions}
	card.ID, card.RequestID = open.root.Hello.ID, r.ID
	in.show(open.root)
	in.requests[r.ID] = open
	in.Tell(card)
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
		in.Tell(protocol.QuestionClose{ID: open.root.Hello.ID, RequestID: id})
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
	switch {
	case open.items != nil:
		kind, body = "question", map[string]any{"answers": toolcall.Answers(open.items, m.Reply)}
	case m.Decision == protocol.DecideAllow:
		body = map[string]any{"reply": "once"}
	case m.Decision == protocol.DecideAlways:
		body = map[string]any{"reply": "always"}
	}
	path := strings.Join([]string{"", kind, url.PathEscape(m.RequestID), "reply"}, "/")
	in.Order(order{URL: path, Body: body, Late: map[string]string{"sessionID": open.root.id, "requestID": m.RequestID}})
}
