package demo

import (
	"context"

	"agentdial/hostgo/internal/protocol"
)

const (
	listener    = "voice"
	sampleWords = "These are sample words: add a test for the empty cart."
)

// listen runs the session that can be spoken to. Unlike the others it stays connected, or no words could reach it.
func (p player) listen(ctx context.Context) {
	said := make(chan string, 8)
	keeper := p.hub.Keep(func(m protocol.Message) {
		if prompt, ok := m.(protocol.TurnSend); ok && len(said) < cap(said) {
			said <- prompt.Text
		}
	})
	defer keeper.Close()
	session := hello(listener)
	session.PID, session.Caps, session.Sample = 0, []string{protocol.CapPrompt}, sampleWords
	keeper.Send(session, protocol.Summary{ID: session.ID, Text: "Tap the microphone and say something.", Quiet: true})
	for {
		select {
		case <-ctx.Done():
			return
		case words := <-said:
			keeper.Send(protocol.TurnStarted{ID: session.ID, Text: words, Fresh: true})
			p.rest(ctx)
			p.rest(ctx)
			keeper.Send(protocol.Summary{ID: session.ID, Text: reply(words)})
		}
	}
}

func reply(words string) string {
	if words == sampleWords {
		return "To be heard you need a transcriber. agent-dial doctor says how to get one."
	}
	return "A real agent would now work on: " + words
}
