package dialview

import (
	"strings"
	"unicode"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// sendTyped passes on a prompt from a dial's keyboard, and says what became of it. The dial keeps the text, so one that
// reached nobody can be sent again.
func (v *View) sendTyped(d *Dial, m protocol.TurnSend) {
	if m.Text == "" || len(m.Text) > limits.TypedBytes || strings.ContainsFunc(m.Text, unicode.IsControl) {
		v.hub.CountRefusal()
		return
	}
	s := v.tiles[m.ID]
	if s == nil || !s.shown || !s.TakesPrompts() {
		v.send(d, protocol.Toast{Text: toastNoAgent})
		return
	}
	s.SendPrompt(m.Text)
	v.send(d, protocol.Toast{Text: link.ToastText.Cut("Sent to " + s.agent.Name)})
}
