package opencode

import (
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"slices"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// An instance is OpenCode at work in one folder, with any number of sessions.
type instance struct {
	harness.Bridge
	name     string // the harness's
	folder   string
	headless bool
	sessions map[string]*session // by OpenCode's id
	requests map[string]openRequest
}

// A session has a tile unless it is a subagent's, whose work shows on its parent's.
type session struct {
	harness.Session
	id     string
	parent *session
	// described means that OpenCode has said whether it has a parent.
	described, shown, working bool

	choices choices
	variant string
	window  float64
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

func newInstance(name string, to harness.Bridge) harness.Translator {
	return &instance{Bridge: to, name: name, sessions: map[string]*session{}, requests: map[string]openRequest{}}
}

func (in *instance) session(id string) *session {
	if in.sessions[id] == nil {
		in.sessions[id] = &session{Session: harness.NewSession(in.name, id, in.folder), id: id, calls: map[string]call{}}
		if in.headless {
			in.sessions[id].Separate(os.Getppid()) // It may continue a session that a terminal has open.
		}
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
		if !strings.HasPrefix(p.Info.Title, "New session - ") { // That one only has the date.
			s.SetTitle(p.Info.Title)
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
		in.showActivity(s.root(), tools.Call(p.Call.Tool, p.Call.Args, in.folder).Activity())
	case "message.part.updated":
		in.notePart(s, p)
	case "params":
		if p.Agent == s.choices.Agent { // The title may come from another model.
			s.window = p.Window
		}
	case "session.error":
		s.noteError(p)
	case "permission.asked", "question.asked":
		in.ask(s, p.request)
	case "permission.replied", "question.replied", "question.rejected":
		in.withdraw(p.RequestID)
	case "late":
		in.Tell(protocol.AnswerLate{ID: s.root().Hello.ID, RequestID: p.RequestID})
	}
	return nil
}

func (s *session) notePrompt(p properties) {
	var model struct{ ModelID string }
	_ = json.Unmarshal(p.Message.Model, &model)
	s.choices, s.variant = p.Message, p.Variant
	s.Hello.Usage.Model, s.Hello.Usage.Mode = model.ModelID, p.Message.Agent
	if i := slices.IndexFunc(p.Parts, func(p part) bool { return p.Type == "text" && !p.Synthetic }); i >= 0 {
		s.prompt = p.Parts[i].Text
	}
}

func (in *instance) notePart(s *session, p properties) {
	if p.Part.Type == "text" {
		s.text, s.ending = p.Part.Text, nil // It has recovered from any error.
	} else if s.SetContext(p.Part.Tokens.Total, s.window); s.shown {
		in.Tell(s.Hello)
	}
}

func (s *session) noteError(p properties) {
	s.ending = s.Failed(p.Error.Data.Message)
	if p.Error.Name == "MessageAbortedError" {
		s.ending = s.Stopped()
	}
}

// setWorking acts only on a change, as OpenCode repeats its status.
func (in *instance) setWorking(s *session, working bool) {
	if working == s.working || !s.described {
		return
	}
	s.working = working
	root := s.root()
	root.Hello.Usage.Subagents = new(0)
	for _, other := range in.sessions {
		if other != root && other.root() == root && other.working {
			*root.Hello.Usage.Subagents++
		}
	}
	if !working {
		in.withdrawAll(s)
		clear(s.calls)
	}
	switch {
	case s == root && working:
		in.show(s)
		in.Tell(s.Prompted(s.prompt))
		s.prompt, s.text, s.ending = "", "", nil
	case !root.shown:
	case root.working:
		in.Tell(root.Hello)
	case *root.Hello.Usage.Subagents > 0:
		in.Tell(root.Hello, root.Working("Waiting for subagents"))
	case root.ending != nil:
		in.Tell(root.Refresh(), root.ending)
	case root.text == "": // A rejection at the terminal ends the turn with no last words.
		in.Tell(root.Refresh(), root.Stopped())
	default:
		in.Tell(root.Refresh(), root.Finished(root.text))
	}
}

func (in *instance) showActivity(s *session, activity string) {
	if s.working {
		in.Tell(s.Working(activity))
	}
}

// show gives a session its tile. OpenCode never says that the person has left one, so the idle ones make way.
func (in *instance) show(s *session) {
	for _, other := range in.sessions {
		if !s.shown && !other.working && !in.isAsking(other) {
			in.hide(other)
		}
	}
	caps := []string{protocol.CapAnswer, protocol.CapApprove, protocol.CapStop, protocol.CapPrompt}
	if in.headless {
		caps = []string{protocol.CapStop}
	}
	in.Own(&s.Session)
	s.shown, s.Hello.Caps, s.Hello.Headless = true, caps, in.headless
	in.Tell(s.Refresh())
}

func (in *instance) hide(s *session) {
	if s.shown {
		s.shown = false
		in.Tell(protocol.Bye{ID: s.Hello.ID})
	}
}

func (in *instance) FromHub(m protocol.Message) {
	switch m := m.(type) {
	case protocol.TurnStop:
		in.stop(m.ID)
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
	}
}

func (in *instance) stop(tile string) {
	for _, s := range in.sessions {
		if s.working && s.root().Hello.ID == tile {
			s.ending = s.Stopped()
			in.Order(order{URL: s.url("abort")})
		}
	}
}

func (in *instance) onTile(tile string) *session {
	for _, s := range in.sessions {
		if s.Hello.ID == tile {
			return s
		}
	}
	return nil
}

func (s *session) url(action string) string { return "/session/" + url.PathEscape(s.id) + "/" + action }
