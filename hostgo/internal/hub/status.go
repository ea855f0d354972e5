package hub

import (
	"cmp"
	"maps"
	"slices"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
)

// Status describes the present, with no card and no token in it. The caller adds what only it knows.
func (h *Hub) Status() protocol.Status {
	status := protocol.NoStatus()
	status.Hub, status.Refused = h.env.Build, h.refused
	for _, d := range h.dials {
		if d.heard {
			status.Dials = append(status.Dials, d.status())
		}
	}
	for _, s := range slices.Concat(h.roster.shown, slices.SortedFunc(slices.Values(h.roster.hidden), byClaim)) {
		status.Sessions = append(status.Sessions, s.status())
	}
	oldestFirst := func(a, b *request) int { return cmp.Compare(a.serial, b.serial) }
	for _, r := range slices.SortedFunc(maps.Values(h.requests), oldestFirst) {
		status.Questions = append(status.Questions,
			protocol.QuestionStatus{ID: r.session.agent.ID, RequestID: r.ownID, Kind: r.card.Kind, Text: r.preview})
	}
	return status
}

func (d *Dial) status() protocol.DialStatus {
	cut := link.Name.Cut
	link, port, paired := protocol.LinkUSB, d.socket.Port, d.paired
	if d.socket.WiFi != "" {
		link, port, paired = protocol.LinkWiFi, cut(d.greeting.IP), true
	} else if port == "" {
		link = protocol.LinkLocal
	}
	return protocol.DialStatus{
		Link: link, Port: port, Paired: paired, Corrupt: d.link.Corrupt(), Network: d.networkStatus(),
		Hardware: cut(d.greeting.Hardware), Firmware: cut(d.greeting.Firmware), MAC: cut(d.greeting.MAC),
	}
}

func (s *session) status() protocol.SessionStatus {
	state := "idle"
	if len(s.requests) > 0 {
		state = "asking"
	} else if s.working {
		state = "working"
	}
	host := ""
	if s.scope != nil {
		host = s.scope.host
	}
	return protocol.SessionStatus{
		ID: s.agent.ID, Name: s.agent.Name, Harness: s.agent.Harness, Host: host, Caps: s.agent.Caps,
		State: state, Activity: s.activity, Recap: s.recap, Shown: s.shown,
	}
}
