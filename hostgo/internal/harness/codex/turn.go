package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"agentdial/hostgo/internal/harness"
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

// hear takes one message of the server's. It returns an error when the session is over.
func (f *follower) hear(ctx context.Context, m message) error {
	var e event
	_ = json.Unmarshal(m.Params, &e) // A field of another shape is left empty, and the others are still read.
	if e.ThreadID == "" {
		return nil
	}
	_, known := f.ours[e.ThreadID]
	if !known || m.Method == "thread/status/changed" || m.Method == "thread/closed" {
		if err := f.settle(ctx, e.ThreadID); err != nil {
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
		if line := e.Item.activity(); line != "" {
			f.tell(protocol.TurnStarted{ID: f.id, Text: line})
		}
	case "item/completed":
		if turn := f.turns[e.ThreadID]; turn != nil {
			delete(turn.items, e.Item.ID)
		}
	case "turn/completed":
		return f.completed(ctx, e)
	case "serverRequest/resolved":
		delete(f.requests, string(e.RequestID))
		f.tell(protocol.QuestionClose{ID: f.id, RequestID: string(e.RequestID)})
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
	f.tell(protocol.TurnStarted{ID: f.id, Text: "Working", Fresh: thread == f.Thread})
	return f.turns[thread]
}

func (f *follower) completed(ctx context.Context, e event) error {
	delete(f.turns, e.ThreadID)
	if e.ThreadID == f.Thread {
		f.ending = e.Turn.ending(f.id)
	}
	err := f.settle(ctx, e.ThreadID)
	f.rest()
	return err
}

// dropTurn forgets a turn whose end will not be heard.
func (f *follower) dropTurn(thread string) {
	if f.turns[thread] != nil {
		delete(f.turns, thread)
		f.rest()
	}
}

// rest ends the turn on the dial once no thread of the session works. Sooner, it would close a subagent's cards.
func (f *follower) rest() {
	switch {
	case len(f.turns) == 0:
		f.tell(cmp.Or[protocol.Message](f.ending, protocol.TurnDone{ID: f.id}))
		f.ending = nil
	case f.turns[f.Thread] == nil:
		f.tell(protocol.TurnStarted{ID: f.id, Text: "Waiting for subagents"})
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
	r, forAPerson := readRequest(m, subject, f.folder)
	if !forAPerson {
		return
	}
	f.requests[id] = r
	card := r.card
	card.ID, card.RequestID = f.id, id
	if e.ThreadID != f.Thread && card.IsApproval() {
		card.Questions[0].Q += ofSubagent
	}
	f.tell(card)
}

// activity returns the line that a tile shows for an item, or nothing.
func (i item) activity() string {
	switch i.Type {
	case "userMessage":
		var parts []struct{ Text string }
		_ = json.Unmarshal(i.Content, &parts)
		var prompt strings.Builder
		for _, part := range parts {
			prompt.WriteString(part.Text + " ")
		}
		return harness.Glance(prompt.String(), "Working")
	case "commandExecution":
		return running(script(i.Command))
	case "fileChange":
		return editing(i.Changes)
	case "mcpToolCall":
		return harness.Activity(i.Server+"__"+i.Tool, nil)
	case "webSearch":
		return harness.Glance("Searching for "+i.Query, "WebSearch")
	case "contextCompaction":
		return "Compacting"
	}
	return ""
}

func (o outcome) ending(id string) protocol.Message {
	switch o.Status {
	case "completed":
		last := ""
		for _, item := range o.Items {
			if item.Type == "agentMessage" || item.Type == "plan" {
				last = item.Text
			}
		}
		return protocol.Summary{ID: id, Text: harness.Recap(last)}
	case "failed":
		// The message may be the provider's whole response.
		var response struct{ Error struct{ Message string } }
		_ = json.Unmarshal([]byte(o.Error.Message), &response)
		return protocol.TurnError{ID: id, Message: harness.Glance(cmp.Or(response.Error.Message, o.Error.Message), "The turn failed")}
	}
	return protocol.TurnDone{ID: id}
}
