//go:build cgo

package claw_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestTheTileMasksCredentials(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := modeltest.New(t)
		rig := clawtest.Configured(t, claw.Options{HTTP: model})
		rig.Set("openai.key", "plainlookingword")
		rig.Play(gesture.Right())
		random := strings.Repeat("aB3", 12)
		for answer, want := range map[string]string{
			"It is sk-ant-api03-" + random + ".":      "It is ***.",
			"`ghp_" + random + "` works":              "`***` works",
			"Bot 123456789:AA" + random + " is up":    "Bot *** is up",
			"Yours is plainlookingword, I see":        "Yours is ***, I see",
			"DB_PASSWORD=hunter2 make":                "DB_PASSWORD=*** make",
			`{"apiKey": "two words"}`:                 `{"apiKey": "***"}`,
			"Your API key: hunter2 (new)":             "Your API key: *** (new)",
			"X-Master-Key: hunter2":                   "X-Master-Key: ***",
			"Authorization: Bearer hunter2":           "Authorization: Bearer ***",
			"PGPASSWORD_2=a\\ hunter2 psql":           "PGPASSWORD_2=*** psql",
			"curl -u me:hunter2 x/?key=hunter2&a":     "curl -u me:*** x/?key=***&a",
			"run --token hunter2 now":                 "run --token *** now",
			"redis://me:hunter2@host:1/x":             "redis://me:***@host:1/x",
			"-----BEGIN RSA PRIVATE KEY-----\nMIIEow": "***",
			"The key: ask-me. Author: Al":             "The key: ask-me. Author: Al",
			"A Bearer token, at http://host:80/@me":   "A Bearer token, at http://host:80/@me",
			// The second key is cut short by the end of the line.
			"sk-" + strings.Repeat(random, 9) + " or sk-" + random: "*** or",
		} {
			model.Script(modeltest.Say(answer))
			require.Equal(t, answer, rig.Ask("Tell me").Text, "whoever asked gets it whole")
			var shown string
			for _, node := range rig.Scene().Nodes {
				shown += node.Text
			}
			assert.Contains(t, strings.ReplaceAll(shown, " ", ""), strings.ReplaceAll(want, " ", ""))
			assert.NotRegexp(t, "hunter2|aB3", shown)
		}
	})
}

func TestAnAnsweredCardReachesTheRecordEvenIfTheComputerWasOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := clawtest.Start(t, claw.Options{})
		rig.Files.Put("/root/a", "old")
		job := rig.Send(protocol.ClawScript, "shell echo secret > a")
		rig.Read("Deny")
		job.Wait()
		require.Len(t, clawtest.Sent[link.ClawCard](rig), 1)

		rig.Run("cron in 5m /shell rm a")
		time.Sleep(5 * time.Minute)
		rig.Tap("Allow")
		answered := time.Now()
		time.Sleep(time.Hour)
		rig.Reboot()
		require.Len(t, clawtest.Sent[link.ClawCard](rig), 1)

		rig.Tell()
		rig.Run("stats")
		cards := clawtest.Sent[link.ClawCard](rig)
		require.Len(t, cards, 2)
		assert.Equal(t, [2]string{"deny", "Overwrite file: /root/a"}, [2]string{cards[0].Kind, cards[0].Text})
		assert.Equal(t, [2]string{"allow", "Remove file: /root/a"}, [2]string{cards[1].Kind, cards[1].Text})
		assert.InDelta(t, answered.Unix(), cards[1].Time, 1)
	})
}

func TestSettingsAreOpenedOnceInAJob(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := clawtest.Configured(t, claw.Options{})
		rig.Set("persona", "witty")
		rig.Files.Cost()
		assert.Contains(t, rig.Run("config show"), "witty")
		assert.LessOrEqual(t, rig.Files.Cost().Opens, 4)

		rig.Files.Put("/claw/config.json", `{"unknown": "`+strings.Repeat("x", 2000)+`", "persona": "friendly"}`)
		assert.Contains(t, rig.Run("config show persona"), "friendly  #", "an edit by hand shows, however large the file")
	})
}
