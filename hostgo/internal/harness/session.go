package harness

import (
	"math"
	"strings"

	"agentdial/hostgo/internal/protocol"
)

// A Session makes the messages about one of a harness's sessions. They carry whole text, or none if the person is
// Discreet, and the time in Hello.At.
type Session struct{ Hello protocol.Hello }

// NewSession returns a session that runs in a folder, at this process's terminal.
func NewSession(harness, id, folder string, caps ...string) Session {
	return Session{protocol.Hello{ID: SessionID(harness, id), Harness: harness, Cwd: folder, Caps: caps, Details: Locate(folder)}}
}

// Refresh reads the branch again, which a turn may have changed, and returns the Hello.
func (s *Session) Refresh() protocol.Hello {
	s.Hello.Branch = Branch(s.Hello.Cwd)
	return s.Hello
}

// SetTitle keeps the harness's own name for the conversation.
func (s *Session) SetTitle(title string) { s.Hello.Title = Glance(title, "") }

// Prompted returns the first event of a turn.
func (s Session) Prompted(prompt string) protocol.TurnStarted {
	prompt = ownWords(prompt)
	started := s.Working(Glance(prompt, "Working"))
	started.Fresh, started.Prompt = true, unlessDiscreet(prompt)
	return started
}

// Working returns the event that sets the activity line.
func (s Session) Working(activity string) protocol.TurnStarted {
	return protocol.TurnStarted{ID: s.Hello.ID, Text: activity, At: s.Hello.At}
}

// Finished returns the event that ends a turn with the model's last message.
func (s Session) Finished(markdown string) protocol.Summary {
	summary := protocol.Summary{ID: s.Hello.ID, Answer: unlessDiscreet(strings.TrimSpace(markdown)), At: s.Hello.At}
	if summary.Answer == "" {
		summary.Text = "Done"
	}
	return summary
}

// Failed returns the event that ends a turn with an error.
func (s Session) Failed(cause string) protocol.TurnError {
	return protocol.TurnError{ID: s.Hello.ID, Message: Glance(cause, "The turn failed"), At: s.Hello.At}
}

// Stopped returns the event that ends a turn which a person cut short, on a dial or at the terminal.
func (s Session) Stopped() protocol.TurnDone {
	return protocol.TurnDone{ID: s.Hello.ID, Outcome: protocol.OutcomeStopped, At: s.Hello.At}
}

// SetContext notes how full the context window is, if both figures are known.
func (s *Session) SetContext(tokens, window float64) {
	if tokens > 0 && window > 0 {
		s.Hello.Usage.ContextPercent = new(min(math.Round(1000*tokens/window)/10, 100))
	}
}
