package acp

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// A wire is a proxy with nothing at its three ends.
type wire struct {
	*proxy
	t                 *testing.T
	toAgent, toEditor strings.Builder
	told              []protocol.Message
}

// newWire returns one whose session "s" is in a turn.
func newWire(t *testing.T) *wire {
	w := &wire{t: t}
	w.proxy = newProxy("agent", harness.Claims(t.TempDir()), &w.toAgent, &w.toEditor)
	w.tell = func(messages ...protocol.Message) { w.told = append(w.told, messages...) }
	w.editorSays(`{"id":1,"method":"session/new","params":{"cwd":"/src/app"}}`)
	w.agentSays(`{"id":1,"result":{"sessionId":"s"}}`)
	w.editorSays(`{"id":2,"method":"session/prompt","params":{"sessionId":"s","prompt":[{"type":"text","text":"go"}]}}`)
	w.written()
	return w
}

func (w *wire) editorSays(line string) { _, _ = io.WriteString(w.agent, line+"\n") }
func (w *wire) agentSays(line string)  { _, _ = io.WriteString(w.editor, line+"\n") }

// written returns what each side got since the last call.
func (w *wire) written() (toAgent, toEditor string) {
	w.agent.flush()
	w.editor.flush()
	defer w.toAgent.Reset()
	defer w.toEditor.Reset()
	return w.toAgent.String(), w.toEditor.String()
}

func (w *wire) last() protocol.Message { return w.told[len(w.told)-1] }

const usualOptions = `[{"optionId":"allow","name":"For ever","kind":"allow_always"},{"optionId":"never","kind":"reject_always"},` +
	`{"optionId":"b","kind":"allow_once"},{"optionId":"c","kind":"reject_once"}]`

func (w *wire) request(id, call, options string) protocol.Question {
	w.agentSays(fmt.Sprintf(`{"id":%s,"method":"session/request_permission","params":{"sessionId":"s","toolCall":%s,"options":%s}}`, id, call, options))
	w.written()
	require.IsType(w.t, protocol.Question{}, w.last())
	return w.last().(protocol.Question)
}

func (w *wire) answer(card protocol.Question, reply protocol.Reply) (toAgent, toEditor string) {
	w.fromHub(protocol.Answer{ID: card.ID, RequestID: card.RequestID, Reply: reply})
	return w.written()
}

const listing = `{"toolCallId":"t","kind":"execute","title":"List","rawInput":{"command":"ls"}}`

func TestAnyStreamPassesUnchanged(t *testing.T) {
	lines := []string{
		`{"jsonrpc":"2.0","id":123456789012345678901234567890,"method":"_mine/x","params":{"n":1e400,"s":"\ud800<"}}` + "\n",
		` { "id" : 2 , "result" : { "stopReason" : 7 } }` + "\r\n", `[{"id":2,"result":{}}]` + "\n", "Loading \xff\x00\n", "\n", `{"id":`,
		`{"method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"tool_call","rawInput":[],"content":3}}}` + "\n",
		`{"id":null,"method":"session/request_permission","params":{"sessionId":"s","options":{}}}` + "\n",
		`{"id":5,"method":"elicitation/create","params":{"sessionId":"s"}}` + "\n", `{"id":5,"error":{}}` + "\n",
		`{"id":1,"method":"session/load","params":null}` + "\n", `{"id":1,"result":null}` + "\n",
		`{"method":"session/cancel","params":{"sessionId":"s"}}` + "\n",
	}
	rapid.Check(t, func(r *rapid.T) {
		w := newWire(t)
		var sent [2]string
		for range rapid.IntRange(1, 30).Draw(r, "lines") {
			side, line := rapid.IntRange(0, 1).Draw(r, "side"), rapid.SampledFrom(lines).Draw(r, "line")
			cut := rapid.IntRange(0, len(line)).Draw(r, "cut")
			for _, piece := range []string{line[:cut], line[cut:]} {
				_, _ = io.WriteString([]*relay{w.agent, w.editor}[side], piece)
			}
			sent[side] += line
		}
		toAgent, toEditor := w.written()
		assert.Equal(r, sent, [2]string{toAgent, toEditor})
	})
}

func TestALineTooLongToHoldIsNotSplitByTheProxysOwn(t *testing.T) {
	w := newWire(t)
	piece := strings.Repeat("x", limits.HookPayloadBytes+1)
	_, _ = io.WriteString(w.agent, piece)
	assert.Equal(t, len(piece), w.toAgent.Len(), "it is passed on before its end")
	w.fromHub(protocol.TurnStop{ID: "agent:s"})
	w.editorSays("end")
	toAgent, _ := w.written()
	assert.Equal(t, "end\n"+`{"jsonrpc":"2.0","method":"session/cancel","params":{"sessionId":"s"}}`+"\n", toAgent[len(piece):])
}

func TestOptionsArePickedByKind(t *testing.T) {
	for _, c := range []struct {
		decision        protocol.Decision
		options, result string
	}{
		{protocol.DecideAllow, usualOptions, `"optionId":"b"`},
		{protocol.DecideAlways, usualOptions, `"optionId":"allow"`},
		{protocol.DecideDeny, usualOptions, `"optionId":"c"`},
		{protocol.DecideDeny, `[{"optionId":"b","kind":"allow_once"},{"optionId":"never","kind":"reject_always"}]`, `"cancelled"`},
	} {
		w := newWire(t)
		toAgent, _ := w.answer(w.request("0", listing, c.options), protocol.Reply{Decision: c.decision})
		assert.Contains(t, toAgent, c.result)
	}
	for _, options := range []string{`[{"kind":"allow_always"}]`, `[{"kind":"allow_once"},{"kind":"allow_once"}]`} {
		assert.False(t, newWire(t).request("0", listing, options).IsApproval(), options)
	}
}

func TestTheFirstAnswerWins(t *testing.T) {
	const id = "9007199254740993"
	allow, late := protocol.Reply{Decision: protocol.DecideAllow}, `{"id":`+id+`,"result":{"outcome":{"optionId":"c"}}}`
	w := newWire(t)
	toAgent, toEditor := w.answer(w.request(id, listing, usualOptions), allow)
	assert.Contains(t, toAgent, `"id":`+id+`,`)
	assert.Regexp(t, `cancel_request","params":\{"requestId":`+id+`\}\}\n.*"in_progress"`, toEditor)

	// The agent uses the id again, while the editor still owes its reply to the first.
	second := w.request(id, listing, usualOptions)
	w.editorSays(late)
	toAgent, _ = w.written()
	assert.Empty(t, toAgent)
	w.editorSays(late)
	assert.Equal(t, protocol.QuestionClose{ID: second.ID, RequestID: second.RequestID}, w.last())
	toAgent, toEditor = w.answer(second, allow)
	assert.Equal(t, late+"\n", toAgent+toEditor)
	assert.IsType(t, protocol.AnswerLate{}, w.last())
}

func TestACardClosesWithItsRequest(t *testing.T) {
	for name, end := range map[string]func(*wire){
		"agent":  func(w *wire) { w.agentSays(`{"method":"$/cancel_request","params":{"requestId":"\u0061"}}`) },
		"editor": func(w *wire) { w.editorSays(`{"method":"session/cancel","params":{"sessionId":"s"}}`) },
		"turn":   func(w *wire) { w.agentSays(`{"id":2,"result":{"stopReason":"end_turn"}}`) },
		"dial":   func(w *wire) { w.fromHub(protocol.TurnStop{ID: "agent:s"}) },
	} {
		w := newWire(t)
		card := w.request(`"a"`, listing, usualOptions)
		end(w)
		assert.Contains(t, w.told, protocol.QuestionClose{ID: card.ID, RequestID: card.RequestID}, name)
		toAgent, _ := w.answer(card, protocol.Reply{Decision: protocol.DecideAllow})
		assert.NotContains(t, toAgent, "selected", name)
		assert.Equal(t, name == "dial", strings.Contains(toAgent, "cancelled"), name)
	}
}

func TestSpokenWordsWaitForTheTurnAndTheEditorSeesNoReply(t *testing.T) {
	w := newWire(t)
	w.fromHub(protocol.TurnSend{ID: "agent:s", Text: "and then"})
	toAgent, _ := w.written()
	assert.Empty(t, toAgent)

	w.agentSays(`{"id":2,"result":{"stopReason":"max_tokens"}}`)
	assert.Contains(t, w.told, protocol.TurnError{ID: "agent:s", Message: "The turn reached its limit (max_tokens)"})
	toAgent, toEditor := w.written()
	assert.Regexp(t, `^\{"id":2,.*\n.*and then.*user_message_chunk`, toEditor)
	var prompt struct{ ID json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(toAgent), &prompt))
	w.agentSays(`{"id":` + string(prompt.ID) + `,"result":{"stopReason":"end_turn"}}`)
	_, toEditor = w.written()
	assert.Empty(t, toEditor)
	assert.IsType(t, protocol.Summary{}, w.last())
}

func TestCardsHideNothing(t *testing.T) {
	w := newWire(t)
	card := w.request("0", `{"kind":"execute","title":"Tidy","rawInput":{"command":["rm","a b"],"cwd":"/etc","sudo":true},`+
		`"content":[{"type":"content","content":{"type":"text","text":"Risky"}}]}`, usualOptions)
	assert.Equal(t, []any{"rm 'a b'", "/etc", "Tidy", []string{"Risky", "sudo: true"}}, []any{card.Detail, card.Folder, card.Reason, card.Notes})

	card = w.request("1", `{"kind":"delete","title":"Clean TOKEN=made-up","locations":[{"path":"/etc/hosts"}]}`, usualOptions)
	assert.Equal(t, []string{"Clean TOKEN=made-up\n/etc/hosts", "Clean TOKEN=***"}, []string{card.Detail, card.Preview})
	assert.False(t, w.request("2", `{"toolCallId":"unknown"}`, usualOptions).IsApproval())
}

func TestAnotherVersionIsOnlyPassedOn(t *testing.T) {
	w := newWire(t)
	w.editorSays(`{"id":0,"method":"initialize"}`)
	w.agentSays(`{"id":0,"result":{"protocolVersion":2}}`)
	w.told = nil
	w.agentSays(`{"id":2,"result":{"messageId":"m"}}`)
	assert.Empty(t, w.told)
}

func TestOnlyUnusedThreadsMakeWay(t *testing.T) {
	w := newWire(t)
	for _, id := range []string{"empty", "next"} {
		w.editorSays(`{"id":3,"method":"session/new","params":{"cwd":"/src/app"}}`)
		w.agentSays(`{"id":3,"result":{"sessionId":"` + id + `"}}`)
	}
	assert.Contains(t, w.told, protocol.Bye{ID: "agent:empty"})
	assert.NotContains(t, w.told, protocol.Bye{ID: "agent:s"})
	w.editorSays(`{"id":4,"method":"session/close","params":{"sessionId":"s"}}`)
	w.agentSays(`{"id":4,"result":{}}`)
	assert.Equal(t, protocol.Bye{ID: "agent:s"}, w.last())
}
