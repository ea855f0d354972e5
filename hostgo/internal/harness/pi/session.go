package pi

import (
	"encoding/json"
	"os"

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

	Usage        struct{ Tokens, ContextWindow float64 }
	Model, Title string

	Request  string
	ToolName string
	Input    toolcall.Arguments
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
	Stop    bool   `json:"stop,omitempty"`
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
		s.Own(&s.Session)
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
		request := s.request(e)
		if s.Tell(request); request.AtTerminal {
			s.Order(order{Do: "undecided", Request: e.Request})
		}
	case "settled":
		s.Tell(s.Settled(e.Request))
	case "ui_prompt_start":
		s.Tell(s.Asking(harness.DialogRequest, harness.AtTerminal(harness.Glance(e.Title, "Has a question"))))
	case "ui_prompt_end":
		s.Tell(s.DoneWaiting())
	case "usage":
		s.Hello.Usage, s.Hello.Forget = protocol.Usage{Model: e.Model}, nil
		if s.SetContext(e.Usage.Tokens, e.Usage.ContextWindow); s.Hello.Usage.ContextPercent == nil {
			s.Hello.Forget = []string{"usage.contextPercent"} // It is unknown after a compaction.
		}
		s.Tell(s.Hello)
	case "late":
		s.Tell(protocol.AnswerLate{ID: id, RequestID: e.Request})
	case "agent_end":
		s.last = e.Message // pi may still retry.
	case "agent_settled":
		s.Tell(s.Refresh(), s.ending(e.Aborted))
	}
	return nil
}

func newSession(e event) harness.Session {
	s := harness.NewSession(name, e.ID, e.Cwd, protocol.CapStop)
	if s.Hello.Headless = !e.HasUI; e.HasUI {
		s.Hello.Caps = append(s.Hello.Caps, protocol.CapPrompt)
	} else {
		s.Separate(os.Getppid()) // It may continue a session that a terminal has open.
	}
	if e.Gated {
		s.Hello.Caps = append(s.Hello.Caps, protocol.CapApprove)
	}
	return s
}

func (s *session) request(e event) protocol.Question {
	call := translate(e.ToolName, e.Input, s.Hello.Cwd)
	call.TakesText, call.TakesStop = true, true
	request := s.Asking(e.Request, call.Request())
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
			settle.Refusal, settle.Stop = harness.Denial(m.Reply), m.Stop
		}
		s.Order(settle)
	}
}
