package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"os"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// While its bridge runs, module.ts sends the hooks' events there, and says so by keeping the session's id in
// AGENT_DIAL_MODULE. The command hooks then do nothing, except the one that asks. They take over if it ever stops.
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
	return h.hasModule() && (event != "PermissionRequest" || os.Getenv("CLAUDE_PLUGIN_ROOT") == "")
}

// A bridge serves the module of one process, whose session changes with /clear.
type bridge struct {
	harness.Bridge
	titles map[string]string // by session, as only some events have one
}

// Translator implements harness.Bridged.
func (adapter) Translator(to harness.Bridge) harness.Translator {
	return bridge{to, map[string]string{}}
}

func (b bridge) FromScript(event []byte) error {
	var h hook
	if err := json.Unmarshal(event, &h.payload); err != nil {
		return err
	}
	h.Title = cmp.Or(h.Title, b.titles[h.SessionID])
	b.titles[h.SessionID] = h.Title
	if err := h.start(b.Tell); err != nil {
		return err
	}
	h.Hello.At = 0 // A bridge's events are in order.
	if h.Event == "SessionEnd" {
		delete(b.titles, h.SessionID)
	}
	_, err := h.handle(context.Background(), h.Event)
	return err
}

func (b bridge) FromHub(m protocol.Message) {
	switch m := m.(type) {
	case protocol.TurnStop:
		b.Order(map[string]string{"do": "stop"})
	case protocol.TurnSend:
		b.Order(map[string]string{"do": "prompt", "text": m.Text})
	}
}

// Close ends the sessions of a killed harness, whose process a hub on another computer cannot watch.
func (b bridge) Close() error {
	for session := range b.titles {
		b.Tell(protocol.Bye{ID: harness.SessionID(name, session)})
	}
	return nil
}
