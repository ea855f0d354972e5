//go:build cgo

package claw_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

// Flash wears, and schedules run for years.
func TestATurnWithOneToolOpensAndWritesLittle(t *testing.T) {
	withEachBackend(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Files.Put("/root/a.txt", "21 °C")
		rig.Set("context_budget", 2000)
		var most clawtest.Cost
		for turn := range 20 {
			if turn == 10 {
				rig.Files.Furnish()
				rig.Ask("The first turn after a change reads each file")
			}
			read := thinkAndUse("read_file", `{"path":"a.txt"}`)
			read.SignatureBytes = 1700
			model.Script(read, modeltest.Say(strings.Repeat("It is 21 °C. ", 1+turn%2*300)))
			cost := rig.Files.Overhead(func() { require.Empty(t, rig.Ask(fmt.Sprint("How warm is it at ", turn)).Failure) })
			most.Stats = max(most.Stats, cost.Stats)
			most.Opens, most.Written = max(most.Opens, cost.Opens), max(most.Written, cost.Written)
		}
		assert.LessOrEqual(t, most.Opens, 20)
		assert.LessOrEqual(t, most.Stats, 20+48+16, "looking for a file costs about as much as opening one")
		assert.LessOrEqual(t, most.Written, 2048)
		t.Logf("at most %d opens, %d looks, and %d bytes written and not kept", most.Opens, most.Stats, most.Written)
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
		for round := range 20 { // enough for the scratch file to start afresh
			about := fmt.Sprintf("Für Tag %02d", round)
			rig.Try(`tool delete_user_tool {"name":"routine_07"}`)
			rig.Run(`tool create_tool {"name":"routine_07","description":"` + about + `","action":"x"}`)
			require.Empty(t, rig.Ask("Hello").Failure)
			require.Contains(t, string(newestRequest(model).Body), `"name":"routine_07","description":"`+about+`"`)
			require.Contains(t, string(newestRequest(model).Body), `"name":"routine_15","description":"When asked"`)
			require.Contains(t, newestRequest(model).System, "- note-47: About it\n")
		}
		assert.Less(t, len(rig.Files.All()["/claw/tmp/index"]), 20<<10)

		rig.Files.Put("/claw/tools/routine_07", `{"version":1,"description":"By hand","action":"x"}`)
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
