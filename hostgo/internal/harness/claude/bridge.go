package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"strings"
	"time"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// While its bridge runs, module.ts sends the hooks' events there, and says so by keeping the session's id in
// AGENT_DIAL_MODULE. The command hooks then do nothing, except those that ask. They take over if it ever stops.
const unlessModule = `[ "${AGENT_DIAL_MODULE:-none}" = "$CLAUDE_CODE_SESSION_ID" ] || `

// noToolHooks names the variable that tells a hook that none runs before a tool.
const noToolHooks = "AGENT_DIAL_NO_TOOL_HOOKS"

// caps returns what works in this session. A run with no terminal ends with its turn, so it takes no prompt.
func (h *hook) caps() []string {
	caps := []string{protocol.CapAnswer, protocol.CapApprove}
	withModule := h.Tell != nil || h.hasModule()
	if withModule || os.Getenv(noToolHooks) == "" {
		caps = append(caps, protocol.CapStop)
	}
	if withModule && !h.Hello.Headless {
		caps = append(caps, protocol.CapPrompt)
	}
	return caps
}

func (h *hook) hasModule() bool {
	return h.SessionID != "" && os.Getenv("AGENT_DIAL_MODULE") == h.SessionID
}

// coveredByPlugin reports whether the plugin already covers an event, which hooks in a settings file would then double.
func (h *hook) coveredByPlugin(event string) bool {
	return h.hasModule() && (!asks(event) || os.Getenv("CLAUDE_PLUGIN_ROOT") == "")
}

// A bridge serves the module of one process, whose session changes with /clear.
type bridge struct {
	harness.Bridge
	// hello is the latest. Most events have only a part of it, and a new hub needs the whole.
	hello protocol.Hello
	ended string // the session that has just ended, which a late event must not bring back
}

// measures is what the module adds to a payload, in its event Measured.
type measures struct {
	Context    struct{ Tokens, Window float64 }
	Subagents  *int
	RateLimits []struct {
		Kind        string
		PercentUsed float64
		ResetsAt    time.Time
	}
}

// Translator implements harness.Bridged.
func (adapter) Translator(to harness.Bridge) harness.Translator { return &bridge{Bridge: to} }

func (b *bridge) FromScript(event []byte) error {
	var e struct {
		payload
		measures
	}
	if err := json.Unmarshal(event, &e); err != nil {
		return err
	}
	h := hook{payload: e.payload}
	if h.SessionID == b.ended && h.Event != "SessionStart" {
		return nil
	} else if b.ended = ""; h.Event == "SessionEnd" {
		b.ended = h.SessionID
	}
	if err := h.start(b.tell); err != nil {
		return err
	}
	h.Hello.At = 0 // A bridge's events are in order.
	ctx := context.Background()
	switch h.Event {
	case "Measured":
		h.SetContext(e.Context.Tokens, e.Context.Window)
		h.Hello.Usage.Subagents = e.Subagents
		for _, limit := range e.RateLimits {
			name := cmp.Or(map[string]string{"five_hour": "5 hours", "seven_day": "7 days"}[limit.Kind], strings.ReplaceAll(limit.Kind, "_", " "))
			h.Hello.Usage.Quotas = append(h.Hello.Usage.Quotas, protocol.Quota{Name: name, Percent: limit.PercentUsed, ResetsAt: limit.ResetsAt})
		}
		return h.Report(ctx)
	case "Waiting":
		return h.Report(ctx, h.wait())
	case "PostToolUse": // The keeper knows a wait by its id, and the hub a hook's card by its tag.
		return h.Report(ctx, protocol.QuestionClose{ID: h.Hello.ID, RequestID: h.CallID, Tag: h.CallID})
	}
	_, err := h.handle(ctx, h.Event)
	return err
}

// wait returns what the module saw waiting at the terminal: a request whose hook has returned, or any other dialog.
func (h *hook) wait() protocol.Question {
	if h.Tool == "" {
		return h.Asking(harness.DialogRequest, harness.AtTerminal("Waits for you: "+h.Message))
	}
	wait := h.Asking(h.CallID, harness.AtTerminal(h.call().Activity()))
	wait.Hold = h.AgentID != ""
	return wait
}

// tell lays each Hello over the one before it.
func (b *bridge) tell(messages ...protocol.Message) {
	for _, m := range messages {
		if hello, isHello := m.(protocol.Hello); isHello {
			if hello.ID == b.hello.ID && hello.Forget == nil {
				hello.Name, hello.Details = cmp.Or(hello.Name, b.hello.Name), b.hello.With(hello.Details)
			}
			b.hello, m = hello, hello
		}
		b.Tell(m)
	}
}

func (b *bridge) FromHub(m protocol.Message) {
	switch m := m.(type) {
	case protocol.TurnStop:
		b.Order(map[string]string{"do": "stop"})
	case protocol.TurnSend:
		b.Order(map[string]string{"do": "prompt", "text": m.Text})
	}
}

// Close ends the session of a killed harness, whose process a hub on another computer cannot watch.
func (b *bridge) Close() error {
	if b.hello.ID != "" {
		b.Tell(protocol.Bye{ID: b.hello.ID})
	}
	return nil
}
