package claude

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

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
	// noteCall, with a call's fingerprint, holds its id, which a PermissionRequest lacks unless the module adds one.
	noteCall = "call "
	// noteDenied, with a call's id, says that the dial denied it.
	noteDenied = "denied "
)

// A hook is one event on its way to the hub.
type hook struct {
	payload
	*harness.Reporter
}

// Hook implements harness.Hooked.
func (adapter) Hook(ctx context.Context, event string, read func(any) error) (any, error) {
	began := time.Now().UnixMilli()
	if asks(event) {
		ctx = harness.UntilSignal(ctx)
	}
	var h hook
	if err := read(&h.payload); err != nil {
		return nil, err
	}
	if cmp.Or(h.Event, event) != event {
		return nil, fmt.Errorf("expected the payload of %s", event)
	}
	if h.coveredByPlugin(event) || h.runByAnother() {
		return nil, nil
	}
	if err := h.start(nil); err != nil {
		return nil, err
	}
	h.Hello.At = began // A large payload takes a while, in which the terminal may answer.
	out, err := h.handle(ctx, event)
	if err = h.Finish(err); out == nil {
		return nil, err
	}
	return out, err
}

// start sets up the Reporter. In the bridge, tell is its way to the hub.
func (h *hook) start(tell func(...protocol.Message)) (err error) {
	// The working folder follows every cd, which must not rename the tile.
	folder, pid := cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), h.Cwd), harnessPID(h.SessionID)
	if h.Reporter, err = harness.NewReporter(name, h.SessionID, folder, pid); err != nil {
		return err
	}
	h.Tell, h.Bridged = tell, h.hasModule()
	h.SetTitle(h.Title)
	hello := &h.Hello
	hello.Name, hello.Usage = redact.Text(h.Title), protocol.Usage{Model: h.Model, Mode: h.Mode}
	hello.Headless = strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk")
	if hello.Caps = h.caps(); pid != 0 && !hello.Headless {
		hello.Watch = idleWatch(pid)
	}
	return nil
}

func (h *hook) handle(ctx context.Context, event string) (*output, error) {
	switch event {
	case "SessionStart":
		if h.Source == "compact" {
			h.Hello.Forget = []string{"usage.contextPercent"}
		}
		return nil, h.Start(ctx)
	case "UserPromptSubmit":
		return nil, h.prompted(ctx)
	case "PreToolUse":
		return h.beforeTool(ctx)
	case "PermissionRequest":
		return h.ask(ctx)
	case "Elicitation":
		return h.askForm(ctx)
	case "ElicitationResult":
		return nil, h.Report(ctx, h.DoneWaiting())
	case "Notification":
		return nil, h.notified(ctx)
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
		return nil, h.Leave(ctx)
	}
	return nil, harness.UnknownEvent(event)
}

func (h *hook) note(key string) protocol.Hello {
	return protocol.Hello{ID: h.Hello.ID, Notes: map[string]string{key: "yes"}, At: h.Hello.At}
}

func (h *hook) prompted(ctx context.Context) error {
	h.Hello.Notes[notePrompt] = h.PromptID
	if h.isTaskReport() {
		return h.Report(ctx, h.Working("Working"))
	}
	h.Hello.Notes[noteStopped] = ""
	return h.Report(ctx, h.Prompted(h.Prompt))
}

func (h *hook) beforeTool(ctx context.Context) (*output, error) {
	if h.CallID != "" {
		h.Hello.Notes[h.callNote()] = h.CallID
	}
	if err := h.Report(ctx, h.Working(h.call().Activity())); err != nil {
		return nil, err
	}
	if err := h.clearOldStop(ctx); err != nil || !h.isStopped() {
		return nil, err
	}
	return stopBeforeTool(), h.markStopped(ctx)
}

// clearOldStop drops an earlier turn's stop when the hook of this turn's prompt did not reach the hub in time to do so.
func (h *hook) clearOldStop(ctx context.Context) error {
	heard := h.Mailbox.Notes[notePrompt]
	if h.AgentID != "" || heard == "" || heard == h.PromptID {
		return nil
	}
	delete(h.Mailbox.Notes, noteStopped)
	return h.Send(ctx, protocol.Hello{ID: h.Hello.ID, Notes: map[string]string{noteStopped: "", notePrompt: h.PromptID}, At: h.Hello.At})
}

func (h *hook) callNote() string {
	return noteCall + harness.Fingerprint([]byte(h.AgentID), []byte(h.Tool), []byte(h.Input.Fingerprint()))
}

func (h *hook) isStopped() bool { return h.Mailbox.Stop || h.Mailbox.Notes[noteStopped] != "" }

// markStopped ends the turn on the dial, because no event follows a stop by a hook.
func (h *hook) markStopped(ctx context.Context) error {
	stopped := h.note(noteStopped)
	if h.AgentID == "" {
		stopped.Notes[notePrompt] = h.PromptID // A long turn's calls have pushed it out of the mailbox.
	}
	return h.Send(ctx, stopped, protocol.TurnDone{ID: h.Hello.ID, Outcome: protocol.OutcomeStopped})
}

// afterTool closes the call's card. If the call ran although the dial denied it, the terminal had allowed it first.
func (h *hook) afterTool(ctx context.Context) error {
	if err := h.Report(ctx, h.closing(h.CallID)...); err != nil || h.Mailbox.Notes[noteDenied+h.CallID] == "" {
		return err
	}
	return h.Send(ctx, protocol.AnswerLate{ID: h.Hello.ID, Tag: h.CallID})
}

// afterBatch closes the cards of calls that never ran, as after a No with feedback.
func (h *hook) afterBatch(ctx context.Context) error {
	var events []protocol.Message
	for _, call := range h.Batch {
		events = append(events, h.closing(call.CallID)...)
	}
	return h.Report(ctx, events...)
}

func (h *hook) closing(callID string) []protocol.Message {
	if callID == "" {
		return nil
	}
	return []protocol.Message{protocol.QuestionClose{ID: h.Hello.ID, Tag: callID}}
}

// finished leaves the turn open while subagents work. Their reports start another, whose end is the real one.
func (h *hook) finished(ctx context.Context) error {
	if h.Hello.Usage.Subagents = new(h.subagentsAtWork()); *h.Hello.Usage.Subagents > 0 {
		return h.Report(ctx, h.Working("Waiting for subagents"))
	}
	return h.Report(ctx, h.Finished(h.LastMessage))
}

// notified reports the dialogs that raise neither a PermissionRequest nor an Elicitation.
func (h *hook) notified(ctx context.Context) error {
	if h.Notification != "agent_needs_input" && h.Notification != "worker_permission_prompt" {
		return nil
	}
	return h.Report(ctx, h.Waiting(harness.Glance(h.Message, "Needs your input")))
}

// failed ignores a subagent's error, /compact's included, since the session's own turn goes on.
func (h *hook) failed(ctx context.Context) error {
	if h.AgentID != "" {
		return nil
	}
	return h.Report(ctx, h.Failed(h.LastMessage))
}

func (h *hook) interrupted(ctx context.Context) error {
	if h.AgentID != "" {
		return nil
	}
	return h.Report(ctx, h.Stopped())
}
