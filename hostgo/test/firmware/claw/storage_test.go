//go:build cgo

package claw_test

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

// requireJSONFiles checks every table, and every line of every transcript.
func requireJSONFiles(t *testing.T, files map[string]string) {
	t.Helper()
	for name, content := range files {
		switch {
		case path.Ext(name) == ".jsonl" && path.Dir(name) != "/claw/tmp":
			for line := range strings.Lines(content) {
				require.True(t, json.Valid([]byte(line)), "%s: %s", name, line)
			}
		case path.Ext(name) == ".json" || path.Dir(name) == "/claw/tools":
			require.True(t, json.Valid([]byte(content)), "%s: %s", name, content)
		}
		require.NotContains(t, name, ".draft")
	}
}

// The strict model fails the test on any request that its service would refuse.
func TestAPowerCutAtAnyWriteLeavesEveryFileValid(t *testing.T) {
	t.Parallel()
	appended := strings.Repeat("new ", 80)
	work := modeltest.Reply{Text: "On it.", Calls: []modeltest.Call{
		{Name: "memory_save", Arguments: `{"name":"tea","description":"How I take it","content":"Green"}`},
		{Name: "write_file", Arguments: fmt.Sprintf(`{"path":"log/day.txt","content":%q,"append":true}`, appended)},
		{Name: "create_tool", Arguments: `{"name":"brew","description":"Makes tea","action":"Drive pin 1 high"}`},
		{Name: "set_persona", Arguments: `{"persona":"witty"}`},
	}}
	var start *clawtest.MemoryFiles
	withAgent(t, func(_ *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		rig.Files.Put("/root/log/day.txt", "old ")
		rig.Ask("Earlier")
		start = rig.Files
	})
	for _, cut := range []clawtest.Cut{clawtest.Tear, clawtest.Lose} {
		changes := 0
		for survived := false; !survived; changes++ {
			synctest.Test(t, func(t *testing.T) {
				files := start.Clone()
				files.CutAfter(changes, cut)
				rig := clawtest.Start(t, claw.Options{Files: files, HTTP: modeltest.New(t, work)})
				rig.Ask("Set me up")
				rig.Try("text set turn.stopped Halted.")
				rig.Try("config set openai.key other")
				survived = !files.Off()

				model := modeltest.New(t)
				rig = clawtest.Start(t, claw.Options{Files: files.Clone(), HTTP: model})
				require.Equal(t, clawtest.Result{Text: modeltest.Finished}, rig.Ask("Still there?"), "cut %d after %d", cut, changes)
				require.Equal(t, "user: Earlier", outline(newest(model))[0])
				left := rig.Files.All()
				requireJSONFiles(t, left)
				require.Contains(t, []string{"old ", "old " + appended}, left["/root/log/day.txt"])
				require.Contains(t, []string{"", "How I take it\n\nGreen\n"}, left["/claw/memory/tea.md"])
				require.Contains(t, []string{"", "Halted.\n"}, left["/claw/texts/turn.stopped.txt"])
				require.True(t, !survived || strings.Contains(newest(model).System, "witty"))
			})
		}
		require.Greater(t, changes, 60)
		t.Logf("cut %d at each of %d changes", cut, changes)
	}
}

func TestATranscriptCutAtAnyByteGivesAValidRequest(t *testing.T) {
	t.Parallel()
	work := modeltest.Reply{Thinking: "Hm", Text: "工", Calls: append(pin(1).Calls, pin(2).Calls...)}
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Set("requests_per_hour", 10000)
		rig.Set("requests_per_day", 10000)
		rig.Ask("First")
		whole := rig.Files.All()[firstSession]
		for size := range len(whole) + 1 {
			backend := []string{"anthropic", "openai", "gemini"}[size%3]
			rig.Files.Put(firstSession, whole[:size])
			rig.Set("backend", backend)
			rig.Set("key", modeltest.Key)
			require.Equal(t, clawtest.Result{Text: modeltest.Finished}, rig.Ask("Next"), "%s with %q", backend, whole[:size])
			if kept := whole[:strings.LastIndex(whole[:size], "\n")+1]; strings.Contains(kept, `"end"`) {
				require.Contains(t, outline(newest(model)), "assistant: 工[gpio_read][gpio_read]")
			}
			requireJSONFiles(t, map[string]string{firstSession: rig.Files.All()[firstSession]})
		}
	}, work)
}

func TestDamageInATranscriptIsKeptButNotSent(t *testing.T) {
	const head, old, recent = `{"type":"claw","version":1}` + "\n",
		`{"type":"user","text":"Old"}` + "\n",
		`{"type":"user","text":"Recent"}` + "\n" + `{"type":"text","text":"Yes"}` + "\n" + `{"type":"end"}` + "\n"
	for name, c := range map[string]struct{ file, first string }{
		"saved on Windows": {"\uFEFF" + strings.ReplaceAll(head+old+recent, "\n", "\r\n"), "Old"},
		"a bad line":       {head + old + "oops\n" + recent, "Recent"},
		"a stray result":   {head + old + `{"type":"result","id":"a","name":"b","text":"c"}` + "\n" + recent, "Recent"},
		"a lost end":       {head + old + `{"type":"text","text":"Half"}` + "\n" + recent, "Recent"},
		"a bad last line":  {head + recent + "oops\n", "Next"},
	} {
		t.Run(name, func(t *testing.T) {
			withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
				rig.Files.Put(firstSession, c.file)
				require.Empty(t, rig.Ask("Next").Failure)
				require.True(t, strings.HasPrefix(newest(model).Messages[0].Text, c.first), outline(newest(model)))
				require.True(t, strings.HasPrefix(rig.Files.All()[firstSession], c.file))
			})
		})
	}
}

func TestFilesOfALaterVersionAreLeftAlone(t *testing.T) {
	for name, content := range map[string]string{
		firstSession:        `{"type":"claw","version":2}` + "\n" + `{"type":"novel"`,
		"/claw/config.json": `{"version":2,"backend":"openai"}`,
		"/claw/keys.json":   `{"version":1,"anthropic.key":`,
	} {
		withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
			rig.Files.Put(name, content)
			require.Contains(t, rig.Ask("Hello").Failure, name)
			rig.Try("config set key other")
			rig.Try("config set persona witty")
			require.Equal(t, content, rig.Files.All()[name])
			require.Empty(t, model.Requests())

			rig.Files.Put("/root/mine", "kept")
			rig.Run("erase confirm")
			require.Equal(t, map[string]string{"/root/mine": "kept"}, rig.Files.All())
		})
	}
}

func TestFullStorageFailsWithACauseAndRecovers(t *testing.T) {
	t.Parallel()
	for room := int64(0); room < 12000; room += 397 {
		withAgent(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
			used, _ := rig.Files.Usage()
			rig.Files.Resize(used + room)
			if failure := rig.Ask("Hello").Failure; failure != "" {
				require.Contains(t, failure, "full")
			}
			rig.Files.Resize(1 << 20)
			require.Empty(t, rig.Ask("Again").Failure)
		}, pin(1))
	}
}

func TestLongConversationsCarryOnAndTheOldestGoOnlyWithConsent(t *testing.T) {
	t.Parallel()
	const card = "Remove old conversations"
	for name, c := range map[string]struct {
		tap     string
		prune   bool
		asked   []string
		removed bool
	}{
		"allowed":      {tap: "Allow", asked: []string{card}, removed: true},
		"denied":       {tap: "Deny", asked: []string{card}},
		"nobody is in": {asked: []string{card}},
		"it is set to": {prune: true, removed: true},
	} {
		t.Run(name, func(t *testing.T) {
			withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
				rig.Files.Resize(1200 << 10)
				rig.Files.Put(firstSession, strings.Repeat("old\n", 100<<10))
				rig.Run("session new")
				rig.Set("context_budget", 50000)
				rig.Set("prune_sessions", c.prune)
				const lastThatFits = 15
				for turn := range lastThatFits + 1 {
					model.Script(modeltest.Say(strings.Repeat("word ", 4000)))
					require.Empty(t, rig.Ask(fmt.Sprint("Turn ", turn)).Asked, turn)
				}
				job := rig.Send(protocol.ClawPrompt, "One more")
				if c.tap != "" {
					rig.Tap(c.tap)
				}
				require.Equal(t, clawtest.Result{Text: modeltest.Finished, Asked: c.asked}, job.Wait())
				require.Equal(t, fmt.Sprint("Turn ", lastThatFits-1), newest(model).Messages[0].Text)
				require.Regexp(t, `(?m)^ +2 .*Turn 0\n\* +3 `, rig.Run("session list"))
				_, kept := rig.Files.All()[firstSession]
				require.Equal(t, !c.removed, kept)
			})
		})
	}
}

func TestSessionsAreListedSwitchedAndRemoved(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Ask("About tea\nand more")
		require.Equal(t, "Started session 2.\n", rig.Run("session new"))
		rig.Ask("About pins")
		require.Equal(t, []string{"user: About pins"}, outline(newest(model)))
		require.Regexp(t, `^ +1 +\d+ bytes  About tea\n\* +2 +\d+ bytes  About pins\n$`, rig.Run("session list"))

		rig.Run("session use 1")
		rig.Ask("Go on")
		require.Len(t, newest(model).Messages, 3)
		rig.Run("session rm 1")
		rig.Ask("Afresh")
		require.Equal(t, []string{"user: Afresh"}, outline(newest(model)))
		require.Contains(t, rig.Try("session rm 7").Failure, "does not exist")
		require.Contains(t, rig.Try("session rm").Failure, "Usage: session list")
	})
}

func TestRepeatedFailedStartsLeadToSafeMode(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		for range 4 {
			rig.Reboot()
			require.Contains(t, rig.Run("stats"), "safe mode: off")
		}
		rig.Reboot()
		require.True(t, rig.Scene().Shows("1 failed"), rig.Scene())
		rig.Play(gesture.Right())
		require.True(t, rig.Scene().Shows("claw is in safe mode"), rig.Scene())
		require.Contains(t, rig.Run("stats"), "safe mode: on")
		require.Empty(t, rig.Ask("Are you there?").Failure)

		time.Sleep(31 * time.Second)
		rig.Reboot()
		require.Contains(t, rig.Run("stats"), "safe mode: off")
		for range 6 {
			rig.Run("reboot")
			time.Sleep(time.Second)
			require.Regexp(t, "(?s)uptime: 0 s.*safe mode: off", rig.Run("stats"), "a restart that was asked for is no failure")
		}
	})
}

func TestInSafeModeNothingRunsByItself(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Run("cron every 1m Crash the device")
		for range 5 {
			rig.Reboot()
		}
		time.Sleep(10 * time.Minute)
		require.Empty(t, model.Requests())
		rig.Reboot()
		require.Len(t, model.Requests(), 1)
	})
}
