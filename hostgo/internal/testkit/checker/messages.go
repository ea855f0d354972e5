package checker

import (
	"fmt"
	"slices"
	"strings"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/testkit/reference"
)

// hub returns a hub's message, now and then with its fields nested under p.
func (g *generator) hub(t string, fields object) Step {
	if len(fields) > 0 && g.oneIn(10) {
		fields = object{"p": fields}
	}
	return message(t, fields)
}

// text returns display text, now and then so long that the dial has to cut it inside a run of wide characters.
func (g *generator) text() string {
	if g.oneIn(30) {
		return "xx"[:g.IntN(3)] + strings.Repeat("ệ", limits.RecapBytes/3+1)
	}
	return oneOf(g, "", "Read a.c", "Đã xong", `<"a" \ b>`, "Тест 🙂")
}

func (g *generator) welcome() Step {
	fields := object{"proto": limits.Proto, "app": "agent-dial", "host": object{"name": "desk"}}
	if g.oneIn(10) {
		fields["app"] = "another"
	} else if g.oneIn(10) {
		fields["proto"] = limits.Proto + 1
	}
	return g.hub("welcome", fields)
}

func (g *generator) agent(id string) Step {
	caps := slices.DeleteFunc([]string{"prompt", "answer", "fly", "stop", "approve"}, func(string) bool { return g.oneIn(4) })
	return g.hub("agent", object{"id": id, "name": g.text(), "harness": oneOf(g, "claude", "pi", g.text()), "caps": caps, "branch": g.text(), "rev": g.Uint32(),
		"before": oneOf(g, "", g.id())})
}

// roster lists most of the sessions, in any order, and now and then loses a frame.
func (g *generator) roster() []Step {
	steps := []Step{g.hub("agents.begin", nil)}
	everyone := g.oneIn(2)
	for _, i := range g.Perm(len(g.ids)) {
		if everyone || !g.oneIn(4) {
			steps = append(steps, g.agent(g.ids[i]))
		}
	}
	steps = append(steps, g.hub("agents.end", object{"total": len(steps) - 1}))
	if g.oneIn(5) {
		return without(steps, g.IntN(len(steps)), 1)
	}
	return steps
}

func (g *generator) linkMessage() []Step {
	switch g.IntN(9) {
	case 6:
		return []Step{g.hub("overview", object{
			"rev": g.Uint32(), "noVoice": g.oneIn(4), "hidden": g.IntN(2), "quota": oneOf(g, "", "5h"),
			"quotaPercent": limits.QuotaWarning - g.IntN(2),
		})}
	case 0:
		return []Step{g.welcome()}
	case 1:
		return []Step{g.hub("sync", object{"n": g.Uint32()})}
	case 2:
		return []Step{g.hub("toast", object{"text": g.text()})}
	case 3:
		return []Step{g.hub("voice.error", object{"message": g.text()})}
	case 4:
		return []Step{g.doneRows()}
	case 5:
		return []Step{g.mistake()}
	default:
		return []Step{g.hub("ping", object{"digest": g.Uint32()})}
	}
}

// doneRows lists the done rows that the dial already has, or any others.
func (g *generator) doneRows() Step {
	var ids []string
	if g.oneIn(2) {
		for _, id := range slices.Backward(g.dial.Rows) {
			if g.session(id).Row == "done" {
				ids = append(ids, id)
			}
		}
	} else {
		for _, i := range g.Perm(len(g.ids))[:g.IntN(min(len(g.ids), limits.Sessions)+1)] {
			ids = append(ids, g.ids[i])
		}
	}
	rows := make([]object, len(ids))
	for i, id := range ids {
		rows[i] = object{"id": id, "age": (len(ids) - i) * 1000}
	}
	return g.hub("notif.replace", object{"rows": rows})
}

// mistake returns a message that the dial must refuse or ignore.
func (g *generator) mistake() Step {
	id := g.id()
	switch g.IntN(6) {
	case 0:
		return g.agent(oneOf(g, "", "é", "tab\t", "\x7f", strings.Repeat("x", limits.IDBytes+1)))
	case 1:
		return g.hub("summary", object{"id": id, "text": "Done", "quiet": oneOf[any](g, "no", 0, []bool{})})
	case 2:
		fields := g.header(id)
		delete(fields, oneOf(g, "id", "requestId", "kind", "size"))
		return g.hub("question", fields)
	case 3:
		fields := g.header(id)
		fields[oneOf(g, "kind", "size")] = oneOf[any](g, "guess", -1, limits.CardBytes+1)
		return g.hub("question", fields)
	case 4:
		return message("toast", object{"p": object{"t": "diag.act", "act": "answer"}})
	default:
		return g.hub(oneOf(g, "turn", "agent.gone.", "answer"), object{"id": id})
	}
}

func (g *generator) session(id string) reference.Session {
	if i := slices.IndexFunc(g.dial.Sessions, func(s reference.Session) bool { return s.ID == id }); i >= 0 {
		return g.dial.Sessions[i]
	}
	return reference.Session{}
}

// requestID returns the id of a session's open request as often as one that was never used.
func (g *generator) requestID(id string) string {
	if s := g.session(id); s.Asking && g.oneIn(2) {
		return s.RequestID
	}
	g.requests++
	return fmt.Sprintf("r%d", g.requests)
}

func (g *generator) header(id string) object {
	return object{
		"id": id, "requestId": g.requestID(id), "kind": oneOf(g, "approve", "approve", "ask", "oversize", "terminal"),
		"text": g.text(), "size": oneOf(g, 1, 40, limits.CardBytes), "crc": g.Uint32(), "more": g.IntN(3),
		"age": oneOf(g, 0, 0, 1000, 60_000),
	}
}

func (g *generator) sessionMessage() []Step {
	id := g.id()
	outcome := oneOf(g, "", "", "done", "question", "failed", "stopped", "stopping", "odd")
	fields := object{"id": id, "outcome": outcome}
	t := oneOf(g, "agent", "agent.state", "agent.gone", "focus", "turn.started", "turn.started", "turn.done",
		"turn.error", "summary", "question", "waiting", "question.close", "notif.seen", "voice.transcript")
	switch t {
	case "agent":
		return []Step{g.agent(id)}
	case "agent.state":
		fields = object{
			"id": id, "working": g.oneIn(2), "elapsed": oneOf(g, 0, g.IntN(100_000)), "text": g.text(), "recap": g.text(),
			"asking": g.oneIn(2), "outcome": outcome,
		}
	case "turn.started", "voice.transcript":
		fields["text"], fields["preview"] = g.text(), !g.oneIn(4)
	case "turn.error":
		fields["message"] = g.text()
	case "summary", "waiting":
		fields["text"], fields["quiet"], fields["age"] = g.text(), g.oneIn(4), g.IntN(2)*5000
	case "question":
		fields = g.header(id)
	case "question.close":
		if !g.oneIn(5) {
			fields["requestId"] = g.requestID(id)
		}
	}
	return []Step{g.hub(t, fields)}
}
