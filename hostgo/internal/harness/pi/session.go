package pi

import (
	"encoding/json"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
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
	Input    toolcall.Arguments
}

type message struct {
	Content      json.RawMessage
	Model        string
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
	harness.Session
	last message
}

func (s *session) FromScript(line []byte) error {
	var e event
	if err := json.Unmarshal(line, &e); err != nil {
		return err
	}
	id := s.Hello.ID
	switch e.Type {
	case "session":
		s.Session = newSession(e)
		fallthrough
	case "session_info_changed":
		s.Hello.Name = redact.Text(e.Name)
		s.SetTitle(e.Name)
		s.Tell(s.Hello)
	case "agent_start", "prompt":
		s.Tell(s.Refresh(), s.Prompted(e.Message.text()))
	case "tool_call":
		s.Tell(s.Working(translate(e.ToolName, e.Input, s.Hello.Cwd).Activity()))
	case "ask":
		s.Tell(s.request(e))
	case "settled":
		s.Tell(protocol.QuestionClose{ID: id, RequestID: e.Request})
	case "late":
		s.Tell(protocol.AnswerLate{ID: id, RequestID: e.Request})
	case "agent_end":
		s.last, s.Hello.Usage.Model = e.Message, e.Message.Model // pi may still retry.
	case "agent_settled":
		s.Tell(s.Refresh(), s.ending(e.Aborted))
	}
	return nil
}

func newSession(e event) harness.Session {
	s := harness.NewSession(name, e.ID, e.Cwd, protocol.CapStop)
	if s.Hello.Headless = !e.HasUI; e.HasUI {
		s.Hello.Caps = append(s.Hello.Caps, protocol.CapPrompt)
	}
	if e.Gated {
		s.Hello.Caps = append(s.Hello.Caps, protocol.CapApprove)
	}
	return s
}

func (s *session) request(e event) protocol.Question {
	request := translate(e.ToolName, e.Input, s.Hello.Cwd).Request()
	request.ID, request.RequestID = s.Hello.ID, e.Request
	if s.Hello.Headless {
		request.Wait = new(int64(0)) // There is no dialog to answer meanwhile.
	}
	return request
}

func (s *session) ending(aborted bool) protocol.Message {
	switch {
	case aborted:
		return s.Stopped()
	case s.last.StopReason == "error":
		return s.Failed(s.last.ErrorMessage)
	}
	return s.Finished(s.last.text())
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
		if m.Decision != protocol.DecideAllow {
			settle.Refusal = harness.DeniedMessage
		}
		s.Order(settle)
	}
}
