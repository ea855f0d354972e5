package hub

import (
	"slices"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
)

// Decide is the only place where a decision is made. A view calls it once the person has seen all that they agree to,
// and names itself, for the record, in by. It reports false, and passes nothing on, if the request has closed or does
// not take this reply.
func (h *Hub) Decide(r *Request, reply protocol.Reply, by string) bool {
	if h.requests[r.ID] != r {
		h.RecordDropped(r.Session.ID, r.ID, reply, by)
		return false
	}
	var result protocol.Message = r.handedBack(protocol.ReasonTerminal)
	if reply.Decision != protocol.DecideTerminal {
		answer, taken := r.answer(reply)
		if !taken {
			return false
		}
		result = answer
	}
	r.decision = h.record(r, reply, by, home.DeliveryUnconfirmed)
	h.finish(r, result)
	return true
}

// Takes reports whether the request can be answered with a decision.
func (r *Request) Takes(decision protocol.Decision) bool {
	switch decision {
	case protocol.DecideAllow:
		return r.Takes(protocol.DecideDeny) && !r.TooLarge
	case protocol.DecideAlways:
		return r.Takes(protocol.DecideAllow) && r.Always != ""
	case protocol.DecideDeny:
		return r.answerable && r.IsApproval()
	case protocol.DecidePick:
		return r.answerable && !r.IsApproval() && !r.TooLarge
	}
	return decision == protocol.DecideTerminal
}

// answer returns what a reply means to the asker, or false if the request does not take it.
func (r *Request) answer(reply protocol.Reply) (protocol.Answer, bool) {
	answer := protocol.Answer{ID: r.Session.ID, RequestID: r.RequestID, Reply: reply}
	denies := reply.Decision == protocol.DecideDeny
	if !r.Takes(reply.Decision) || reply.Text != "" && (!denies || !r.TakesText) || reply.Stop && (!denies || !r.TakesStop) ||
		len(reply.Text)+len(strings.Join(reply.Written, "")) > limits.AnswerBytes {
		return answer, false
	}
	if reply.Decision == protocol.DecidePick {
		return r.picked(answer)
	}
	answer.Picks, answer.Written = nil, nil
	answer.Answers = map[string]string{protocol.DecisionKey: reply.Decision.Label()}
	return answer, true
}

// picked adds the asker's own labels to an answer, or reports false if the questions do not offer its picks.
func (r *Request) picked(answer protocol.Answer) (protocol.Answer, bool) {
	if len(answer.Picks) != len(r.Questions) || len(answer.Written) != 0 && len(answer.Written) != len(r.Questions) {
		return answer, false
	}
	answer.Answers, answer.Picks = map[string]string{}, slices.Clone(answer.Picks)
	for i, item := range r.Questions {
		var labels []string
		picks := []int{}
		for index, label := range item.Options {
			if slices.Contains(answer.Picks[i], index) {
				labels, picks = append(labels, label), append(picks, index)
			}
		}
		writes := len(answer.Written) > 0 && answer.Written[i] != ""
		if writes {
			labels = append(labels, answer.Written[i])
		}
		if len(labels) == 0 || len(picks) != len(answer.Picks[i]) || len(labels) > 1 && !item.Multi || writes && !item.FreeText {
			return answer, false
		}
		answer.Answers[item.Key], answer.Picks[i] = strings.Join(labels, protocol.LabelSeparator), picks
	}
	return answer, true
}
