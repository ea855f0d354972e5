package dialview

import (
	"maps"
	"slices"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
)

// Status describes the hub as the dials show it, with no card and no token in it. The caller adds what only it knows.
func (v *View) Status() protocol.Status {
	status := protocol.NoStatus()
	status.Hub, status.Refused = v.hub.Build(), v.hub.Refusals()
	for _, d := range v.dials {
		if d.heard {
			status.Dials = append(status.Dials, d.status())
		}
	}
	for _, s := range slices.Concat(v.roster.shown, slices.SortedFunc(slices.Values(v.roster.hidden), byClaim)) {
		status.Sessions = append(status.Sessions, s.status())
	}
	for _, r := range slices.SortedFunc(maps.Keys(v.cards), hub.OldestFirst) {
		c := v.cards[r]
		status.Questions = append(status.Questions,
			protocol.QuestionStatus{ID: r.Session.ID, RequestID: r.RequestID, Kind: c.Kind, Text: c.preview})
	}
	return status
}

func (d *Dial) status() protocol.DialStatus {
	cut := link.Name.Cut
	kind, port, paired := protocol.LinkUSB, d.socket.Port, d.paired
	if d.socket.WiFi != "" {
		kind, port, paired = protocol.LinkWiFi, cut(d.greeting.IP), true
	} else if port == "" {
		kind = protocol.LinkLocal
	}
	return protocol.DialStatus{
		Link: kind, Port: port, Paired: paired, Corrupt: d.link.Corrupt(), Network: d.networkStatus(),
		Hardware: cut(d.greeting.Hardware), Firmware: cut(d.greeting.Firmware), MAC: cut(d.greeting.MAC),
	}
}

func (s *tile) status() protocol.SessionStatus {
	details := s.Details
	details.Title = glance(link.Recap, details.Title)
	return protocol.SessionStatus{
		ID: s.ID, Name: s.agent.Name, Harness: s.agent.Harness, Host: s.Host, Folder: s.Folder, PID: s.PID(), Details: details,
		Caps: s.Caps, State: s.State(), Waiting: s.waiting(),
		Outcome: s.Outcome, Activity: s.activity, Recap: s.recap, Shown: s.shown,
	}
}
