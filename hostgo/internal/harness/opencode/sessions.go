package opencode

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// An instance is OpenCode at work in one folder, with any number of sessions.
type instance struct {
	harness.Bridge
	folder   string
	headless bool
	sessions map[string]*session // by OpenCode's id
	requests map[string]openRequest
}

// A session has a tile unless it is a subagent's, whose work shows on its parent's.
type session struct {
	id, tile string
	parent   *session
	// described means that OpenCode has said whether it has a parent.
	described, shown, working bool

	choices choices
	variant string
	prompt  string
	calls   map[string]call // of this turn
	text    string          // the model's last words
	ending  protocol.Message
}

func (s *session) root() *session {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

func newInstance(to harness.Bridge) harness.Translator {
	return &instance{Bridge: to, sessions: map[string]*session{}, requests: map[string]openRequest{}}
}

func (in *instance) session(id string) *session {
	if in.sessions[id] == nil {
		in.sessions[id] = &session{id: id, tile: harness.SessionID(name, id), calls: map[string]call{}}
	}
	return in.sessions[id]
}

func (in *instance) FromScript(line []byte) error {
	var event struct {
		Type       string
		Properties properties
	}
	if err := json.Unmarshal(line, &event); err != nil {
		return err
	}
	p := event.Properties
	s := in.session(cmp.Or(p.SessionID, p.Call.SessionID, p.Info.ID))
	switch event.Type {
	case "start":
		in.folder, in.headless = p.Directory, p.Headless
	case "session.created", "session.updated":
		if s.described = true; p.Info.ParentID != "" {
			s.parent = in.session(p.Info.ParentID)
		}
	case "session.deleted":
		in.hide(s)
		delete(in.sessions, s.id)
	case "prompt":
		s.notePrompt(p)
	case "session.status":
		in.setWorking(s, p.Status.Type != "idle")
	case "tool":
		s.calls[p.Call.CallID], s.text = p.Call, ""
		in.showActivity(s.root(), harness.Activity(p.Call.Tool, p.Call.Args))
	case "message.part.updated":
		s.text, s.ending = p.Part.Text, nil // It has recovered from any error.
	case "session.error":
		s.noteError(p)
	case "permission.asked", "question.asked":
		in.ask(s, p.request)
	case "permission.replied", "question.replied", "question.rejected":
		in.withdraw(p.RequestID)
	case "late":
		in.Tell(protocol.AnswerLate{ID: s.root().tile, RequestID: p.RequestID})
	}
	return nil
}

func (s *session) notePrompt(p properties) {
	s.choices, s.variant = p.Message, p.Variant
	if i := slices.IndexFunc(p.Parts, func(p part) bool { return p.Type == "text" && !p.Synthetic }); i >= 0 {
		s.prompt = p.Parts[i].Text
	}
}

func (s *session) noteError(p properties) {
	s.ending = protocol.TurnError{ID: s.tile, Message: harness.Glance(p.Error.Data.Message, "The turn failed")}
	if p.Error.Name == "MessageAbortedError" {
		s.ending = protocol.TurnDone{ID: s.tile}
	}
}

// setWorking acts only on a change, as OpenCode repeats its status.
func (in *instance) setWorking(s *session, working bool) {
	if working == s.working || !s.described {
		return
	}
	s.working = working
	switch {
	case s.parent != nil:
	case working:
		in.show(s)
		in.Tell(protocol.TurnStarted{ID: s.tile, Text: harness.Glance(s.prompt, "Working"), Fresh: true})
	case s.ending != nil:
		in.Tell(s.ending)
	case s.text == "": // A rejection at the terminal ends the turn with no last words.
		in.Tell(protocol.TurnDone{ID: s.tile})
	default:
		in.Tell(protocol.Summary{ID: s.tile, Text: harness.Recap(s.text)})
	}
	s.prompt, s.text, s.ending = "", "", nil
	clear(s.calls)
}

func (in *instance) showActivity(s *session, activity string) {
	if s.working {
		in.Tell(protocol.TurnStarted{ID: s.tile, Text: activity})
	}
}

// show gives a session its tile. OpenCode never says that the person has left one, so the idle ones make way.
func (in *instance) show(s *session) {
	if s.shown {
		return
	}
	for _, other := range in.sessions {
		if !other.working && !in.isAsking(other) {
			in.hide(other)
		}
	}
	caps := []string{protocol.CapAnswer, protocol.CapApprove, protocol.CapStop, protocol.CapPrompt}
	if in.headless {
		caps = []string{protocol.CapStop}
	}
	s.shown = true
	in.Tell(protocol.Hello{ID: s.tile, Harness: name, Cwd: in.folder, Caps: caps, Headless: in.headless})
}

func (in *instance) hide(s *session) {
	if s.shown {
		s.shown = false
		in.Tell(protocol.Bye{ID: s.tile})
	}
}

func (in *instance) FromHub(m protocol.Message) {
	switch m := m.(type) {
	case protocol.TurnStop:
		if s := in.onTile(m.ID); s != nil {
			in.Order(order{URL: s.url("abort")})
		}
	case protocol.TurnSend:
		if s := in.onTile(m.ID); s != nil {
			in.Order(order{URL: s.url("prompt_async"), Body: struct {
				choices
				Variant string `json:"variant,omitempty"`
				Parts   []part `json:"parts"`
			}{s.choices, s.variant, []part{{Type: "text", Text: m.Text}}}})
		}
	case protocol.Answer:
		in.answer(m)
	case protocol.QuestionClose:
		delete(in.requests, m.RequestID)
	}
}

func (in *instance) onTile(tile string) *session {
	for _, s := range in.sessions {
		if s.tile == tile {
			return s
		}
	}
	return nil
}

func (s *session) url(action string) string { return "/session/" + url.PathEscape(s.id) + "/" + action }
