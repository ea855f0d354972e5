//go:build cgo

package claw_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestThinkingInTheContentIsLeftOut(t *testing.T) {
	for _, backend := range []string{"openrouter", "ollama", "compatible"} {
		withBackend(t, backend, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
			for _, c := range [][2]string{
				{"<think>They want a\n<b>number</b>.</think>\n\nIt is 4.", "It is 4."},
				{"\n<thinking>Hm <</thinking> <thought></thought>温度", "温度"},
				{"Qwen writes <think>so</think>.", "Qwen writes <think>so</think>."},
				{"<thin ice", "<thin ice"},
				{"<th", "<th"},
			} {
				model.Script(modeltest.Say(c[0]))
				assert.Equal(t, c[1], rig.Ask("Hello").Text, backend)
			}
			assert.NotContains(t, rig.Run("session show"), "They want")
		})
	}
}

func TestThinkingThatTheTemplateOpenedIsLeftOut(t *testing.T) {
	for _, backend := range []string{"ollama", "compatible"} {
		withBackend(t, backend, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
			answer := func(reply modeltest.Reply) string {
				model.Script(reply)
				return rig.Ask("Hello").Text
			}
			const unopened = "They want a number.\n</think>\n\nIt is 4."
			rig.Set("model", "deepseek-r1:8b")
			assert.Equal(t, "It is 4.", answer(modeltest.Say(unopened)))
			assert.Equal(t, "It is 4.", answer(modeltest.Say(strings.Repeat("They want. ", 900)+unopened)))
			assert.Equal(t, "It is 4.", answer(modeltest.Say("</think>It is 4.")))
			for _, whole := range []string{"No thinking.", "It ends in </think> there.", "So:\n<think>\nHm\n</think>\nSee?", strings.Repeat("Long. ", 2000)} {
				assert.Equal(t, whole, answer(modeltest.Say(whole)))
			}
			assert.NotContains(t, rig.Run("session show"), "They want")
			assert.Equal(t, unopened, answer(modeltest.Reply{Thinking: "It came apart.", Text: unopened}))

			rig.Set("model", "unheard-of")
			assert.Equal(t, unopened, answer(modeltest.Say(unopened)), "it was shown before the tag came")
			rig.Reboot()
			assert.Equal(t, "It is 4.", answer(modeltest.Say(unopened)))
		})
	}
}

func TestAWholeCallRunsThoughNoStopReasonCame(t *testing.T) {
	for _, backend := range []string{"anthropic", "ollama", "compatible"} {
		withBackend(t, backend, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
			write := modeltest.Use("write_file", `{"path":"new","content":"x"}`)
			write.NoStop = true
			model.Script(write)
			require.Empty(t, rig.Ask("Write it").Failure, backend)
			assert.Equal(t, "x", rig.Files.All()["/root/new"])
			assert.Len(t, model.Requests(), 2)
		})
	}
}

func TestGeminisFailedCallsAreTriedAgain(t *testing.T) {
	for _, stop := range []string{"UNEXPECTED_TOOL_CALL", "MALFORMED_FUNCTION_CALL", "TOO_MANY_TOOL_CALLS", "MALFORMED_RESPONSE"} {
		withBackend(t, "gemini", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
			model.Script(modeltest.Reply{Stop: stop})
			assert.Equal(t, modeltest.Finished, rig.Ask("Hello").Text, stop)
			model.Script(modeltest.Reply{Stop: stop}, modeltest.Reply{Stop: stop}, modeltest.Reply{Stop: stop}, modeltest.Reply{Stop: stop})
			assert.Contains(t, rig.Ask("Hello").Failure, "malformed tool call ("+stop+")")
		})
	}
}

func TestEachRequestStartsWithTheLastAndSoIsCached(t *testing.T) {
	for _, backend := range []string{"anthropic", "openai", "openrouter", "gemini"} {
		withBackend(t, backend, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
			model.Script(readBoth)
			var times []string
			for range 3 {
				require.Empty(t, rig.Ask("Hello").Failure)
				times = append(times, newestRequest(model).Last().Sent)
				time.Sleep(time.Minute)
			}
			assert.Equal(t, "Sat 2000-01-01 00:02 UTC, by console", times[2])
			assert.Contains(t, rig.Run("stats"), fmt.Sprintf("tokens: %d in, %d out\ntokens from the cache: %d\n",
				4*modeltest.InputTokens, 4*modeltest.OutputTokens, 3*modeltest.CachedTokens), backend)
		})
	}
}

func thinkAndUse(tool, arguments string) modeltest.Reply {
	reply := modeltest.Use(tool, arguments)
	reply.Thinking = "I need " + tool
	return reply
}

// The strict model refuses thinking under a changed prefix, and thinking that was left out for no reason.
func TestPreservedThinkingGoesBackOnlyUnderItsOwnPrefix(t *testing.T) {
	withBackend(t, "anthropic", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Set("model", "claude-opus-5-5")
		rig.Set("context_budget", 4000)
		changes := map[int]func(){
			3: func() {
				model.Script(thinkAndUse("memory_save", `{"name":"tea","description":"How","content":"Green"}`))
			},
			5: func() { rig.Set("persona", "witty") },
			7: func() { rig.Set("persona", "neutral") },
			9: rig.Reboot,
			20: func() {
				model.Script(thinkAndUse("create_tool", `{"name":"brew","description":"Tea","action":"Boil"}`))
			},
			24: func() { rig.Set("context_budget", 8000) },
		}
		const turns = 30
		for turn := range turns {
			if change := changes[turn]; change != nil {
				change()
			}
			model.Script(thinkAndUse("get_time", `{}`), modeltest.Reply{Thinking: "Done", Text: "Yes."})
			require.Empty(t, rig.Ask(fmt.Sprint("Turn ", turn)).Failure)
			time.Sleep(time.Minute)
		}
		starts := map[string]bool{}
		for _, request := range model.Requests() {
			starts[request.Messages[0].Text] = true
		}
		assert.Greater(t, len(starts), 2, "history was trimmed")
		assert.Less(t, len(starts), turns/3, "but seldom, since that empties the cache")
	})
}

func TestThinkingThatTheServerRefusesIsLeftOut(t *testing.T) {
	withBackend(t, "anthropic", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		model.Script(modeltest.Reply{Thinking: "Hm", Text: "One"}, modeltest.Fail(400, "Invalid `signature` in `thinking` block"))
		rig.Ask("One")
		require.Empty(t, rig.Ask("Two").Failure)
		assert.Len(t, model.Requests()[1].Messages[1].Signatures, 1)
		assert.Empty(t, model.Requests()[2].Messages[1].Signatures)
	})
}

var thinkingSettings = []string{"auto", "off", "low", "medium", "high"}

func TestEveryListedModelTakesEveryThinkingSetting(t *testing.T) {
	withBackend(t, "anthropic", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		var catalogue struct {
			Models []struct{ Backend, ID string }
		}
		require.NoError(t, json.Unmarshal([]byte(rig.Run("models json")), &catalogue))
		rig.Set("requests_per_hour", 1000)
		for _, entry := range catalogue.Models {
			chooseBackend(rig, entry.Backend)
			rig.Set("model", entry.ID)
			for _, thinking := range thinkingSettings {
				rig.Run("new")
				rig.Set("thinking", thinking)
				model.Script(thinkAndUse("get_time", `{}`))
				require.Empty(t, rig.Ask("Hello").Failure, "%s with thinking %s", entry.ID, thinking)
			}
		}
	})
}

func TestAModelOutsideTheCatalogueGetsARequestThatWorks(t *testing.T) {
	for _, backend := range []string{"anthropic", "openai", "openrouter", "gemini"} {
		withBackend(t, backend, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
			refusals := model.ExpectRefusals()
			rig.Set("model", modeltest.Unreleased)
			for _, thinking := range thinkingSettings {
				rig.Set("thinking", thinking)
				assert.Empty(t, rig.Ask("Hello").Failure, "%s with thinking %s", backend, thinking)
			}
			assert.Equal(t, 1, refusals(), "of off")
		})
	}
}

func TestARefusalNamesTheSettingToChange(t *testing.T) {
	const chat = "https://api.openai.com/v1/chat/completions"
	for _, c := range []struct{ backend, model, setting, value, want, cure string }{
		{"anthropic", "older-4-5", "thinking", "low", "config set thinking", "auto"},
		{"openai", "gpt-4.1", "thinking", "off", "config set thinking", "auto"},
		{"gemini", "gemini-2.0-own", "thinking", "high", "config set thinking", "auto"},
		{"ollama", "llama3.2", "thinking", "low", "config set thinking", "auto"},
		{"anthropic", "claude-haiku-4-5", "max_tokens", "100000", "Change max_tokens", "64000"},
		{"gemini", "gemini-3.5-flash", "max_tokens", "100000", "Change max_tokens", "65000"},
		{"gemini", "", "model", "gemini-2.5-pro", "gemini.model", "gemini-3.8-flash"},
		{"openai", "gpt-5.4", "thinking", "low", "config set thinking", "off"},
	} {
		withBackend(t, c.backend, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
			model.ExpectRefusals()
			if c.model != "" {
				rig.Set("model", c.model)
			}
			if c.cure == "off" {
				rig.Set("base_url", chat)
			}
			rig.Set(c.setting, c.value)
			assert.Contains(t, rig.Ask("Hello").Failure, c.want, c.model)
			rig.Set(c.setting, c.cure)
			assert.Empty(t, rig.Ask("Hello").Failure, c.model)
		})
	}
}

func TestThinkingLeavesRoomForTheAnswer(t *testing.T) {
	for _, backend := range []string{"anthropic", "openai", "gemini"} {
		withBackend(t, backend, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
			for _, thinking := range []string{"auto", "low"} {
				rig.Set("thinking", thinking)
				model.Script(modeltest.Reply{Thinking: "At length", ThinkingTokens: 10_000, Text: "Four."})
				assert.Equal(t, "Four.", rig.Ask("Hello").Text, "%s with thinking %s", backend, thinking)
			}
		})
	}
}

func TestOllamaHasRoomForTheWholeConversation(t *testing.T) {
	for _, url := range []string{"http://server.test:11434/v1/chat/completions", "http://server.test:11434/api/chat"} {
		withBackend(t, "ollama", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
			rig.Set("base_url", url)
			for range 12 {
				model.Script(modeltest.Reply{Thinking: strings.Repeat("Let me see. ", 1000), Text: "Noted."})
				require.Empty(t, rig.Ask(strings.Repeat("Some words. ", 300)).Failure)
			}
			model.ExpectRefusals()
			model.Script(modeltest.Use("write_file", `{"path":"big","content":"`+strings.Repeat("x", 100_000)+`"}`))
			assert.Regexp(t, "too long.*context_budget", rig.Ask("Write it").Failure)
		})
	}
}
