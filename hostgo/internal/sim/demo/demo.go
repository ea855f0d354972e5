// Package demo plays sample sessions on the dials, as an adapter would, through a real hub. They run nothing, and
// each says "demo" in its name, which is on every tile, row and card.
package demo

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
)

// Beat is the pace at which a person can follow the demo.
const Beat = 2500 * time.Millisecond

// turn is one piece of work by a sample session.
type turn struct {
	session  string
	activity []string // each shows for a beat
	request  *protocol.Question
	recap    func(answers map[string]string) string
}

type player struct {
	hub  client.Client
	beat time.Duration
}

// Play runs the sample sessions until the context ends, and then takes them off the dials.
func Play(ctx context.Context, hub client.Client, beat time.Duration) {
	p := player{hub, beat}
	for _, session := range sessions {
		p.report(ctx, session.name, protocol.Summary{ID: id(session.name), Text: session.recap, Quiet: true})
	}
	var playing sync.WaitGroup
	playing.Go(func() { p.listen(ctx) })
	for _, turns := range [][]turn{story, background} {
		playing.Go(func() {
			for i := 0; p.rest(ctx); i++ {
				p.play(ctx, turns[i%len(turns)])
			}
		})
	}
	playing.Wait()

	p.hub.Spawn = "" // A hub that has gone needs no goodbye.
	for _, session := range sessions {
		p.report(context.WithoutCancel(ctx), session.name, protocol.Bye{ID: id(session.name)})
	}
}

// id holds the process's, so that two demos do not share sessions.
func id(session string) string { return fmt.Sprintf("demo:%d:%s", os.Getpid(), session) }

func hello(session string) protocol.Hello {
	var details protocol.Details
	for _, sample := range sessions {
		if sample.name == session {
			details = protocol.Details{Branch: sample.branch, Usage: protocol.Usage{ContextPercent: &sample.context}}
		}
	}
	return protocol.Hello{
		Details: details,
		ID:      id(session), Name: "demo-" + session, Harness: "demo", PID: os.Getpid(),
		Caps: []string{protocol.CapAnswer, protocol.CapApprove, protocol.CapStop},
	}
}

func (p player) play(ctx context.Context, t turn) {
	recap := p.work(ctx, t)
	if ctx.Err() == nil {
		p.report(ctx, t.session, protocol.Summary{ID: id(t.session), Text: recap})
		p.rest(ctx)
	}
}

// work returns the turn's recap.
func (p player) work(ctx context.Context, t turn) string {
	for i, line := range t.activity {
		p.report(ctx, t.session, protocol.TurnStarted{ID: id(t.session), Text: line, Fresh: i == 0})
		if !p.rest(ctx) || p.report(ctx, t.session).Stop {
			return "Stopped from the dial."
		}
	}
	if t.request == nil {
		return t.recap(nil)
	}
	if answers := p.ask(ctx, t); answers != nil {
		return t.recap(answers)
	}
	return "Handed back. A real agent would now ask at its terminal."
}

// report connects for one event, as a hook does, so the demo outlives a hub. An event that no hub takes is dropped.
func (p player) report(ctx context.Context, session string, events ...protocol.Message) protocol.Mailbox {
	conn, mailbox, err := p.hub.Open(ctx, hello(session), events...)
	if err == nil {
		_ = conn.Finish(ctx)
	}
	return mailbox
}

// ask returns nothing if the request ended undecided.
func (p player) ask(ctx context.Context, t turn) map[string]string {
	conn, _, err := p.hub.Open(ctx, hello(t.session))
	if err != nil {
		return nil
	}
	defer conn.Close()
	outcome, _ := conn.Ask(ctx, *t.request)
	return outcome.Answers
}

// rest waits for a beat and reports whether the demo goes on.
func (p player) rest(ctx context.Context) bool {
	select {
	case <-time.After(p.beat):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
