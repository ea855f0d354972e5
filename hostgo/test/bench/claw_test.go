//go:build cgo

package bench

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

var stackUsed = regexp.MustCompile(`stack: (\d+) bytes used`)

// TestClawMemory finds the resident agent's peak memory, which with no heap is its state and its deepest stack. It is a
// test because it times nothing, and `mage bench` runs it for its figures.
func TestClawMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := modeltest.New(t)
		rig := clawtest.Configured(t, claw.Options{HTTP: model})
		rig.Set("requests_per_hour", 10000)
		rig.Set("requests_per_day", 10000)
		rig.Set("context_budget", 2048)
		peakAfter := func(turns int) int {
			for range turns {
				model.Script(modeltest.Use("gpio_read", `{"pin":1}`), modeltest.Say(strings.Repeat("Low. ", 20)))
				require.Empty(t, rig.Ask("Is pin 1 high?").Failure)
			}
			stack, err := strconv.Atoi(stackUsed.FindStringSubmatch(rig.Run("stats"))[1])
			require.NoError(t, err)
			return claw.StateBytes + stack
		}
		early, late := peakAfter(10), peakAfter(990)
		note("claw's state", float64(claw.StateBytes), "B")
		note("claw's state and deepest stack, 10 turns", float64(early), "B")
		note("claw's state and deepest stack, 1,000 turns", float64(late), "B")
		require.Equal(t, early, late)
	})
}
