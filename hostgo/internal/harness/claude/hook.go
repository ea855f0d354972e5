package claude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/redact"
)

// What hooks leave in the session's mailbox for later ones.
const (
	// noteStopped outlasts the turn, until the person's next prompt. Subagents run on after a turn, and the report of
	// a stopped one starts another.
	noteStopped = "stopped"
	// notePrompt holds the id of the latest prompt that the hub has heard of.
	notePrompt = "prompt"
	// noteCall, with a call's fingerprint, holds its id, which a PermissionRequest lacks.
	noteCall = "call "
	// noteDenied, with a call's id, says that the dial denied it.
	noteDenied = "denied "
)

// A hook is one event on its way to the hub.
type hook struct {
	payload
	id    string
	pid   int
	at    int64
	notes map[string]string // to leave in the mailbox

	// tell is set in the bridge, where it takes the place of a connection of the hook's own, and there is no mailbox.
	tell    func(...protocol.Message)
	hub     client.Client
	conn    *client.Conn
	mailbox protocol.Mailbox
}

// Hook implements harness.Harness.
func (Harness) Hook(ctx context.Context, event string, read func(any) error) (any, error) {
	h := &hook{at: time.Now().UnixMilli(), notes: map[string]string{}}
	if event == "PermissionRequest" {
		ctx = harness.UntilSignal(ctx)
	}
	if err := read(&h.payload); err != nil {
		return nil, err
	}
	if h.SessionID == "" || cmp.Or(h.Event, event) != event {
		return nil, fmt.Errorf("expected the payload of %s, with a session_id", event)
	}
	if h.isModules(event) {
		return nil, nil
	}
	h.id, h.pid = harness.SessionID(name, h.SessionID), harnessPID(h.SessionID)
	var err error
	if h.hub, err = harness.HookClient(); err != nil {
		return nil, err
	}

	out, err := h.handle(ctx, event)
	if h.conn != nil {
		_ = h.conn.Close()
	}
	if errors.Is(err, client.ErrNoHub) || errors.Is(err, context.Canceled) {
		err = nil // Neither is a fault: there is no dial, or the terminal was quicker.
	}
	if out == nil {
		return nil, err
	}
	return out, err
}

func (h *hook) handle(ctx context.Context, event string) (*output, error) {
	switch event {
	case "SessionStart":
		return nil, h.report(ctx)
	case "UserPromptSubmit":
		return nil, h.prompted(ctx)
	case "PreToolUse":
		return h.beforeTool(ctx)
	case "PermissionRequest":
		return h.ask(ctx)
	case "PostToolUse", "PostToolUseFailure":
		return nil, h.afterTool(ctx)
	case "PostToolBatch":
		return nil, h.afterBatch(ctx)
	case "Stop":
		return nil, h.finished(ctx)
	case "StopFailure":
		return nil, h.failed(ctx)
	case "Interrupt":
		return nil, h.interrupted(ctx)
	case "SessionEnd":
		h.hub.Spawn = ""
		return nil, h.report(ctx, protocol.Bye{ID: h.id, At: h.at})
	}
	return nil, fmt.Errorf("the dial has no use for the event %q; `agent-dial install` sets the hooks up", event)
}

// report announces the session, delivers events and fetches the mailbox, in one round trip.
func (h *hook) report(ctx context.Context, events ...protocol.Message) (err error) {
	hello := protocol.Hello{
		ID: h.id, Harness: name, Name: redact.Text(h.Title), Notes: h.notes, At: h.at, PID: h.pid,
		// The working folder follows every cd, which must not rename the tile.
		Cwd:      cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), h.Cwd),
		Headless: strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk"),
	}
	hello.Caps = h.caps(hello.Headless)
	if h.pid == 0 {
		hello.TTL = harness.UnwatchedLife.Seconds()
	} else if !hello.Headless {
		hello.Watch = idleWatch(h.pid)
	}
	if h.tell != nil {
		return h.send(ctx, append([]protocol.Message{hello}, events...)...)
	}
	h.conn, h.mailbox, err = h.hub.Open(ctx, hello, events...)
	return err
}

// send delivers more after report.
func (h *hook) send(ctx context.Context, messages ...protocol.Message) error {
	if h.tell == nil {
		return h.conn.Send(ctx, messages...)
	}
	h.tell(messages...)
	return nil
}

func (h *hook) note(key string) protocol.Hello {
	return protocol.Hello{ID: h.id, Notes: map[string]string{key: "yes"}, At: h.at}
}

func (h *hook) working(activity string) protocol.TurnStarted {
	return protocol.TurnStarted{ID: h.id, Text: activity, At: h.at}
}

func (h *hook) prompted(ctx context.Context) error {
	h.notes[notePrompt] = h.PromptID
	if h.isTaskReport() {
		return h.report(ctx, h.working("Working"))
	}
	h.notes[noteStopped] = ""
	started := h.working(harness.Glance(h.Prompt, "Working"))
	started.Fresh = true
	return h.report(ctx, started)
}

func (h *hook) beforeTool(ctx context.Context) (*output, error) {
	h.notes[h.callNote()] = h.CallID
	if err := h.report(ctx, h.working(h.activity())); err != nil {
		return nil, err
	}
	if err := h.catchUp(ctx); err != nil || !h.isStopped() {
		return nil, err
	}
	return stopBeforeTool(), h.markStopped(ctx)
}

// catchUp lifts an earlier turn's stop when the hook of this turn's prompt did not reach the hub in time to do so.
func (h *hook) catchUp(ctx context.Context) error {
	heard := h.mailbox.Notes[notePrompt]
	if h.AgentID != "" || heard == "" || heard == h.PromptID {
		return nil
	}
	delete(h.mailbox.Notes, noteStopped)
	return h.send(ctx, protocol.Hello{ID: h.id, Notes: map[string]string{noteStopped: "", notePrompt: h.PromptID}, At: h.at})
}

func (h *hook) callNote() string {
	return noteCall + harness.Fingerprint([]byte(h.AgentID), []byte(h.Tool), []byte(h.Input.Fingerprint()))
}

func (h *hook) isStopped() bool { return h.mailbox.Stop || h.mailbox.Notes[noteStopped] != "" }

// markStopped ends the turn on the dial, because no event follows a stop by a hook.
func (h *hook) markStopped(ctx context.Context) error {
	stopped := h.note(noteStopped)
	if h.AgentID == "" {
		stopped.Notes[notePrompt] = h.PromptID // A long turn's calls have pushed it out of the mailbox.
	}
	return h.send(ctx, stopped, protocol.TurnDone{ID: h.id})
}

// afterTool closes the call's card. If the call ran although the dial denied it, the terminal had allowed it first.
func (h *hook) afterTool(ctx context.Context) error {
	if err := h.report(ctx, h.closing(h.CallID)...); err != nil || h.mailbox.Notes[noteDenied+h.CallID] == "" {
		return err
	}
	return h.send(ctx, protocol.AnswerLate{ID: h.id, Tag: h.CallID})
}

// afterBatch closes the cards of calls that never ran, as after a No with feedback.
func (h *hook) afterBatch(ctx context.Context) error {
	var events []protocol.Message
	for _, call := range h.Batch {
		events = append(events, h.closing(call.CallID)...)
	}
	return h.report(ctx, events...)
}

func (h *hook) closing(callID string) []protocol.Message {
	if callID == "" {
		return nil
	}
	return []protocol.Message{protocol.QuestionClose{ID: h.id, Tag: callID}}
}

func (h *hook) finished(ctx context.Context) error {
	err := h.report(ctx, protocol.Summary{ID: h.id, Text: harness.Recap(h.LastMessage), At: h.at})
	switch {
	case err != nil || !h.subagentsAtWork():
		return err
	case h.isStopped():
		return h.markStopped(ctx)
	}
	return h.send(ctx, protocol.TurnStarted{ID: h.id, Text: "Waiting for subagents"})
}

// failed ignores a subagent's error, /compact's included, since the session's own turn goes on.
func (h *hook) failed(ctx context.Context) error {
	if h.AgentID != "" {
		return nil
	}
	return h.report(ctx, protocol.TurnError{ID: h.id, Message: harness.Glance(h.LastMessage, "The turn failed"), At: h.at})
}

func (h *hook) interrupted(ctx context.Context) error {
	if h.AgentID != "" {
		return nil
	}
	return h.report(ctx, protocol.TurnDone{ID: h.id, At: h.at})
}
