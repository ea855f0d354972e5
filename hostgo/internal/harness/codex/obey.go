package codex

import (
	"context"
	"errors"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// obey carries out what the person did on the dial. If Codex refuses, the dial says so.
func (f *follower) obey(ctx context.Context, order protocol.Message) {
	var err error
	switch order := order.(type) {
	case protocol.Answer:
		err = f.answer(ctx, order)
	case protocol.TurnStop:
		err = f.stop(ctx)
	case protocol.TurnSend:
		// A turn that is running takes the words in, as it does those typed at the terminal.
		err = f.server.call(ctx, "turn/start", object{"threadId": f.Thread, "input": textInput(order.Text)}, nil)
	}
	if err != nil {
		f.tell(protocol.TurnError{ID: f.Hello.ID, Message: harness.Glance("Codex refused: "+err.Error(), "Codex refused")})
	}
}

func textInput(text string) []object { return []object{{"type": "text", "text": text}} }

// answer gives a denial's reason to the turn first, as if the person had typed it, since no response has room for it.
func (f *follower) answer(ctx context.Context, answer protocol.Answer) (err error) {
	r := f.requests[answer.RequestID]
	result := r.response(answer.Reply)
	if result == nil {
		return nil
	}
	if turn := f.turns[r.thread]; answer.Text != "" && turn != nil {
		steer := object{"threadId": r.thread, "expectedTurnId": turn.id, "input": textInput(harness.Denial(answer.Reply))}
		err = f.server.call(ctx, "turn/steer", steer, nil)
	}
	if answer.Stop {
		return errors.Join(err, f.stop(ctx)) // That refuses the request too.
	}
	return errors.Join(err, f.server.respond(ctx, answer.RequestID, result))
}

// stop interrupts the session's turns and ends the commands that they still run, which an interrupt alone leaves going.
func (f *follower) stop(ctx context.Context) (err error) {
	for id, turn := range f.turns {
		err = errors.Join(err, f.server.call(ctx, "turn/interrupt", object{"threadId": id, "turnId": turn.id}, nil))
		var running struct {
			Data []struct{ ItemID, ProcessID string }
		}
		err = errors.Join(err, f.server.call(ctx, "thread/backgroundTerminals/list", object{"threadId": id}, &running))
		for _, command := range running.Data {
			if _, ofThisTurn := turn.items[command.ItemID]; ofThisTurn {
				// It fails only if the command has just ended by itself.
				_ = f.server.call(ctx, "thread/backgroundTerminals/terminate", object{"threadId": id, "processId": command.ProcessID}, nil)
			}
		}
	}
	return err
}
