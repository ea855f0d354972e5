//go:build cgo

package claw_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

var backends = []string{"anthropic", "openai", "openrouter", "gemini", "ollama", "llamacpp", "compatible"}

const ownServer = "http://server.test/v1/chat/completions"

func chooseBackend(rig *clawtest.Rig, backend string) {
	rig.Set("backend", backend)
	switch backend {
	case "compatible":
		rig.Set("model", "own-model")
		fallthrough
	case "ollama", "llamacpp":
		rig.Set("base_url", ownServer)
	default:
		rig.Set("key", modeltest.Key)
	}
}

// withBackend runs a test against a model that fails it on any request that the real service would refuse.
func withBackend(t *testing.T, backend string, test func(*testing.T, *clawtest.Rig, *modeltest.Model)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		model := modeltest.New(t)
		rig := clawtest.Start(t, claw.Options{HTTP: model})
		chooseBackend(rig, backend)
		test(t, rig, model)
	})
}

func withEachBackend(t *testing.T, test func(*testing.T, *clawtest.Rig, *modeltest.Model)) {
	t.Helper()
	for _, backend := range backends {
		t.Run(backend, func(t *testing.T) { withBackend(t, backend, test) })
	}
}

// gist leaves out what differs between providers.
func gist(request modeltest.Request) (lines []string) {
	for _, message := range request.Messages {
		line := message.Role + ": " + message.Text
		for _, call := range message.Calls {
			line += " " + call.Name + call.Arguments
		}
		lines = append(lines, line)
	}
	return lines
}

func newestRequest(model *modeltest.Model) modeltest.Request {
	requests := model.Requests()
	return requests[len(requests)-1]
}

var readBoth = modeltest.Reply{
	Thinking: "Both files, \"at once\" 🤔\n", SignatureBytes: 13_000, Text: "Reading. ",
	Calls: []modeltest.Call{{Name: "read_file", Arguments: `{"path": "a.txt"}`}, {Name: "read_file", Arguments: `{"path":"b.txt"}`}},
}

func putBoth(rig *clawtest.Rig) {
	rig.Files.Put("/root/a.txt", "温度")
	rig.Files.Put("/root/b.txt", "bad \xff byte")
}

var readBothGist = []string{
	"user: Read them", `assistant: Reading.  read_file{"path":"a.txt"} read_file{"path":"b.txt"}`,
	"tool: 温度", "tool: bad \uFFFD byte",
}

func TestEachBackendRunsATurnWithParallelCalls(t *testing.T) {
	withEachBackend(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		putBoth(rig)
		model.Script(readBoth, modeltest.Say("Done ✓"))
		result := rig.Ask("Read them")
		require.Empty(t, result.Failure)
		assert.Regexp(t, `^Reading\.\s+Done ✓\s*$`, result.Text)

		request := newestRequest(model)
		assert.Equal(t, readBothGist, gist(request))
		assert.Contains(t, request.System, "claw")
		assert.Contains(t, request.Tools, "read_file")
		for name := range rig.Files.All() {
			assert.NotRegexp(t, "request|spool|claims", name)
		}
		assert.Regexp(t, fmt.Sprintf(`(?s)\b%d\b.*\b%d\b`, 2*modeltest.InputTokens, 2*modeltest.OutputTokens), rig.Run("stats"))
	})
}

func TestThinkingGoesBackAsItCame(t *testing.T) {
	for backend, want := range map[string]struct{ text, signed bool }{
		"anthropic": {true, true}, "openrouter": {true, true}, "gemini": {false, true}, "llamacpp": {true, false},
		"openai": {false, true}, "ollama": {true, false},
	} {
		withBackend(t, backend, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
			reply := readBoth
			reply.Thinking = strings.Repeat(readBoth.Thinking, 1600)
			require.Greater(t, len(reply.Thinking), 40<<10)
			rig.Set("max_tokens", 16384)
			model.Script(reply)
			require.Empty(t, rig.Ask("Read them").Failure)
			sent := newestRequest(model).Messages[1]
			assert.Equal(t, want.text, sent.Thinking == reply.Thinking, backend)
			assert.Equal(t, want.signed, len(sent.Signatures) == 1 && len(sent.Signatures[0]) > 13_000, backend)
		})
	}
}

func TestTheBackendCanChangeInTheMiddleOfATurn(t *testing.T) {
	for _, first := range []string{"anthropic", "openai", "openrouter", "gemini", "ollama"} {
		for _, second := range []string{"anthropic", "openai", "openrouter", "gemini", "ollama", "llamacpp"} {
			t.Run(first+" to "+second, func(t *testing.T) {
				withBackend(t, first, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
					putBoth(rig)
					reply := readBoth
					reply.SignatureBytes = 0
					model.Script(reply, modeltest.Fail(402, "No credit"))
					require.NotEmpty(t, rig.Ask("Read them").Failure)

					chooseBackend(rig, second)
					rig.Set("model", "another-4-5")
					require.Empty(t, rig.Ask("Continue").Failure)
					request := newestRequest(model)
					assert.Equal(t, append(readBothGist, "user: Continue"), gist(request))
					assert.Empty(t, request.Messages[1].Signatures)
					assert.Empty(t, request.Messages[1].Thinking)
				})
			})
		}
	}
}

func TestIdsThatSuitOnlyOneProviderDoNotReachAnother(t *testing.T) {
	withBackend(t, "compatible", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		for _, path := range []string{"a", "b"} {
			model.Script(modeltest.Reply{Calls: []modeltest.Call{{Name: "read_file", Arguments: `{"path":"` + path + `"}`, ID: "functions.read_file:0"}}})
		}
		require.Empty(t, rig.Ask("Read").Failure)
		assert.Equal(t, "functions.read_file:0", newestRequest(model).Messages[1].Calls[0].ID)

		chooseBackend(rig, "anthropic")
		require.Empty(t, rig.Ask("Again").Failure)
		assert.Len(t, newestRequest(model).Messages, 7)
	})
}

func TestGeminiGetsNoIdThatItDidNotGive(t *testing.T) {
	withBackend(t, "gemini", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Set("model", "models/gemini-2.5-flash-lite")
		model.Script(readBoth)
		require.Empty(t, rig.Ask("Read them").Failure)
		request := newestRequest(model)
		assert.Equal(t, "gemini-2.5-flash-lite", request.Model)
		assert.Empty(t, request.Messages[1].Calls[0].ID)
		assert.Len(t, request.Messages[1].Signatures, 1)
	})
}

func TestBlankRepliesAndResultsDoNotSpoilAConversation(t *testing.T) {
	withEachBackend(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Files.Put("/root/empty", "")
		blankThenCall := modeltest.Use("read_file", `{"path":"empty"}`)
		blankThenCall.Text = "\n\u00a0"
		model.Script(blankThenCall, modeltest.Reply{Thinking: "Nothing to say.", Text: " "})
		rig.Ask("One")
		model.Script(modeltest.Reply{Thinking: "Still nothing."})
		rig.Ask("Two")
		assert.Equal(t, modeltest.Finished, strings.TrimSpace(rig.Ask("Three").Text))
	})
}

func TestAScriptOfAnySizeReachesItsTool(t *testing.T) {
	script := strings.Repeat("print(\"温度\")\n", 8000)
	arguments, err := json.Marshal(map[string]string{"path": "big.lua", "content": script})
	require.NoError(t, err)
	withEachBackend(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Set("context_budget", 262144)
		model.Script(modeltest.Use("write_file", string(arguments)))
		require.Empty(t, rig.Ask("Write it").Failure)
		assert.True(t, rig.Files.All()["/root/big.lua"] == script)
	})
}

func TestNoToolRunsUnlessItsStreamEndedCleanly(t *testing.T) {
	write := modeltest.Call{Name: "write_file", Arguments: `{"path":"new","content":"x"}`}
	withEachBackend(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		for _, reply := range []modeltest.Reply{
			{Calls: []modeltest.Call{write}, Cut: true},
			{Calls: []modeltest.Call{write}, OutOfTokens: true},
			{Calls: []modeltest.Call{write}, Gate: make(chan struct{})},
			{Calls: []modeltest.Call{write, {Name: "read_file", Arguments: `{"path":`}}},
		} {
			reply.Text = "Writing."
			model.Script(reply)
			assert.Empty(t, rig.Ask("Write it").Tools)
		}
		assert.Len(t, model.Requests(), 4)
		assert.NotContains(t, rig.Files.All(), "/root/new")
	})
}

func TestEachBackendIsAskedToThinkInItsOwnWay(t *testing.T) {
	for _, c := range []struct{ backend, model, thinking, want string }{
		{"anthropic", "claude-sonnet-5", "auto", `],"max_tokens":20480}`},
		{"anthropic", "claude-sonnet-5", "off", `"thinking":{"type":"disabled"},"max_tokens":4096}`},
		{"anthropic", "claude-sonnet-5", "high", `"thinking":{"type":"adaptive"},"output_config":{"effort":"high"},"max_tokens":36864}`},
		{"anthropic", "claude-sonnet-5-5", "off", `"thinking":{"type":"between_tools"},"max_tokens":4096}`},
		{"anthropic", "claude-opus-5-5", "off", `"thinking":{"type":"adaptive"},"output_config":{"effort":"low"},"max_tokens":20480}`},
		{"anthropic", "claude-haiku-4-5", "auto", `],"max_tokens":4096}`},
		{"anthropic", "claude-haiku-4-5-20251001", "medium", `"thinking":{"type":"enabled","budget_tokens":4096},"max_tokens":8192}`},
		{"openai", "gpt-5.4", "off", `"max_output_tokens":4096,"reasoning":{"effort":"none"}}`},
		{"openai", "gpt-5.4-mini", "medium", `"max_output_tokens":20480,"reasoning":{"effort":"medium"}}`},
		{"openrouter", "a/b", "high", `"max_tokens":20480,"reasoning":{"effort":"high"}}`},
		{"compatible", "own", "low", `"max_tokens":5120,"reasoning_effort":"low"}`},
		{"ollama", "qwen3:8b", "auto", `"truncate":false,"shift":false,"options":{"num_ctx":16384,"num_predict":4096}}`},
		{"ollama", "qwen3:8b", "off", `"think":false}`},
		{"gemini", "gemini-3.5-flash", "off", `{"maxOutputTokens":4096,"thinkingConfig":{"thinkingLevel":"minimal"}}}`},
		{"gemini", "gemini-3.8-flash", "off", `{"maxOutputTokens":20480,"thinkingConfig":{"thinkingLevel":"low"}}}`},
		{"gemini", "gemini-2.5-flash-lite", "low", `{"maxOutputTokens":5120,"thinkingConfig":{"thinkingBudget":1024}}}`},
	} {
		withBackend(t, c.backend, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
			rig.Set("model", c.model)
			rig.Set("thinking", c.thinking)
			// A model that thinks once a turn does not think again before its second call.
			model.Script(readBoth, modeltest.Use("read_file", `{"path":"c.txt"}`))
			require.Empty(t, rig.Ask("Read them").Failure)
			body := string(newestRequest(model).Body)
			assert.Equal(t, c.want, body[len(body)-len(c.want):])
		})
	}
}

func TestABudgetWaitsForATurnThatAnotherModelBegan(t *testing.T) {
	withBackend(t, "gemini", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		model.Script(modeltest.Use("read_file", `{"path":"a.txt"}`), modeltest.Fail(402, "No credit"))
		rig.Ask("Read it")
		chooseBackend(rig, "anthropic")
		rig.Set("model", "claude-haiku-4-5")
		rig.Set("thinking", "low")
		require.Empty(t, rig.Ask("Continue").Failure)
		assert.Contains(t, string(newestRequest(model).Body), `"thinking":{"type":"disabled"}`)
		require.Empty(t, rig.Ask("And now?").Failure)
		assert.Contains(t, string(newestRequest(model).Body), `"budget_tokens":1024`)
	})
}
