package acp

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/protocol"
)

const (
	permissionMethod = "session/request_permission"
	formMethod       = "elicitation/create"
)

// A request is one of the agent's, which the editor and the dial both show. The first answer wins.
type request struct {
	id      json.RawMessage
	card    string // its RequestID
	session *session
	// from is the session or subagent that asks, and call its tool call, if it has one.
	from, call string
	// result returns what the agent gets for a reply, or nil if the reply does not fit.
	result    func(protocol.Reply) object
	cancelled object
}

func (p *proxy) ask(m message) {
	from := m.params.Get("sessionId").Str
	s := p.sessions[from]
	if s == nil {
		return
	}
	r := &request{id: json.RawMessage(m.id.Raw), card: p.newID(), session: s, from: from}
	var card protocol.Question
	if m.method == formMethod {
		card = r.readForm(p.name, m.params)
	} else {
		card = r.readPermission(m.params)
	}
	card.ID, card.RequestID, card.Tag = s.Hello.ID, r.card, r.card
	p.closeCard(keyOf(m.id))
	p.requests[keyOf(m.id)], s.shown, s.used = r, true, true
	p.tell(s.Hello, card)
}

func (r *request) readForm(agent string, params gjson.Result) protocol.Question {
	form := toolcall.NewForm(agent, params.Get("message").Str, json.RawMessage(params.Get("requestedSchema").Raw))
	r.cancelled = object{"action": "cancel"}
	r.result = func(reply protocol.Reply) object {
		if content := form.Content(reply); content != nil {
			return object{"action": "accept", "content": content}
		}
		return nil
	}
	return form.Request()
}

func (r *request) readPermission(params gjson.Result) protocol.Question {
	asked := params.Get("toolCall")
	r.call, r.cancelled = asked.Get("toolCallId").Str, object{"outcome": object{"outcome": "cancelled"}}
	known := r.session.calls[r.call].beforeRequest().with(asked)
	options := func(kind string) []gjson.Result { return params.Get(`options.#(kind=="` + kind + `")#`).Array() }
	once, always, reject := options("allow_once"), options("allow_always"), options("reject_once")
	pick := func(among []gjson.Result) object {
		if len(among) == 0 {
			return nil
		}
		return object{"outcome": object{"outcome": "selected", "optionId": among[0].Get("optionId").Str}}
	}

	call := known.translate(r.session.Hello.Cwd)
	call.Subagent = r.from != r.session.id
	if len(always) > 0 && known.kind != "switch_mode" {
		call.Always = "The agent's own option: " + always[0].Get("name").Str
	}
	call.Questions = toolcall.Questions(json.RawMessage(asked.Get("_meta.qwenQuestions").Raw))
	r.result = func(reply protocol.Reply) object {
		switch {
		case reply.Decision == protocol.DecideDeny && len(reject) == 0:
			return r.cancelled // A reject_always would deny more than was asked.
		case reply.Decision == protocol.DecideDeny:
			return pick(reject)
		case reply.Decision == protocol.DecideAlways:
			return pick(always)
		case reply.Decision == protocol.DecidePick:
			return withAnswers(pick(once), toolcall.Answers(call.Questions, reply))
		}
		return pick(once)
	}
	if len(once) != 1 {
		return harness.AtTerminal(known.activity()) // Allow could mean none of the options, or any.
	}
	call.TakesStop = true
	card := call.Request()
	if call.Kind != toolcall.Question {
		card.Preview = known.activity()
	}
	return card
}

// withAnswers adds the field in which Qwen Code takes the answers to its questions.
func withAnswers(result object, answers [][]string) object {
	if result == nil || len(answers) == 0 {
		return nil
	}
	byIndex := object{}
	for i, labels := range answers {
		byIndex[strconv.Itoa(i)] = strings.Join(labels, protocol.LabelSeparator)
	}
	result["answers"] = byIndex
	return result
}

func (p *proxy) answeredOnDial(answer protocol.Answer) {
	for key, r := range p.requests {
		if r.card != answer.RequestID {
			continue
		}
		if answer.Stop && r.session.turns > 0 {
			p.stop(r.session)
		} else if result := r.result(answer.Reply); result != nil {
			delete(p.requests, key)
			p.settle(key, r, result, answer.Decision != protocol.DecideDeny)
		}
		return
	}
	p.tell(protocol.AnswerLate{ID: answer.ID, RequestID: answer.RequestID})
}

// settle answers the agent, and withdraws the editor's dialog. Zed then marks the call as cancelled, so its true
// status follows.
func (p *proxy) settle(key string, r *request, result object, runs bool) {
	p.withdrawn[key]++
	p.editor.notify("$/cancel_request", object{"requestId": r.id})
	if r.call != "" {
		update := object{"sessionUpdate": "tool_call_update", "toolCallId": r.call, "status": "failed"}
		if runs {
			update["status"] = "in_progress"
		}
		p.editor.notify("session/update", object{"sessionId": r.from, "update": update})
	}
	p.agent.send(object{"id": r.id, "result": result})
}

func (p *proxy) isAsked(key string) bool { return p.withdrawn[key] > 0 || p.requests[key] != nil }

// answeredInEditor reports whether the answer came first. If the agent has used an id again, the earlier reply
// belongs to the earlier request.
func (p *proxy) answeredInEditor(key string) (first bool) {
	if p.withdrawn[key] == 0 {
		p.closeCard(key)
		return true
	}
	if p.withdrawn[key]--; p.withdrawn[key] == 0 {
		delete(p.withdrawn, key)
	}
	return false
}

func (p *proxy) closeCard(key string) {
	if r := p.requests[key]; r != nil {
		delete(p.requests, key)
		p.tell(protocol.QuestionClose{ID: r.session.Hello.ID, RequestID: r.card})
	}
}

func (p *proxy) closeCards(s *session) {
	for key, r := range p.requests {
		if r.session == s {
			p.closeCard(key)
		}
	}
}
