package dialview

import (
	"slices"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
)

// showTerminal has a session's terminal raised, and tells the dial that asked what came of it.
func (v *View) showTerminal(d *Dial, s *hub.Session) {
	v.env.ShowTerminal(s, func(line string) {
		if slices.Contains(v.dials, d) {
			v.send(d, protocol.Toast{Text: glance(link.ToastText, line)})
		}
	})
}
