package harness

import (
	"bytes"
	"context"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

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
	reader := watchedReader{from: strings.NewReader("more"), timeout: time.NewTimer(0), total: limits.HookPayloadBytes + 1}
	_, err := reader.Read(make([]byte, 1))
	assert.ErrorContains(t, err, "over 64 MB")
}
