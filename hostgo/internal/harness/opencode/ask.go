package opencode

import (
	"net/url"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/protocol"
)

type openRequest struct {
	asker *session
	items []protocol.Item // nil for a permission
}

// ask puts a request on the dial. The terminal shows its own dialog meanwhile, and the first answer wins.
func (in *instance) ask(s *session, r request) {
	if in.headless {
		return // `opencode run` settles it at once.
	}
	c := r.translate(s.calls[r.Tool.CallID], in.folder)
	c.Subagent, c.TakesText, c.TakesStop = s.parent != nil, true, true
	in.show(s.root())
	in.requests[r.ID] = openRequest{s, c.Questions}
	in.Tell(s.root().Asking(r.ID, c.Request()))
}

func (in *instance) isAsking(s *session) bool {
	for _, open := range in.requests {
		if open.asker.root() == s {
			return true
		}
	}
	return false
}

func (in *instance) withdraw(id string) {
	if open, found := in.requests[id]; found {
		delete(in.requests, id)
		in.Tell(open.asker.root().Settled(id))
	}
}

// withdrawAll is for the end of a turn, at which OpenCode drops its requests without a word.
func (in *instance) withdrawAll(s *session) {
	for id, open := range in.requests {
		if open.asker == s {
			in.withdraw(id)
		}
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
	kind, body := "permission", map[string]any{"reply": "reject", "message": harness.Denial(m.Reply)}
	switch {
	case open.items != nil:
		kind, body = "question", map[string]any{"answers": toolcall.Answers(open.items, m.Reply)}
	case m.Stop && m.Text == "":
		delete(body, "message")
	case m.Decision == protocol.DecideAllow:
		body = map[string]any{"reply": "once"}
	case m.Decision == protocol.DecideAlways:
		body = map[string]any{"reply": "always"}
	}
	path := strings.Join([]string{"", kind, url.PathEscape(m.RequestID), "reply"}, "/")
	in.Order(order{URL: path, Body: body, Late: map[string]string{"sessionID": open.asker.id, "requestID": m.RequestID}})
	if m.Stop {
		in.stop(m.ID)
	}
}
