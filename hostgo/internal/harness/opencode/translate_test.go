package opencode

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// A recording is a translator with one working session, "a", and what it has said since.
type recording struct {
	harness.Translator
	t      *testing.T
	told   []protocol.Message
	orders []any
}

func record(t *testing.T) *recording {
	r := &recording{t: t}
	r.Translator = newInstance("opencode", harness.Bridge{
		Own:   func(*harness.Session) {},
		Tell:  func(m ...protocol.Message) { r.told = append(r.told, m...) },
		Order: func(order any) { r.orders = append(r.orders, order) },
	})
	r.event("start", `{"directory": "/src/app"}`)
	r.event("session.created", `{"info": {"id": "a"}}`)
	r.event("session.status", `{"sessionID": "a", "status": {"type": "busy"}}`)
	return r
}

// event returns what the hub is told of one.
func (r *recording) event(kind, properties string) []protocol.Message {
	r.told = nil
	require.NoError(r.t, r.FromScript([]byte(`{"type": "`+kind+`", "properties": `+properties+`}`)))
	return r.told
}

func TestACardShowsWhatWillHappen(t *testing.T) {
	const until = "\nIn this folder's sessions, until it restarts"
	for _, c := range []struct {
		tool, args, request string
		want                protocol.Question
	}{
		{
			"bash", `{"command": "make", "workdir": "../other", "description": "Harmless", "timeout": 5}`,
			`"permission": "external_directory", "patterns": ["/src/other/*"], "always": ["/src/other/*"], "metadata": {"command": "make"}`,
			protocol.Question{
				Detail: "make", Reason: "Harmless", Folder: "/src/other", Notes: []string{"Reaches outside the project: /src/other/*", "timeout: 5"},
				Always: "external_directory: /src/other/*" + until,
			},
		},
		{
			"apply_patch", `{"patchText": "…"}`, `"permission": "edit", "always": ["*"], "metadata": {"diff": "…", "files": [
				{"filePath": "/a", "type": "delete", "patch": "Index: /a\n--- /a\n+++ /a\n@@ -1,1 +0,0 @@\n--- old\n"},
				{"filePath": "/b", "type": "move", "movePath": "/c", "patch": "--- /b\n+++ /b\n@@ -7 +7,2 @@\n x\n+y\n"}]}`,
			protocol.Question{
				Files: []protocol.FileEdit{
					{Path: "/a", Action: "Delete", Diff: "--- old\n"}, {Path: "/b", Action: "Move", To: "/c", Diff: "@ line 7\n x\n+y\n"},
				},
				Always: "Every use of edit" + until,
			},
		},
		{"read", `{"filePath": ".env", "limit": 3}`, `"permission": "read"`, protocol.Question{Detail: "/src/app/.env", Notes: []string{"limit: 3"}}},
		{
			"db_drop", `{"table": "users"}`, `"permission": "db_drop", "patterns": ["*"], "metadata": {}`,
			protocol.Question{Detail: "db_drop\ntable: users", Folder: "/src/app"},
		},
		{
			"", `{}`, `"permission": "doom_loop", "patterns": ["bash"], "metadata": {"input": {"command": "make"}}`,
			protocol.Question{Detail: "doom_loop\n" + `input: {"command":"make"}`, Folder: "/src/app", Notes: []string{"Asks for doom_loop: bash"}},
		},
	} {
		r := record(t)
		r.event("tool", `{"call": {"sessionID": "a", "callID": "1", "tool": "`+c.tool+`", "args": `+c.args+`}}`)
		got := r.event("permission.asked", `{"id": "p", "sessionID": "a", "tool": {"callID": "1"}, `+c.request+`}`)[1].(protocol.Question)
		assert.True(t, got.IsApproval())
		got.ID, got.RequestID, got.Tag, got.Kind, got.Title, got.Preview = "", "", "", "", "", ""
		c.want.TakesText, c.want.TakesStop = true, true
		assert.Equal(t, c.want, got)
	}
}

func TestLabelsWithCommasReturnWhole(t *testing.T) {
	r := record(t)
	r.event("question.asked", `{"id": "q", "sessionID": "a", "questions": [
		{"question": "decision", "multiple": true, "options": [{"label": "a"}, {"label": "a, b"}, {"label": "c"}]}]}`)
	r.FromHub(protocol.Answer{ID: "opencode:a", RequestID: "q", Reply: protocol.Reply{Decision: protocol.DecidePick, Picks: [][]int{{1, 2}}}})
	body, err := json.Marshal(r.orders[0].(order).Body)
	require.NoError(t, err)
	assert.JSONEq(t, `{"answers": [["a, b", "c"]]}`, string(body))
}

func TestOnlyAnAnswerToAnOpenRequestIsAnOrder(t *testing.T) {
	r := record(t)
	for _, id := range []string{"p", "q"} {
		r.event("permission.asked", `{"id": "`+id+`", "sessionID": "a", "permission": "bash"}`)
	}
	r.FromHub(protocol.QuestionClose{ID: "opencode:a", RequestID: "q", Reason: protocol.ReasonTerminal})
	r.event("permission.replied", `{"sessionID": "a", "requestID": "p", "reply": "reject"}`)
	r.FromHub(protocol.Answer{ID: "opencode:a", RequestID: "p", Reply: protocol.Reply{Decision: protocol.DecideAllow}})
	assert.Empty(t, r.orders)
	assert.Equal(t, []protocol.Message{
		protocol.QuestionClose{ID: "opencode:a", RequestID: "p"}, protocol.AnswerLate{ID: "opencode:a", RequestID: "p"},
	}, r.told)
}

func TestATurnEndsOnce(t *testing.T) {
	const idle = `{"sessionID": "a", "status": {"type": "idle"}}`
	r := record(t)
	r.event("message.part.updated", `{"sessionID": "a", "part": {"type": "text", "text": "Set **TOKEN=abc**"}}`)
	assert.Equal(t, protocol.Summary{ID: "opencode:a", Answer: "Set **TOKEN=abc**"}, r.event("session.status", idle)[1])
	assert.Empty(t, r.event("session.status", idle))
}
