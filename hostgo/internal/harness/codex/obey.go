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
		if result := f.requests[order.RequestID].response(order.Reply); result != nil {
			err = f.server.respond(ctx, order.RequestID, result)
		}
	case protocol.TurnStop:
		err = f.stop(ctx)
	case protocol.TurnSend:
		// A turn that is running takes the words in, as it does those typed at the terminal.
		err = f.server.call(ctx, "turn/start", object{"threadId": f.Thread, "input": []object{{"type": "text", "text": order.Text}}}, nil)
	}
	if err != nil {
		f.tell(protocol.TurnError{ID: f.Hello.ID, Message: harness.Glance("Codex refused: "+err.Error(), "Codex refused")})
	}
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
