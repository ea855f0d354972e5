package harness

import (
	"math"
	"strconv"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// A Session makes the messages about one of a harness's sessions. They carry whole text, or none if the person is
// Discreet, and the time in Hello.At.
type Session struct{ Hello protocol.Hello }

// NewSession returns a session that runs in a folder, at this process's terminal.
func NewSession(harness, id, folder string, caps ...string) Session {
	return Session{protocol.Hello{ID: SessionID(harness, id), Harness: harness, Cwd: folder, Caps: caps, Details: Locate(folder)}}
}

// Separate gives the session an id that no other process with the same conversation has.
func (s *Session) Separate(pid int) {
	s.Hello.ID = s.Hello.Harness + ":" + Fingerprint([]byte(s.Hello.ID), []byte(strconv.Itoa(pid)))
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
	if Discreet() && protocol.ClosingQuestion(markdown) != "" { // Otherwise the hub sees that in the answer.
		summary.Text, summary.Outcome = "Has a question", protocol.OutcomeQuestion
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

// DialogRequest is the id of a request that waits in a dialog which has none of its own.
const DialogRequest = "dialog"

// AtTerminal returns a request that only the terminal can answer.
func AtTerminal(title string) protocol.Question {
	return protocol.Question{Questions: []protocol.Item{{Key: "terminal", Q: title}}, AtTerminal: true}
}

// Waiting returns the event that says that a dialog waits at the terminal, until DoneWaiting or the next activity.
func (s Session) Waiting(title string) protocol.Question {
	q := AtTerminal(title)
	q.ID, q.RequestID, q.At = s.Hello.ID, DialogRequest, s.Hello.At
	return q
}

// DoneWaiting returns the event that ends the wait of Waiting, if there is one.
func (s Session) DoneWaiting() protocol.QuestionClose { return s.Settled(DialogRequest) }

// Asking returns a request under an id. If it goes to the terminal it waits there, whatever else the session does,
// until Settled or the end of the turn. In a headless session it waits for limits.Unattended, and only on a dial.
func (s Session) Asking(id string, q protocol.Question) protocol.Question {
	q.ID, q.RequestID, q.Tag, q.At = s.Hello.ID, id, id, s.Hello.At
	if s.Hello.Headless {
		q.NoTerminal, q.Timeout = true, limits.Unattended.Milliseconds()
	}
	return q
}

// Settled returns the event that closes a request which the harness no longer waits for.
func (s Session) Settled(id string) protocol.QuestionClose {
	return protocol.QuestionClose{ID: s.Hello.ID, RequestID: id}
}
