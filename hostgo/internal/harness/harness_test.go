package harness

import (
	"bytes"
	"context"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/limits"
)

func TestSessionIDsFitTheDial(t *testing.T) {
	long := strings.Repeat("x", 100)
	assert.Equal(t, "claude:1", SessionID("claude", "1"))
	assert.NotEqual(t, SessionID("claude", long+"a"), SessionID("claude", long+"b"))
	for _, session := range []string{long, "工具", "a\nb"} {
		assert.Regexp(t, `^claude:\w{1,40}$`, SessionID("claude", session))
	}
}

type faulty struct{ Hooked }

func (faulty) Hook(context.Context, string, func(any) error) (any, error) { panic("planted") }

func TestHookSurvivesAPanic(t *testing.T) {
	var out bytes.Buffer
	assert.ErrorContains(t, runHook(t.Context(), faulty{}, []string{"Stop"}, nil, &out), "planted")
	assert.Empty(t, out.String())
}

func TestHookGivesUpOnSilenceWithinItsBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stdin, harness := io.Pipe()
		defer harness.Close()
		start := time.Now()
		var payload any
		assert.ErrorIs(t, readPayload(t.Context(), io.MultiReader(strings.NewReader(`{"a":`), stdin), &payload), errNoPayload)
		assert.Less(t, time.Since(start), limits.HookBudget)
	})
}

func TestHookRefusesAPayloadPastTheLimit(t *testing.T) {
	endless := io.MultiReader(strings.NewReader(`{"a": "`), strings.NewReader(strings.Repeat("x", limits.HookPayloadBytes+2<<20)))
	assert.ErrorContains(t, readPayload(t.Context(), endless, new(any)), "over 64 MB")
}

func TestAPayloadEndsWithItsObjectHoweverItArrives(t *testing.T) {
	long := strings.Repeat(`}\"{\\`, pipeBytes)
	for _, start := range []string{"", "\ufeff", "\ufeff\r\n "} {
		var payload struct{ A struct{ B string } }
		stdin := strings.NewReader(start + `{"a": {"b": "` + long + `"}} and more`)
		require.NoError(t, readPayload(t.Context(), iotest.HalfReader(stdin), &payload))
		assert.Equal(t, strings.Repeat(`}"{\`, pipeBytes), payload.A.B)
	}
}

func TestTheActivityLineHasThePersonsOwnWords(t *testing.T) {
	for prompt, want := range map[string]string{
		"<ide_opened_file>The user opened a.go</ide_opened_file>\n<system-reminder>\nx\n</system-reminder>\nFix it":  "Fix it",
		"<skill name=\"pdf\" location=\"/s\">\nSteps\n</skill>\n\nFix it":                                            "Fix it",
		"# Context from my IDE setup:\n\n## Open tabs:\n- a.go\n\n## My request for Codex:\nFix it":                  "Fix it",
		"<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>it</command-args>": "/fix it",
		"<hook_context>Only this</hook_context>":                                                                     "Working",
		"<div>Hello</div> is not centred":                                                                            "<div>Hello</div> is not centred",
		"<my-button> has no label":                                                                                   "<my-button> has no label",
	} {
		assert.Equal(t, want, Session{}.Prompted(prompt).Text)
	}
}
