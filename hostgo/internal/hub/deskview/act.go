package deskview

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// The refusals that a person may meet.
const (
	refusedClosed  = "Too late: that request had already closed."
	refusedEnded   = "That session has ended."
	refusedUnread  = "Read to the end first."
	refusedEarly   = "That came too soon after the request appeared. Try again."
	refusedGarbled = "That answer did not match the request."
	refusedNoTurn  = "That turn has already ended."
	refusedNoAgent = "This session takes no prompts now."
)

// shown is the request that a desk was last sent.
type shown struct {
	id   string
	at   time.Time
	read bool
}

// Do carries out any act but protocol.DeskTerminal, which needs I/O, and returns its reply.
func (v *View) Do(d *Desk, m protocol.DeskDo) protocol.Message {
	s, r := v.hub.Session(m.ID), v.hub.Request(m.RequestID)
	done := protocol.DeskDone{N: m.N}
	switch {
	case m.Act == protocol.DeskDecide:
		done.Refusal = v.decide(d, r, m)
	case s == nil:
		done.Refusal = refusedEnded
	case m.Act == protocol.DeskGetTurn:
		return protocol.DeskTurn{N: m.N, Prompt: s.Prompt, Answer: s.Answer, Failure: s.Failure}
	case m.Act == protocol.DeskSeen:
		v.hub.Seen(s)
	case m.Act == protocol.DeskStop && s.CutOff():
		done.Refusal = hub.NotStopped + "."
	case m.Act == protocol.DeskStop:
		if !s.Since.Equal(m.Since) || !v.hub.Stop(s) {
			done.Refusal = refusedNoTurn
		}
	case m.Act == protocol.DeskPrompt:
		done.Refusal = prompt(s, m.Text)
	case r == nil || r.Session != s:
		done.Refusal = refusedClosed
	case m.Act == protocol.DeskGetRequest:
		d.shown = shown{id: r.ID, at: v.hub.Now()}
		return protocol.DeskRequest{N: m.N, Request: r.Question, Takes: takes(r)}
	case m.Act == protocol.DeskRead && d.shown.id == r.ID:
		d.shown.read = true
	case m.Act == protocol.DeskReading:
		v.hub.ExtendHold(r)
	default:
		done.Refusal = refusedGarbled
	}
	return done
}

func takes(r *hub.Request) (decisions []protocol.Decision) {
	for _, decision := range []protocol.Decision{
		protocol.DecideAllow, protocol.DecideAlways, protocol.DecidePick, protocol.DecideDeny, protocol.DecideTerminal,
	} {
		if r.Takes(decision) {
			decisions = append(decisions, decision)
		}
	}
	return decisions
}

// decide passes a reply to the hub if this desk has had the whole request for the guard's time. To agree, the person
// must also have seen its end. Only the desk can know that, and when the request really appeared, so it checks too.
func (v *View) decide(d *Desk, r *hub.Request, m protocol.DeskDo) (refusal string) {
	agrees := m.Decision != protocol.DecideDeny && m.Decision != protocol.DecideTerminal
	switch {
	case m.RequestID == "" || d.shown.id != m.RequestID:
		return refusedGarbled
	case r == nil:
		if m.Decision != protocol.DecideTerminal {
			v.hub.RecordDropped(m.ID, m.RequestID, m.Reply, d.Name)
		}
		d.shown = shown{}
		return refusedClosed
	case v.hub.Now().Sub(d.shown.at) < limits.Guard:
		return refusedEarly
	case agrees && !d.shown.read:
		return refusedUnread
	case !v.hub.Decide(r, m.Reply, d.Name):
		return refusedGarbled
	}
	return ""
}

func prompt(s *hub.Session, text string) (refusal string) {
	switch {
	case !s.TakesPrompts():
		return refusedNoAgent
	case strings.TrimSpace(text) == "" || len(text) > limits.AnswerBytes:
		return fmt.Sprintf("A prompt has some words, and %d bytes at most.", limits.AnswerBytes)
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }):
		return "A prompt cannot hold control characters."
	}
	s.SendPrompt(text)
	return ""
}
