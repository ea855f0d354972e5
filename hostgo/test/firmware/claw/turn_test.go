//go:build cgo

package claw_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

const firstSession = "/claw/sessions/000001.jsonl"

// withAgent runs a test on a configured agent whose model gives these replies.
func withAgent(t *testing.T, test func(*testing.T, *clawtest.Rig, *modeltest.Model), replies ...modeltest.Reply) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		model := modeltest.New(t, replies...)
		test(t, clawtest.Configured(t, claw.Options{HTTP: model}), model)
	})
}

func newest(model *modeltest.Model) modeltest.Request {
	requests := model.Requests()
	return requests[len(requests)-1]
}

// outline returns a line for each message of a request.
func outline(request modeltest.Request) (lines []string) {
	for _, m := range request.Messages {
		line := m.Role + ": " + m.Text
		for _, call := range m.Calls {
			line += "[" + call.Name + "]"
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func pin(n int) modeltest.Reply { return modeltest.Use("gpio_read", fmt.Sprintf(`{"pin":%d}`, n)) }

func TestATurnRunsEveryCallAndStreamsTheAnswer(t *testing.T) {
	both := modeltest.Reply{Text: "Looking.", Calls: append(pin(1).Calls, pin(2).Calls...)}
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Run("gpio 2 high")
		require.Equal(t, clawtest.Result{Text: "Looking.\nOnly 2 is high.", Tools: []string{"gpio_read", "gpio_read"}}, rig.Ask("Which pins are high?"))
		require.Equal(t, []string{
			"user: Which pins are high?", "assistant: Looking.[gpio_read][gpio_read]", "tool: Pin 1 is low.", "tool: Pin 2 is high.",
		}, outline(newest(model)))
		require.Contains(t, rig.Run("session show"), "  call gpio_read {\"pin\":2}\n")
	}, both, modeltest.Say("Only 2 is high."))
}

func TestWithNoKeyTheErrorSaysWhatToSet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := clawtest.Start(t, claw.Options{})
		require.Contains(t, rig.Ask("Hello").Failure, "anthropic.key")
		require.Empty(t, rig.Files.All(), "a dial that was never configured stores nothing")
	})
}

func TestContinueSeesTheRoundsBeforeAFailure(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Set("context_budget", 256) // which the unfinished exchange alone is past
		require.Contains(t, rig.Ask("Read both").Failure, "no thanks")
		rig.Reboot()
		require.Empty(t, rig.Ask("Continue").Failure)
		require.Equal(t, []string{
			"user: Read both", "assistant: [gpio_read]", "tool: Pin 1 is low.", "assistant: [gpio_read]", "tool: Pin 2 is low.", "user: Continue",
		}, outline(newest(model)))
	}, pin(1), pin(2), modeltest.Fail(http.StatusBadRequest, "no thanks"))
}

func TestATurnThatDidNothingLeavesNoTrace(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		require.NotEmpty(t, rig.Ask("First").Failure)
		require.Contains(t, rig.Ask("Second").Failure, "empty answer")
		rig.Ask("Third")
		require.Equal(t, []string{"user: Third"}, outline(newest(model)))
	}, modeltest.Fail(http.StatusBadRequest, "no"), modeltest.Reply{})
}

func TestLongReasoningNeitherFailsATurnNorPushesOutTheConversation(t *testing.T) {
	thoughtful := pin(1)
	thoughtful.Thinking, thoughtful.SignatureBytes = strings.Repeat("Hmm… ", 6000), 13000
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		require.Equal(t, "Low.", rig.Ask("Think hard").Text)
		require.Equal(t, thoughtful.Thinking, newest(model).Messages[1].Thinking)
		rig.Ask("And now?")
		require.Equal(t, "user: Think hard", outline(newest(model))[0])
	}, thoughtful, modeltest.Say("Low."))
}

func TestReplayDropsWholeExchangesOldestFirst(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Set("context_budget", 800)
		for turn := range 10 {
			model.Script(pin(1), modeltest.Say("Low."))
			rig.Ask(fmt.Sprint("Turn ", turn))
		}
		require.Equal(t, "user: Turn 8", outline(newest(model))[0])

		rig.Set("context_budget", 100000)
		rig.Ask("Again")
		require.Equal(t, "user: Turn 0", outline(newest(model))[0], "nothing was lost")
	})
}

func TestAServerThatWantsLessGetsLess(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		for turn := range 8 {
			rig.Ask(fmt.Sprint("Turn ", turn))
		}
		tooLong := modeltest.Fail(http.StatusBadRequest, "prompt is too long: 9 tokens > 8 maximum")
		model.Script(tooLong)
		require.Equal(t, clawtest.Result{Text: modeltest.Finished}, rig.Ask("Last"))
		require.Equal(t, "user: Turn 5", outline(newest(model))[0])

		model.Script(tooLong, tooLong, tooLong, tooLong, tooLong)
		require.NotEmpty(t, rig.Ask("Hopeless").Failure)
		require.Equal(t, []string{"user: Hopeless"}, outline(newest(model)))
	})
}

func TestRepeatedCallsAreRefusedAndThenEndTheTurn(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		result := rig.Ask("Go")
		require.Contains(t, result.Failure, "repeating")
		require.Equal(t, []string{"gpio_read"}, result.Tools)
		require.Contains(t, newest(model).Last().Text, "Not run")
		require.Len(t, model.Requests(), 3)
	}, pin(1), pin(1), pin(1), pin(1))
}

func TestATurnPausesAfterItsRounds(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Set("max_rounds", 3)
		require.Contains(t, rig.Ask("Go").Failure, "after 3 rounds")
		require.Len(t, model.Requests(), 3)
	}, pin(1), pin(2), pin(1), pin(2))
}

func TestTheCapsOutlastARestartAndLiftWithTime(t *testing.T) {
	for _, noClock := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			model := modeltest.New(t)
			rig := clawtest.Configured(t, claw.Options{HTTP: model, NoClock: noClock})
			rig.Set("requests_per_hour", 2)
			rig.Set("requests_per_day", 3)
			rig.Ask("One")
			rig.Ask("Two")
			rig.Reboot()
			require.Contains(t, rig.Ask("Three").Failure, "2 requests in an hour")
			time.Sleep(time.Hour)
			require.Empty(t, rig.Ask("Three").Failure)
			require.Contains(t, rig.Ask("Four").Failure, "3 requests in a day")
			require.Len(t, model.Requests(), 3)
			time.Sleep(23 * time.Hour)
			require.Empty(t, rig.Ask("Four").Failure)
		})
	}
}

func TestALongResultIsCutBetweenCharactersAndSaysSo(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		for shift := range 4 {
			rig.Files.Put("/claw/memory/long.md", strings.Repeat("a", shift)+strings.Repeat("😀", 2000))
			model.Script(modeltest.Use("memory_read", `{"name":"long"}`))
			require.Empty(t, rig.Ask("Read").Failure)
			require.Regexp(t, `^a*😀{490,}\n\[The result was cut here.\]$`, newest(model).Last().Text)
		}
		rig.Files.Put("/root/binary", "a\xff\x00\xc3")
		model.Script(modeltest.Use("read_file", `{"path":"binary"}`))
		rig.Ask("Read")
		require.Equal(t, "a\uFFFD\x00\uFFFD", newest(model).Last().Text)
		require.True(t, utf8.Valid(newest(model).Body))
	})
}

func TestTheLongestPromptArrivesWhole(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		prompt := "x" + strings.Repeat("\x01工", limits.ClawJobBytes/4-1) + "end"
		answer := strings.Repeat("\"工\"\n", 3000)
		model.Script(modeltest.Say(answer))
		require.Equal(t, answer, rig.Ask(prompt).Text)
		require.Equal(t, prompt, newest(model).Last().Text)
	})
}

func TestAFullQueueTellsTheSenderAndLosesNothingElse(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		var jobs []*clawtest.Job
		for n := range 9 {
			jobs = append(jobs, rig.Send(protocol.ClawPrompt, fmt.Sprint("Job ", n)))
		}
		require.Contains(t, jobs[8].Wait().Failure, "queue is full")
		rig.Tell(link.ClawStop{N: jobs[3].N}, link.ClawStop{N: jobs[0].N})
		require.Equal(t, "Stopped.", jobs[3].Wait().Failure)
		require.Equal(t, "Stopped.", jobs[0].Wait().Failure)
		require.Empty(t, jobs[7].Wait().Failure)
		var asked []string
		for _, request := range model.Requests() {
			asked = append(asked, request.Last().Text)
		}
		require.Equal(t, []string{"Job 0", "Job 1", "Job 2", "Job 4", "Job 5", "Job 6", "Job 7"}, asked)
	}, modeltest.Hang("Wait"))
}

func TestARequestThatLostAPartNeitherRunsNorBlocksTheQueue(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		parts := link.ClawRequests(protocol.ClawJob{Kind: protocol.ClawPrompt, Text: strings.Repeat("lost ", 150)}, 900)
		rig.Tell(parts[0], parts[2], parts[1], parts[2])
		rig.Tell(parts[0], parts[1])
		require.Empty(t, rig.Ask("Whole").Failure)
		require.Len(t, model.Requests(), 1)
	})
}

func TestStopAnswersTheCallsThatDidNotRun(t *testing.T) {
	calls := modeltest.Reply{Calls: append(modeltest.Use("delay", `{"milliseconds":60000}`).Calls, pin(1).Calls...)}
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		began := time.Now()
		job := rig.Send(protocol.ClawPrompt, "Wait")
		rig.Tell(link.ClawStop{N: job.N})
		require.Equal(t, clawtest.Result{Tools: []string{"delay"}, Failure: "Stopped."}, job.Wait())
		require.Zero(t, time.Since(began))
		rig.Ask("Well?")
		require.Equal(t, "tool: Not run: the user stopped the turn.", outline(newest(model))[3])
	}, calls)
}
