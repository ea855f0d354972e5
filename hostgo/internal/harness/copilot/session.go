package copilot

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// An event holds the fields that the dial reads from any of the session's events.
type event struct {
	Type    string
	AgentID string // set inside a subagent
	Data    struct {
		SessionID, Cwd, Title, NewMode, Model string
		Content                               any // text, or a completed form
		Source, Message                       string
		Aborted                               bool

		ToolName, ToolCallID string
		Arguments            json.RawMessage

		CurrentTokens, TokenLimit float64
		QuotaSnapshots            map[string]quota

		request
	}
}

type quota struct {
	IsUnlimitedEntitlement bool
	RemainingPercentage    float64
	ResetDate              string
}

// An order names one of the actions in extension.ts.
type order struct {
	Action string `json:"action"`
	Params object `json:"params"`
}

// A session is the one that an extension has joined. Copilot starts the extension anew for each.
type session struct {
	harness.Bridge
	harness.Session
	working   bool
	text      string           // the model's last words
	failure   protocol.Message // unless it has recovered
	subagents map[string]bool  // by their tool calls
	requests  map[string]func(protocol.Reply) order
}

// Translator implements harness.Bridged.
func (adapter) Translator(to harness.Bridge) harness.Translator {
	return &session{Bridge: to, subagents: map[string]bool{}, requests: map[string]func(protocol.Reply) order{}}
}

func (s *session) FromScript(line []byte) error {
	var e event
	if err := json.Unmarshal(line, &e); err != nil {
		return err
	}
	subject, change, _ := strings.Cut(e.Type, ".")
	switch {
	case e.Type == "start":
		s.Session = harness.NewSession(name, e.Data.SessionID, e.Data.Cwd, protocol.Capabilities[:]...)
		s.Own(&s.Session) // The hooks then stand back.
		s.Tell(s.Hello)
	case e.Type == "late":
		s.Tell(protocol.AnswerLate{ID: s.Hello.ID, RequestID: e.Data.RequestID})
	case subject == "subagent":
		if s.subagents[e.Data.ToolCallID] = true; change != "started" {
			delete(s.subagents, e.Data.ToolCallID)
		}
		s.Hello.Usage.Subagents = new(len(s.subagents))
		s.Tell(s.Hello)
	case change == "requested":
		s.ask(subject, e)
	case change == "completed":
		delete(s.requests, e.Data.RequestID)
		s.Tell(s.Settled(e.Data.RequestID))
	case e.AgentID == "" && s.noteDetails(e):
		s.Tell(s.Hello)
	case e.AgentID == "":
		s.followTurn(e)
	}
	return nil
}

// noteDetails reports whether the event was one that describes the session.
func (s *session) noteDetails(e event) bool {
	usage := &s.Hello.Usage
	switch e.Type {
	case "session.usage_info":
		s.SetContext(e.Data.CurrentTokens, e.Data.TokenLimit)
	case "session.title_changed":
		s.SetTitle(e.Data.Title)
	case "session.mode_changed":
		usage.Mode = e.Data.NewMode
	case "assistant.usage":
		usage.Model, usage.Quotas = cmp.Or(e.Data.Model, usage.Model), nil
		for _, name := range slices.Sorted(maps.Keys(e.Data.QuotaSnapshots)) {
			if q := e.Data.QuotaSnapshots[name]; !q.IsUnlimitedEntitlement {
				resets, _ := time.Parse(time.RFC3339, q.ResetDate)
				usage.Quotas = append(usage.Quotas, protocol.Quota{Name: name, Percent: 100 - q.RemainingPercentage, ResetsAt: resets})
			}
		}
	default:
		return false
	}
	return true
}

func (s *session) followTurn(e event) {
	content, _ := e.Data.Content.(string)
	switch e.Type {
	case "user.message":
		if e.Data.Source == "" || e.Data.Source == "user" {
			s.working, s.text, s.failure = true, "", nil
			s.Tell(s.Refresh(), s.Prompted(content))
		}
	case "assistant.turn_start":
		if !s.working { // A background task's report starts one too.
			s.working, s.text, s.failure = true, "", nil
			s.Tell(s.Prompted(""))
		}
	case "tool.execution_start":
		if s.text = ""; s.working {
			s.Tell(s.Working(tools.Call(e.Data.ToolName, arguments(e.Data.Arguments), s.Hello.Cwd).Activity()))
		}
	case "assistant.message":
		s.text, s.failure = cmp.Or(content, s.text), nil
	case "session.error":
		s.failure = s.Failed(e.Data.Message)
	case "assistant.idle", "session.idle": // The second would also wait for a server that runs in the background.
		if s.working && (len(s.subagents) == 0 || e.Type == "session.idle") {
			s.working = false
			s.Tell(s.Refresh(), s.ending(e.Data.Aborted))
		}
	}
}

func (s *session) ending(aborted bool) protocol.Message {
	if aborted {
		return s.Stopped()
	} else if s.failure != nil {
		return s.failure
	}
	return s.Finished(s.text)
}

func (s *session) FromHub(m protocol.Message) {
	switch m := m.(type) {
	case protocol.TurnStop:
		s.Order(order{Action: "abort"})
	case protocol.TurnSend:
		s.Order(order{"send", object{"prompt": m.Text}})
	case protocol.Answer:
		answer := s.requests[m.RequestID]
		switch delete(s.requests, m.RequestID); {
		case answer == nil:
			s.Tell(protocol.AnswerLate{ID: m.ID, RequestID: m.RequestID})
		case m.Stop:
			s.Order(order{Action: "abort"})
		default:
			s.Order(answer(m.Reply))
		}
	}
}

// Close says bye, as the hooks may have tied the session to Copilot's process.
func (s *session) Close() error {
	s.Tell(protocol.Bye{ID: s.Hello.ID})
	return nil
}
