package copilot

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// These events follow the schema in Copilot's package. The mock model cannot make it send them.
func translate(t *testing.T, kind, data string, reply protocol.Reply) (told protocol.Message, ordered string) {
	s := Harness.Translator(harness.Bridge{
		Own:   func(*harness.Session) {},
		Tell:  func(messages ...protocol.Message) { told = messages[0] },
		Order: func(order any) { text, _ := json.Marshal(order); ordered = string(text) },
	})
	require.NoError(t, s.FromScript([]byte(`{"type": "start", "data": {"sessionId": "s", "cwd": "/app"}}`)))
	require.NoError(t, s.FromScript([]byte(`{"type": "`+kind+`", "data": {"requestId": "r", `+data+`}}`)))
	if reply.Decision != "" {
		s.FromHub(protocol.Answer{RequestID: "r", Reply: reply})
	}
	return told, ordered
}

func TestPlansAndPlainQuestions(t *testing.T) {
	told, ordered := translate(t, "exit_plan_mode.requested", `"planContent": "# Steps", "recommendedAction": "autopilot"`,
		protocol.Reply{Decision: protocol.DecideAllow})
	assert.Equal(t, "# Steps", told.(protocol.Question).Detail)
	assert.Contains(t, ordered, `"selectedAction":"interactive"`)

	_, ordered = translate(t, "user_input.requested", `"question": "Which?", "choices": ["a", "b"]`,
		protocol.Reply{Decision: protocol.DecidePick, Picks: [][]int{{}}, Written: []string{"neither"}})
	assert.Contains(t, ordered, `"response":{"answer":"neither","wasFreeform":true}`)
}

func TestARequestHidesNothing(t *testing.T) {
	ask := func(fields string) protocol.Question {
		told, _ := translate(t, "permission.requested", fields, protocol.Reply{})
		return told.(protocol.Question)
	}
	card := ask(`"permissionRequest": {"kind": "shell", "fullCommandText": "rm /x", "requestSandboxBypass": true},
		"promptRequest": {"kind": "path", "paths": ["/x"]}`)
	assert.Equal(t, []string{"Leaves or widens the sandbox", "Reaches outside the project: /x"}, card.Notes)
	assert.Empty(t, card.Always)

	card = ask(`"permissionRequest": {"kind": "write", "fileName": "a", "diff": "\ndiff --git a/a b/b\nrename to b\n@@ -1 +1 @@\n-x\n+y\n"}`)
	assert.Contains(t, card.Detail, "rename to b")
	assert.True(t, ask(`"permissionRequest": {"kind": "extension-management"}`).AtTerminal)
}

func TestOnlyLimitedQuotasShow(t *testing.T) {
	told, _ := translate(t, "assistant.usage", `"quotaSnapshots": {"chat": {"isUnlimitedEntitlement": true},
		"premium": {"remainingPercentage": 30, "resetDate": "2027-02-01T00:00:00Z"}}`, protocol.Reply{})
	assert.Equal(t, []protocol.Quota{{Name: "premium", Percent: 70, ResetsAt: time.Date(2027, 2, 1, 0, 0, 0, 0, time.UTC)}},
		told.(protocol.Hello).Usage.Quotas)
}
