package acp

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// errorPrefixes has the agents that end a failed turn as any other, with the error as their last words.
var errorPrefixes = map[string]string{"copilot": "Error: ", "goose": "Ran into this error: "}

// A session is one of the editor's threads.
type session struct {
	harness.Session
	id          string
	shown, used bool

	turns    int // how many prompts the agent has yet to answer
	stopped  bool
	spoken   []string // what the dial said during the turn
	activity string
	calls    map[string]toolCall // the unfinished ones, by id
	text     strings.Builder     // the agent's words since its last tool
	pause    bool                // A tool has ended, so the next words start a message.
	failure  string
}

func newSession(agent, id, folder string) *session {
	s := harness.NewSession(agent, id, folder, protocol.Capabilities[:]...)
	return &session{Session: s, id: id, calls: map[string]toolCall{}}
}

// configure reads the mode and model from a result or an update, in either of the ways that agents give them.
func (s *session) configure(from gjson.Result) {
	s.setMode(textOf(from, "modes.currentModeId"))
	for _, option := range from.Get("configOptions").Array() {
		switch option.Get("category").Str {
		case "mode":
			s.setMode(textOf(option, "currentValue"))
		case "model":
			s.Hello.Usage.Model = textOf(option, "currentValue")
		}
	}
	current := from.Get("models.currentModelId").Str
	for _, model := range from.Get("models.availableModels").Array() {
		if model.Get("modelId").Str == current {
			s.Hello.Usage.Model = textOf(model, "name")
		}
	}
}

// setMode keeps only the fragment of an id that is a URL.
func (s *session) setMode(id string) {
	s.Hello.Usage.Mode = cmp.Or(id[strings.LastIndex(id, "#")+1:], s.Hello.Usage.Mode)
}

func promptText(params gjson.Result) string {
	var text strings.Builder
	for _, block := range params.Get("prompt").Array() {
		switch block.Get("type").Str {
		case "text":
			text.WriteString(block.Get("text").Str)
		case "resource_link":
			text.WriteString("@" + block.Get("name").Str)
		}
	}
	return text.String()
}

func (p *proxy) startTurn(s *session, key, prompt string, fromEditor bool) {
	s.turns++
	s.shown, s.used, s.stopped, s.activity, s.failure = true, true, false, "", ""
	s.text.Reset()
	p.tell(s.Refresh(), s.Prompted(prompt))
	p.awaited[key] = func(reply message) bool {
		if s.turns--; s.turns == 0 && s.shown {
			p.closeCards(s)
			clear(s.calls)
			s.Hello.Progress = nil
			p.tell(s.Refresh(), s.ending(reply))
			p.promptIfIdle(s)
		}
		return fromEditor
	}
}

func (s *session) ending(reply message) protocol.Message {
	switch reason := reply.result.Get("stopReason").Str; {
	case s.stopped || reason == "cancelled":
		return s.Stopped()
	case reply.failure.Exists():
		cause := cmp.Or(reply.failure.Get("data.details").Str, reply.failure.Get("message").Str)
		return s.Failed(cmp.Or(gjson.Get(cause, "error.message").Str, cause)) // Some pass on the API's whole body.
	case s.failure != "":
		return s.Failed(s.failure)
	case reason == "refusal":
		return s.Failed("The agent refused to go on")
	case reason == "max_tokens" || reason == "max_turn_requests":
		return s.Failed("The turn reached its limit (" + reason + ")")
	}
	return s.Finished(s.text.String())
}

// promptIfIdle starts a turn with what the dial said. The editor shows the words, and never sees the reply.
func (p *proxy) promptIfIdle(s *session) {
	if s.turns > 0 || len(s.spoken) == 0 {
		return
	}
	words := strings.Join(s.spoken, "\n")
	id, block := p.newID(), object{"type": "text", "text": words}
	s.spoken = nil
	p.editor.notify("session/update", object{"sessionId": s.id, "update": object{"sessionUpdate": "user_message_chunk", "content": block}})
	p.agent.send(object{"id": id, "method": "session/prompt", "params": object{"sessionId": s.id, "prompt": []object{block}}})
	p.startTurn(s, keyOf(gjson.Result{Type: gjson.String, Str: id}), words, false)
}

func (p *proxy) newID() string {
	p.serial++
	return fmt.Sprint("agent-dial-", p.serial)
}

func (p *proxy) stop(s *session) {
	if s.turns == 0 {
		return // It ended meanwhile, and the hub is being told.
	}
	s.stopped, s.spoken = true, nil
	p.agent.notify("session/cancel", object{"sessionId": s.id})
	for key, r := range p.requests {
		if r.session == s {
			p.closeCard(key)
			p.settle(key, r, r.cancelled, false)
		}
	}
}

// update follows a session/update from a session, or from one of its subagents.
func (p *proxy) update(s *session, from string, update gjson.Result) {
	switch kind := update.Get("sessionUpdate").Str; {
	case kind == "subagent_update":
		if child := textOf(update, "sessionId"); p.sessions[child] == nil {
			p.sessions[child] = s
		}
	case kind == "tool_call" || kind == "tool_call_update":
		p.updateCall(s, update)
	case from != s.id:
	case kind == "agent_message_chunk":
		s.hear(update.Get("content.text").Str)
	case s.noteDetails(kind, update):
		p.describe(s)
	}
}

func (s *session) hear(text string) {
	if text == "" {
		return
	}
	if s.pause {
		s.text.Reset()
	}
	s.text.WriteString(text)
	s.pause, s.failure = false, ""
	// An error comes in one piece, where a model's own words come in many.
	if prefix, known := errorPrefixes[s.Hello.Harness]; known && strings.HasPrefix(text, prefix) {
		s.failure, _, _ = strings.Cut(text[len(prefix):], "\n")
	}
}

// noteDetails reports whether the update was one that describes the session.
func (s *session) noteDetails(kind string, update gjson.Result) bool {
	switch kind {
	case "usage_update":
		s.SetContext(update.Get("used").Num, update.Get("size").Num)
	case "current_mode_update":
		s.setMode(textOf(update, "currentModeId"))
	case "config_option_update":
		s.configure(update)
	case "session_info_update":
		s.SetTitle(cmp.Or(textOf(update, "title"), s.Hello.Title))
	case "plan":
		if steps := update.Get("entries.#").Num; steps > 0 && s.turns > 0 {
			s.Hello.Progress = new(100 * float64(len(update.Get(`entries.#(status=="completed")#`).Array())) / steps)
		}
	default:
		return false
	}
	return true
}

func (p *proxy) updateCall(s *session, update gjson.Result) {
	if s.turns == 0 {
		return
	}
	id := textOf(update, "toolCallId")
	isNew, call := update.Get("sessionUpdate").Str == "tool_call", s.calls[id].with(update)
	if s.calls[id] = call; call.finished {
		delete(s.calls, id)
	}
	if isNew {
		s.text.Reset()
	} else if call.finished {
		s.pause = true
		return
	}
	if activity := call.activity(); activity != s.activity && !s.stopped {
		s.activity = activity
		p.tell(s.Working(activity))
	}
}
