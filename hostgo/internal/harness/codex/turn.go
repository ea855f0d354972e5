package codex

import (
	"cmp"
	"context"
	"encoding/json"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/protocol"
)

// A turn is one that is running.
type turn struct {
	id    string
	items map[string]item // those that have started and not ended
}

// An item is a step of a turn. Its type says which fields it has.
type item struct {
	Type, ID     string
	Text         string
	Content      json.RawMessage
	Command      string
	Changes      []change
	Server, Tool string
	Query        string
}

// An event holds the fields that the dial reads from any of the server's notifications, and that its requests share.
type event struct {
	ThreadID, TurnID, ItemID string
	RequestID                json.RawMessage
	Item                     item
	Turn                     outcome
}

type outcome struct {
	ID, Status string
	Items      []item
	Error      struct{ Message string }
}

// handle takes one message of the server's. It returns an error when the session is over.
func (f *follower) handle(ctx context.Context, m message) error {
	var e event
	_ = json.Unmarshal(m.Params, &e) // A field of another shape is left empty, and the others are still read.
	if f.measure(m, e.ThreadID) || e.ThreadID == "" {
		return nil
	}
	_, known := f.ours[e.ThreadID]
	if !known || m.Method == "thread/status/changed" || m.Method == "thread/closed" {
		if err := f.resubscribe(ctx, e.ThreadID); err != nil {
			return err
		}
	}
	if !f.ours[e.ThreadID] {
		return nil
	}
	switch m.Method {
	case "turn/started":
		f.turnOf(e.ThreadID, e.Turn.ID)
	case "item/started":
		f.turnOf(e.ThreadID, e.TurnID).items[e.Item.ID] = e.Item
		if e.Item.Type == "userMessage" && e.ThreadID == f.Thread {
			started := f.Prompted(e.Item.prompt())
			started.Fresh = false // It may also come in the middle of a turn.
			f.tell(started)
		} else if line := e.Item.activity(); line != "" {
			f.tell(f.Working(line))
		}
	case "item/completed":
		if turn := f.turns[e.ThreadID]; turn != nil {
			delete(turn.items, e.Item.ID)
		}
	case "turn/completed":
		return f.completed(ctx, e)
	case "serverRequest/resolved":
		delete(f.requests, string(e.RequestID))
		f.tell(f.Settled(string(e.RequestID)))
	default:
		f.asked(m, e)
	}
	return nil
}

// turnOf returns a thread's running turn. A follower may join after the start, so any word of a turn starts it.
func (f *follower) turnOf(thread, id string) *turn {
	if running := f.turns[thread]; running != nil && running.id == id {
		return running
	}
	f.turns[thread] = &turn{id, map[string]item{}}
	f.tell(f.countSubagents(), protocol.TurnStarted{ID: f.Hello.ID, Text: "Working", Fresh: thread == f.Thread})
	return f.turns[thread]
}

func (f *follower) completed(ctx context.Context, e event) error {
	delete(f.turns, e.ThreadID)
	if e.ThreadID == f.Thread {
		f.ending = e.Turn.ending(f.Session)
	}
	err := f.resubscribe(ctx, e.ThreadID)
	f.endIfIdle()
	return err
}

// dropTurn forgets a turn whose end will not be heard.
func (f *follower) dropTurn(thread string) {
	if f.turns[thread] != nil {
		delete(f.turns, thread)
		f.endIfIdle()
	}
}

// endIfIdle ends the turn on the dial once no thread of the session works. Sooner, it would close a subagent's cards.
func (f *follower) endIfIdle() {
	switch f.tell(f.countSubagents()); {
	case len(f.turns) == 0:
		f.tell(cmp.Or[protocol.Message](f.ending, protocol.TurnDone{ID: f.Hello.ID}))
		f.ending = nil
	case f.turns[f.Thread] == nil:
		f.tell(f.Working("Waiting for subagents"))
	}
}

// asked puts a request on the dial. The terminal shows its own dialog meanwhile, and the first answer wins.
func (f *follower) asked(m message, e event) {
	id := string(m.ID)
	if _, repeated := f.requests[id]; repeated || id == "" {
		return
	}
	var subject item
	if e.TurnID != "" {
		subject = f.turnOf(e.ThreadID, e.TurnID).items[e.ItemID]
	}
	r, forAPerson := readRequest(m, subject, f.Hello.Cwd)
	if !forAPerson {
		return
	}
	r.thread, r.call.Subagent = e.ThreadID, e.ThreadID != f.Thread
	r.call.TakesText, r.call.TakesStop = f.turns[e.ThreadID] != nil, true
	f.requests[id] = r
	f.tell(f.Asking(id, r.card()))
}

func (i item) prompt() (text string) {
	var parts []struct{ Text string }
	_ = json.Unmarshal(i.Content, &parts)
	for _, part := range parts {
		text += part.Text + "\n"
	}
	return text
}

// activity returns the line that a tile shows for an item, or nothing.
func (i item) activity() string {
	switch i.Type {
	case "commandExecution":
		return commandCall(script(i.Command), "").Activity()
	case "fileChange":
		return editCall(i.Changes).Activity()
	case "mcpToolCall":
		return toolcall.Call{Tool: i.Server + "__" + i.Tool}.Activity()
	case "webSearch":
		return toolcall.Call{Kind: toolcall.Search, Tool: "WebSearch", Subject: i.Query}.Activity()
	case "contextCompaction":
		return "Compacting"
	}
	return ""
}

func (o outcome) ending(s harness.Session) protocol.Message {
	switch o.Status {
	case "completed":
		var last item
		for _, item := range o.Items {
			if item.Type == "agentMessage" || item.Type == "plan" {
				last = item
			}
		}
		summary := s.Finished(last.Text)
		if last.Type == "plan" { // The terminal now asks whether to carry it out.
			summary.Outcome = protocol.OutcomeQuestion
		}
		return summary
	case "failed":
		// The message may be the provider's whole response.
		var response struct{ Error struct{ Message string } }
		_ = json.Unmarshal([]byte(o.Error.Message), &response)
		return s.Failed(cmp.Or(response.Error.Message, o.Error.Message))
	}
	return s.Stopped()
}
