package pi

import (
	"encoding/json"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/redact"
)

// An event holds the fields of all that extension.ts sends.
type event struct {
	Type string

	ID, Name, Cwd string
	HasUI, Gated  bool

	Message message
	Aborted bool

	Request  string
	ToolName string
	Input    harness.Arguments
}

type message struct {
	Content      json.RawMessage
	StopReason   string
	ErrorMessage string
}

// text returns the words of the content, which is a string or a list of blocks.
func (m message) text() (text string) {
	var blocks []struct{ Text string }
	if json.Unmarshal(m.Content, &blocks) != nil {
		_ = json.Unmarshal(m.Content, &text)
	}
	for _, block := range blocks {
		text += block.Text + "\n"
	}
	return text
}

type order struct {
	Do      string `json:"do"`
	Text    string `json:"text,omitempty"`
	Request string `json:"request,omitempty"`
	Refusal string `json:"refusal,omitempty"`
}

// A session is one of pi's. Each has a bridge of its own, and lasts as long as that.
type session struct {
	harness.Bridge
	hello protocol.Hello
	last  message
}

func (s *session) FromScript(line []byte) error {
	var e event
	if err := json.Unmarshal(line, &e); err != nil {
		return err
	}
	id := s.hello.ID
	switch e.Type {
	case "session":
		s.hello = greeting(e)
		fallthrough
	case "session_info_changed":
		s.hello.Name = redact.Text(e.Name)
		s.Tell(s.hello)
	case "agent_start", "prompt":
		s.Tell(protocol.TurnStarted{ID: id, Text: harness.Glance(e.Message.text(), "Working"), Fresh: true})
	case "tool_call":
		s.Tell(protocol.TurnStarted{ID: id, Text: harness.Activity(e.ToolName, e.Input)})
	case "ask":
		s.Tell(s.request(e))
	case "settled":
		s.Tell(protocol.QuestionClose{ID: id, RequestID: e.Request})
	case "late":
		s.Tell(protocol.AnswerLate{ID: id, RequestID: e.Request})
	case "agent_end":
		s.last = e.Message // pi may still retry.
	case "agent_settled":
		s.Tell(s.ending(e.Aborted))
	}
	return nil
}

func greeting(e event) protocol.Hello {
	hello := protocol.Hello{
		ID: harness.SessionID(name, e.ID), Harness: name, Cwd: e.Cwd, Headless: !e.HasUI, Caps: []string{protocol.CapStop},
	}
	if e.HasUI {
		hello.Caps = append(hello.Caps, protocol.CapPrompt)
	}
	if e.Gated {
		hello.Caps = append(hello.Caps, protocol.CapApprove)
	}
	return hello
}

func (s *session) request(e event) protocol.Question {
	request := card(e.ToolName, e.Input, s.hello.Cwd)
	request.ID, request.RequestID = s.hello.ID, e.Request
	if s.hello.Headless {
		request.Wait = new(int64(0)) // There is no dialog to answer meanwhile.
	}
	return request
}

func (s *session) ending(aborted bool) protocol.Message {
	switch {
	case aborted:
		return protocol.TurnDone{ID: s.hello.ID}
	case s.last.StopReason == "error":
		return protocol.TurnError{ID: s.hello.ID, Message: harness.Glance(s.last.ErrorMessage, "The turn failed")}
	}
	return protocol.Summary{ID: s.hello.ID, Text: harness.Recap(s.last.text())}
}

func (s *session) FromHub(m protocol.Message) {
	switch m := m.(type) {
	case protocol.TurnStop:
		s.Order(order{Do: "stop"})
	case protocol.TurnSend:
		s.Order(order{Do: "prompt", Text: m.Text})
	case protocol.QuestionClose:
		s.Order(order{Do: "undecided", Request: m.RequestID})
	case protocol.Answer:
		settle := order{Do: "settle", Request: m.RequestID}
		if m.Answers[protocol.DecisionKey] != protocol.Allow {
			settle.Refusal = harness.DeniedMessage
		}
		s.Order(settle)
	}
}
