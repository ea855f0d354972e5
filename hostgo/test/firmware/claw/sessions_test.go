//go:build cgo

package claw_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

// pass lets time go by with the hub still attached.
func pass(rig *clawtest.Rig, span time.Duration) {
	for end := time.Now().Add(span); time.Now().Before(end); rig.Tell() {
		time.Sleep(10 * time.Second)
	}
}

func withOthers(t *testing.T, test func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model)) {
	synctest.Test(t, func(t *testing.T) {
		model := modeltest.New(t)
		rig := clawtest.Configured(t, claw.Options{HTTP: model})
		caps := []string{"answer", "approve", "stop", "prompt"}
		rig.Tell(link.Agent{ID: "a", Name: "api", Harness: "pi", Caps: caps}, link.Agent{ID: "s", Name: "site", Harness: "pi", Caps: caps},
			protocol.TurnStarted{ID: "a"})
		test(t, rig, model)
	})
}

func TestItSaysWhatHappenedMeanwhile(t *testing.T) {
	withOthers(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		rig.TellJSON(`{"t":"summary","id":"a","text":"Deploy broke","outcome":"failed"}`)
		pass(rig, 3*time.Minute)
		rig.TellJSON(`{"t":"agent.gone","id":"a"}`)
		rig.TellJSON(`{"t":"waiting","id":"s","text":"A form"}`)
		pass(rig, time.Minute)

		told := rig.Run("away")
		assert.Contains(t, told, "site (pi): waiting for the user\nIn the last 720 min, newest first:\n"+
			"1 min ago, site: waiting for the user\n1 min ago, api: left the dial\n4 min ago, api: failed\n")
		assert.NotRegexp(t, "Deploy|form", told)
		assert.NotContains(t, rig.Run(`tool list_sessions {"history_minutes":2}`), "failed")
	})
}

func TestBusySessionsDoNotPushAFailureOutOfTheHistory(t *testing.T) {
	withOthers(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		rig.TellJSON(`{"t":"summary","id":"a","text":"Deploy broke","outcome":"failed"}`)
		rig.TellJSON(`{"t":"agent.gone","id":"a"}`)
		for range 100 {
			rig.Tell(protocol.TurnStarted{ID: "s"}, protocol.Summary{ID: "s", Text: "Done"})
		}
		assert.Regexp(t, `(?s)site: finished.*min ago, api: failed\n\(Only the latest`, rig.Run("away"))

		for i := range 60 {
			rig.Tell(link.Agent{ID: fmt.Sprint(i), Name: fmt.Sprint("script", i)})
			rig.TellJSON(fmt.Sprintf(`{"t":"agent.gone","id":"%d"}`, i))
		}
		assert.Regexp(t, `(?s)script59: left.*min ago, api: failed`, rig.Run("away"))
	})
}

func TestAPromptGoesOnlyAfterACardWithItsWords(t *testing.T) {
	withOthers(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		for _, answer := range []string{"Deny", "Allow"} {
			require.Empty(t, clawtest.Sent[protocol.TurnSend](rig))
			model.Script(modeltest.Use("prompt_session", `{"session":"site","text":"Fix the café page"}`), modeltest.Say("Done."))
			job := rig.Send(protocol.ClawPrompt, "Tell site")
			assert.Regexp(t, `(?s)To site:.*Fix the caf\s*é\s*page`, rig.Read(answer))
			job.Wait()
		}
		assert.Equal(t, []protocol.TurnSend{{ID: "s", Text: "Fix the café page"}}, clawtest.Sent[protocol.TurnSend](rig))

		for arguments, want := range map[string]string{
			`{"session":"claw","text":"x"}`: "No session is called claw", `{"session":"site","text":"a\nb"}`: "one line",
			`{"session":"site","text":"a\u0000b"}`: "one line", `{"session":"site","text":"` + strings.Repeat("x", 401) + `"}`: "400 bytes",
		} {
			assert.Contains(t, rig.Try("tool prompt_session "+arguments).Failure, want)
		}
	})
}

func TestAStopIsForTheTurnThatWasShown(t *testing.T) {
	withOthers(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		const stop = `tool stop_session {"session":"api"}`
		job := rig.Send(protocol.ClawCommand, stop)
		time.Sleep(5 * time.Second)
		rig.Tell(protocol.TurnDone{ID: "a"}, protocol.TurnStarted{ID: "a"})
		rig.Read("Allow")
		assert.Equal(t, "api has begun another turn, so nothing was done.", job.Wait().Failure)
		require.Empty(t, clawtest.Sent[protocol.TurnStop](rig))

		job = rig.Send(protocol.ClawCommand, stop)
		rig.Read("Allow")
		assert.Equal(t, "Told api to stop.", job.Wait().Text)
		assert.Equal(t, []protocol.TurnStop{{ID: "a"}}, clawtest.Sent[protocol.TurnStop](rig))
	})
}

func TestASessionThatWaitsIsLeftToThePerson(t *testing.T) {
	withOthers(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		job := rig.Send(protocol.ClawCommand, `tool prompt_session {"session":"api","text":"yes"}`)
		rig.TellJSON(`{"t":"waiting","id":"a","text":"Proceed?"}`)
		rig.Read("Allow")
		assert.Contains(t, job.Wait().Failure, "who alone can answer it")
		assert.Contains(t, rig.Try(`tool stop_session {"session":"api"}`).Failure, "who alone can answer it")
		assert.Empty(t, clawtest.Sent[protocol.TurnSend](rig))
	})
}

func TestClawsOwnTurnsEndInTheirTrueStates(t *testing.T) {
	for want, reply := range map[string]modeltest.Reply{
		"1 failed": modeltest.Fail(400, "no"), "1 with a question": modeltest.Say(strings.Repeat("Well. ", 100) + "**Shall I?**\n"), "1 finished": modeltest.Say("Why? So."),
	} {
		synctest.Test(t, func(t *testing.T) {
			rig := clawtest.Configured(t, claw.Options{HTTP: modeltest.New(t, reply)})
			rig.Run("cron in 1m Think")
			time.Sleep(time.Minute + 2*limits.Toast)
			rig.Play(gesture.Back())
			requireShows(t, rig, want)
		})
	}
}

func TestAScheduledCommandThatFailsSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := clawtest.Start(t, claw.Options{})
		rig.Run("cron every 1m /shell cat missing")
		time.Sleep(time.Minute + time.Second)
		requireShows(t, rig, "1 failed")
	})
}
