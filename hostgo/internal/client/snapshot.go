package client

import (
	"slices"
	"time"

	"agentdial/hostgo/internal/protocol"
)

// snapshot is what a new hub must be told. It leaves recaps out, since repeating one would beep.
type snapshot struct {
	sessions []keptSession
	requests []keptRequest
}

type keptSession struct {
	hello protocol.Hello
	turn  *protocol.TurnStarted // nil while it is idle
}

type keptRequest struct {
	protocol.Question
	// deadline is when a request with a Wait gives up on a hub that was lost under it.
	deadline time.Time
}

func (p *snapshot) messages() []protocol.Message {
	var all []protocol.Message
	for _, s := range p.sessions {
		if all = append(all, s.hello); s.turn != nil {
			all = append(all, *s.turn)
		}
	}
	for _, r := range p.requests {
		if r.Wait != nil {
			r.Wait = new(max(time.Until(r.deadline).Milliseconds(), *r.Wait))
		}
		all = append(all, r.Question)
	}
	return all
}

// apply records an adapter's messages. It returns a QuestionClose for each request that they end.
func (p *snapshot) apply(batch []protocol.Message) (ended []protocol.Message) {
	endTurn := func(id string) {
		p.setTurn(id, nil)
		ended = append(ended, p.end(protocol.ReasonClosed, func(r keptRequest) bool { return r.ID == id && !r.Hold })...)
	}
	for _, message := range batch {
		switch m := message.(type) {
		case protocol.Hello:
			p.setHello(m)
		case protocol.TurnStarted:
			p.setTurn(m.ID, &m)
			p.end(protocol.ReasonClosed, func(r keptRequest) bool { return r.ID == m.ID && r.AtTerminal && (m.Fresh || r.Tag == "") })
		case protocol.TurnDone:
			endTurn(m.ID)
		case protocol.TurnError:
			endTurn(m.ID)
		case protocol.Summary:
			endTurn(m.ID)
		case protocol.QuestionClose:
			p.forget(m.ID, m.RequestID, protocol.ReasonClosed)
		case protocol.Bye:
			p.sessions = slices.DeleteFunc(p.sessions, func(s keptSession) bool { return s.hello.ID == m.ID })
			ended = append(ended, p.end(protocol.ReasonClosed, func(r keptRequest) bool { return r.ID == m.ID })...)
		case protocol.Question:
			if m.AtTerminal {
				p.forget(m.ID, m.RequestID, protocol.ReasonClosed)
			}
			p.requests = append(p.requests, keptRequest{Question: m})
		}
	}
	return ended
}

func (p *snapshot) find(id string) int {
	return slices.IndexFunc(p.sessions, func(s keptSession) bool { return s.hello.ID == id })
}

func (p *snapshot) setHello(hello protocol.Hello) {
	if i := p.find(hello.ID); i >= 0 {
		p.sessions[i].hello = hello
	} else {
		p.sessions = append(p.sessions, keptSession{hello: hello})
	}
}

func (p *snapshot) setTurn(id string, turn *protocol.TurnStarted) {
	if i := p.find(id); i >= 0 {
		p.sessions[i].turn = turn
	}
}

// forget reports whether the request was open.
func (p *snapshot) forget(id, requestID string, why protocol.Reason) bool {
	return len(p.end(why, func(r keptRequest) bool { return r.ID == id && r.RequestID == requestID })) > 0
}

func (p *snapshot) waitUntil(deadline time.Time) {
	for i := range p.requests {
		p.requests[i].deadline = deadline
	}
}

// giveUp ends the requests that may not wait for a hub any longer.
func (p *snapshot) giveUp() []protocol.Message {
	return p.end(protocol.ReasonNoDial, func(r keptRequest) bool { return r.Wait != nil && time.Now().After(r.deadline) })
}

// end returns a QuestionClose for each open request that matches. It keeps those that now wait at the terminal.
func (p *snapshot) end(why protocol.Reason, match func(keptRequest) bool) (ended []protocol.Message) {
	var waits []keptRequest
	p.requests = slices.DeleteFunc(p.requests, func(r keptRequest) bool {
		if !match(r) {
			return false
		}
		if !r.AtTerminal {
			ended = append(ended, protocol.QuestionClose{ID: r.ID, RequestID: r.RequestID, Reason: why})
		}
		if (why == protocol.ReasonTerminal || why == protocol.ReasonTimeout || why == protocol.ReasonNoDial) && !r.NoTerminal {
			r.Question = r.WithoutText()
			r.AtTerminal, r.Wait = true, nil
			waits = append(waits, r)
		}
		return true
	})
	p.requests = append(p.requests, waits...)
	return ended
}
