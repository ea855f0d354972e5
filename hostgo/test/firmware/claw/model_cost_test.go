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

	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func requireCheapTurn(t *testing.T, rig *clawtest.Rig, what string) {
	t.Helper()
	cost := rig.Files.Overhead(func() { require.Empty(t, rig.Ask(what).Failure) })
	assert.LessOrEqual(t, cost.Opens, 20, what)
	assert.LessOrEqual(t, cost.Written, 2048, what)
	t.Logf("%s: %d opens, %d looks, and %d bytes written and not kept", what, cost.Opens, cost.Stats, cost.Written)
}

// Flash wears, and schedules run for years.
func TestATurnWithOneToolOpensAndWritesLittle(t *testing.T) {
	withEachBackend(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Files.Furnish()
		rig.Files.Put("/root/a.txt", "21 °C")
		rig.Set("context_budget", 2000)
		rig.Set("max_tokens", 16384)
		rig.Run("text set prompt You are brief.")
		rig.Run("text set tool.read_file Reads.")
		rig.Ask("The very first turn reads each file")
		read := thinkAndUse("read_file", `{"path":"a.txt"}`)
		turn := func(what string, replies ...modeltest.Reply) {
			time.Sleep(time.Hour) // so that the count of requests is stored too
			model.Script(replies...)
			requireCheapTurn(t, rig, what)
		}
		turn("an ordinary turn", read, modeltest.Say("It is 21 °C."))
		rig.Reboot()
		turn("the first after a start", read)
		rig.Run("memory rm note-07")
		turn("one that saves a memory", modeltest.Use("memory_save", `{"name":"milk","description":"None","content":"x"}`))
		assert.Contains(t, newestRequest(model).System, "- milk: None\n")
		rig.Files.Put("/claw/memory/note-09.md", "By hands\n\nAll of it\n")
		turn("the first after an edit", read)
		assert.Contains(t, newestRequest(model).System, "- note-09: By hands\n", "though its size is the same")

		long := strings.Repeat("It is \"21 °C\".\n", 900)
		write := modeltest.Use("write_file", map[string]any{"path": "new.txt", "content": long})
		write.Thinking, write.SignatureBytes = long, 12_000
		turn("long thinking, a long call and a long answer", write, modeltest.Say(long))
		assert.Equal(t, long, rig.Files.All()["/root/new.txt"])
		assert.Contains(t, rig.Run("session show"), "claw: "+long)
	})
}

func TestALongReplyThatFailsLeavesNothingOfItself(t *testing.T) {
	withEachBackend(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		long := strings.Repeat("Many words. ", 800)
		write := modeltest.Use("write_file", map[string]any{"path": "new.txt", "content": "Broken " + long})
		write.Cut = true
		model.Script(write, modeltest.Say("At the second try."))
		require.Equal(t, "At the second try.", rig.Ask("Write it").Text)

		write.Cut, write.OutOfTokens, write.Text = false, true, long
		model.Script(write)
		require.Contains(t, rig.Ask("Again").Failure, "ran out of tokens")
		require.Empty(t, rig.Ask("Go on").Failure)
		assert.Equal(t, long, newestRequest(model).Messages[3].Text)
		assert.NotContains(t, rig.Files.All()[firstSession], "Broken")
		requireJSONFiles(t, rig.Files.All())
	})
}

// A board's flash keeps no times, so only the dial's own note of a change tells it from the copy.
func TestAChangeOfTheSameSizeShowsAfterAPowerCutAtAnyWrite(t *testing.T) {
	t.Parallel()
	save := func(about string) string {
		return `tool memory_save {"name":"tea","description":"` + about + `","content":"x"}`
	}
	var start *clawtest.MemoryFiles
	withAgent(t, func(_ *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		rig.Run(save("Green"))
		rig.Ask("Earlier")
		start = rig.Files
	})
	for _, cut := range []clawtest.Cut{clawtest.Tear, clawtest.Lose} {
		for changes, survived := 0, false; !survived; changes++ {
			synctest.Test(t, func(t *testing.T) {
				files := start.Clone()
				files.CutAfter(changes, cut)
				rig := clawtest.Start(t, claw.Options{Files: files, HTTP: modeltest.New(t, modeltest.Say(strings.Repeat("Long. ", 900)))})
				rig.Try(save("Black"))
				rig.Ask("Hello")
				survived = !files.Off()

				model := modeltest.New(t)
				rig = clawtest.Start(t, claw.Options{Files: files.Clone(), HTTP: model})
				require.Empty(t, rig.Ask("Still there?").Failure)
				require.Contains(t, newest(model).System, "- tea: "+rig.Files.All()["/claw/memory/tea.md"][:6], "cut %d after %d", cut, changes)
				requireJSONFiles(t, rig.Files.All())
			})
		}
	}
}

func TestThePromptIsTheSameWhateverBecomesOfTheIndex(t *testing.T) {
	withBackend(t, "anthropic", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Files.Furnish()
		rig.Files.Put("/claw/memory/one-too-many.md", "By hand\n")
		rig.Files.Put("/claw/tools/damaged", "{")
		request := func() []any {
			require.Empty(t, rig.Ask("Hello").Failure)
			return []any{newestRequest(model).System, newestRequest(model).Tools}
		}
		want := request()
		require.Contains(t, want[0], "- note-47: About it\n- one-too-many: By hand\n")
		require.NotContains(t, want[1], "damaged")
		for _, index := range []string{"", "oops", rig.Files.All()["/claw/index"][:500]} {
			rig.Files.Put("/claw/index", index)
			assert.Equal(t, want, request())
			rig.Files.Put("/claw/index", index)
			rig.Reboot()
			assert.Equal(t, want, request())
		}
	})
}

func TestATranscriptThatWasEditedToTheSameSizeIsReadAgain(t *testing.T) {
	withBackend(t, "anthropic", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Ask("First")
		rig.Ask("Second")
		rig.Files.Put(firstSession, strings.Replace(rig.Files.All()[firstSession], `"First"}`, `"First" `, 1))
		rig.Ask("This finds the damage")
		require.Empty(t, rig.Ask("Third").Failure)
		assert.Contains(t, newestRequest(model).Messages[0].Text, "Second")
	})
}

func TestThePromptFollowsEachChangeOfTheMemories(t *testing.T) {
	withBackend(t, "anthropic", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		prompt := func() string {
			require.Empty(t, rig.Ask("Hello").Failure)
			return newestRequest(model).System
		}
		for _, about := range []string{"Green", "Black"} {
			rig.Run(`tool memory_save {"name":"tea","description":"` + about + `","content":"x"}`)
			assert.Contains(t, prompt(), "- tea: "+about+"\n")
		}
		rig.Files.Put("/claw/memory/tea.md", "Edited by hand\n")
		assert.Contains(t, prompt(), "- tea: Edited by hand\n")
		model.Script(modeltest.Use("memory_save", `{"name":"milk","description":"None","content":"x"}`))
		assert.Contains(t, prompt(), "- milk: None\n- tea", "within the turn")
		rig.Run("memory rm tea")
		rig.Run("memory rm milk")
		assert.Contains(t, prompt(), "(none yet)")
	})
}

func TestRequestsFollowEachChangeOfTheUsersTools(t *testing.T) {
	withBackend(t, "anthropic", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Files.Furnish()
		rig.Set("requests_per_hour", 1000)
		for round := range 80 { // enough for the index to start afresh
			about := fmt.Sprintf("Für Tag %02d", round) + strings.Repeat(".", 140)
			rig.Try(`tool delete_user_tool {"name":"routine_07"}`)
			rig.Run(`tool create_tool {"name":"routine_07","description":"` + about + `","action":"x"}`)
			require.Empty(t, rig.Ask("Hello").Failure)
			require.Contains(t, string(newestRequest(model).Body), `"name":"routine_07","description":"`+about+`"`)
			require.Contains(t, string(newestRequest(model).Body), `"name":"routine_15","description":"When asked"`)
			require.Contains(t, newestRequest(model).System, "- note-47: About it\n")
		}
		assert.Less(t, len(rig.Files.All()["/claw/index"]), 33<<10)

		rig.Files.Put("/claw/tools/routine_07", `{"version":1,"description":"By hand","action":"x"}`)
		require.NoError(t, rig.Files.Remove("/claw/index"))
		rig.Reboot()
		used, _ := rig.Files.Usage()
		rig.Files.Resize(used + 800)
		require.Empty(t, rig.Ask("With no room for an index").Failure)
		assert.Contains(t, string(newestRequest(model).Body), `"name":"routine_07","description":"By hand"`)
		assert.Contains(t, newestRequest(model).System, "- note-47: About it\n")
	})
}

func TestRequestsThatAreStoredAheadKeepTheCapExact(t *testing.T) {
	withBackend(t, "anthropic", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Ask("One")
		time.Sleep(time.Hour)
		for range 101 {
			rig.Ask("Another")
		}
		assert.Len(t, model.Requests(), 101)
		assert.Contains(t, rig.Run("stats"), "this hour: 100 of 100\nrequests today: 101 of 1000\n")
		rig.Reboot()
		assert.Contains(t, rig.Ask("More").Failure, "100 requests in an hour")
	})
}
