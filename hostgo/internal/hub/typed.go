package hub

import (
	"strings"
	"unicode"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// sendTyped passes on a prompt from a dial's keyboard, and says what became of it. The dial keeps the text, so one that
// reached nobody can be sent again.
func (h *Hub) sendTyped(d *Dial, m protocol.TurnSend) {
	if m.Text == "" || len(m.Text) > limits.TypedBytes || strings.ContainsFunc(m.Text, unicode.IsControl) {
		h.CountRefusal()
		return
	}
	s := h.sessions[m.ID]
	if s == nil || !s.shown || !s.takesPrompts() {
		h.send(d, protocol.Toast{Text: toastNoAgent})
		return
	}
	s.sendPrompt(m.Text)
	h.send(d, protocol.Toast{Text: link.ToastText.Cut("Sent to " + s.agent.Name)})
}

func (s *session) takesPrompts() bool { return s.can(protocol.CapPrompt) && len(s.adapters) > 0 }

func (s *session) sendPrompt(text string) {
	for a := range s.adapters {
		a.peer.Send(protocol.TurnSend{ID: s.agent.ID, Text: text})
	}
}
