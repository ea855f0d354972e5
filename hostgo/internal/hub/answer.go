package hub

import (
	"slices"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/home"
)

const (
	toastLate    = "Already answered at the terminal"
	toastStale   = "Too late: that request had already closed"
	toastGarbled = "That answer did not match the request. Try again."
)

// offeredTo returns the live request that this dial was shown under these names, or nil.
func (h *Hub) offeredTo(d *Dial, id, requestID string) *request {
	if d.offered[id] != requestID {
		return nil
	}
	return h.requests[requestID]
}

// choose is the only place where a decision is made.
func (h *Hub) choose(d *Dial, m link.Choice) {
	r := h.offeredTo(d, m.ID, m.RequestID)
	if r == nil {
		if m.Decision != protocol.DecideTerminal {
			h.recordStale(d, m)
			h.send(d, protocol.Toast{Text: toastStale})
		}
		return
	}
	if m.Decision == protocol.DecideTerminal {
		r.decision = h.recordChoice(d, r, m, home.DeliveryUnconfirmed)
		h.finish(r, r.handedBack(protocol.ReasonTerminal))
		return
	}
	answers, offered := r.answers(m)
	if !offered || m.CRC != r.crc {
		h.CountRefusal()
		h.send(d, r.session.header(), protocol.Toast{Text: toastGarbled})
		return
	}
	r.decision = h.recordChoice(d, r, m, home.DeliveryUnconfirmed)
	h.finish(r, protocol.Answer{ID: m.ID, RequestID: r.ownID, Answers: answers})
}

// answers returns what a choice means to the asker, or false if the card did not offer it.
func (r *request) answers(m link.Choice) (map[string]string, bool) {
	decided := func(label string) map[string]string { return map[string]string{protocol.DecisionKey: label} }
	switch kind := r.card.Kind; {
	case m.Decision == protocol.DecideAllow && kind == protocol.KindApprove:
		return decided(protocol.Allow), true
	case m.Decision == protocol.DecideAlways && r.card.Always:
		return decided(protocol.Always), true
	case m.Decision == protocol.DecideDeny && (kind == protocol.KindApprove || kind == protocol.KindOversize):
		return decided(protocol.Deny), true
	case m.Decision == protocol.DecidePick && kind == protocol.KindAsk:
		return r.labels(m.Picks)
	}
	return nil, false
}

// labels returns the asker's own labels for what was picked, or false if the card offered no such picks.
func (r *request) labels(picks [][]int) (map[string]string, bool) {
	if len(picks) != len(r.items) {
		return nil, false
	}
	answers := map[string]string{}
	for i, item := range r.items {
		var labels []string
		for index, label := range item.Options {
			if slices.Contains(picks[i], index) {
				labels = append(labels, label)
			}
		}
		if len(labels) == 0 || len(labels) != len(picks[i]) || len(labels) > 1 && !item.Multi {
			return nil, false
		}
		answers[item.Key] = strings.Join(labels, protocol.LabelSeparator)
	}
	return answers, true
}

func (h *Hub) sendCardPart(d *Dial, m link.CardGet) {
	r := h.offeredTo(d, m.ID, m.RequestID)
	if r == nil {
		h.send(d, protocol.QuestionClose{ID: m.ID, RequestID: m.RequestID})
	} else if part, ok := r.card.Part(m); ok {
		h.send(d, part)
	} else {
		h.CountRefusal()
	}
}
