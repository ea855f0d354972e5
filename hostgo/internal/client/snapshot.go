package client

import (
	"slices"
	"time"

	"agentdial/hostgo/internal/protocol"
)

// mostUnconfirmed bounds snapshot.unconfirmed, whose oldest go first.
const mostUnconfirmed = 64

// snapshot is what a new hub must be told. It leaves out the recaps that a hub has had, since repeating one would beep.
type snapshot struct {
	sessions []keptSession
	requests []keptRequest
	// unconfirmed has the ends of turns, requests and sessions that no hub is known to have read. A hub that stays up
	// while a tunnel is away would otherwise show a session as working or waiting for ever.
	unconfirmed []ending
}

// An ending is a message that ends something of a session's.
type ending struct {
	session protocol.Hello
	protocol.Message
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
	for _, e := range p.unconfirmed {
		all = append(all, e.session, e.Message)
	}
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
	endTurn := func(id string, m protocol.Message) {
		p.setTurn(id, nil)
		p.awaitConfirmation(id, m)
		ended = append(ended, p.end(protocol.ReasonClosed, func(r keptRequest) bool { return r.ID == id && !r.Hold })...)
	}
	for _, message := range batch {
		switch m := message.(type) {
		case protocol.Hello:
			p.setHello(m)
		case protocol.TurnStarted:
			p.setTurn(m.ID, &m)
			p.supersede(m.ID, func(old protocol.Message) bool { return old.Type() != protocol.QuestionClose{}.Type() })
			p.end(protocol.ReasonClosed, func(r keptRequest) bool { return r.ID == m.ID && r.AtTerminal && (m.Fresh || r.Tag == "") })
		case protocol.TurnDone:
			endTurn(m.ID, m)
		case protocol.TurnError:
			endTurn(m.ID, m)
		case protocol.Summary:
			endTurn(m.ID, m)
		case protocol.QuestionClose:
			p.forget(m.ID, m.RequestID, protocol.ReasonClosed)
			p.awaitConfirmation(m.ID, m)
		case protocol.Bye:
			p.supersede(m.ID, func(protocol.Message) bool { return true })
			p.awaitConfirmation(m.ID, m)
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

func (p *snapshot) awaitConfirmation(id string, m protocol.Message) {
	if i := p.find(id); i >= 0 {
		p.unconfirmed = append(p.unconfirmed, ending{p.sessions[i].hello, m})
		p.unconfirmed = p.unconfirmed[max(len(p.unconfirmed)-mostUnconfirmed, 0):]
	}
}

// supersede drops those of a session's unconfirmed messages that a later one has made pointless.
func (p *snapshot) supersede(id string, match func(protocol.Message) bool) {
	p.unconfirmed = slices.DeleteFunc(p.unconfirmed, func(e ending) bool { return e.session.ID == id && match(e.Message) })
}

// probe returns a Hello to send last, if anything is unconfirmed. Its Mailbox shows that the hub has read all before it.
func (p *snapshot) probe() []protocol.Message {
	if len(p.unconfirmed) == 0 || len(p.sessions) == 0 {
		return nil
	}
	return []protocol.Message{p.sessions[max(p.find(p.unconfirmed[0].session.ID), 0)].hello}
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
