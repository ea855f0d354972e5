//go:build cgo

package claw_test

import (
	"fmt"
	"testing"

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
			read := thinkAndUse("read_file", `{"path":"a.txt"}`)
			read.SignatureBytes = 1700
			model.Script(read, modeltest.Say("It is 21 °C."))
			before := len(rig.Files.All()[firstSession])
			rig.Files.Cost()
			require.Empty(t, rig.Ask(fmt.Sprint("How warm is it at ", turn)).Failure)
			cost := rig.Files.Cost()
			kept := len(rig.Files.All()[firstSession]) - before
			most.Opens, most.Written = max(most.Opens, cost.Opens), max(most.Written, cost.Written-kept)
		}
		assert.LessOrEqual(t, most.Opens, 20)
		assert.LessOrEqual(t, most.Written, 2048)
		t.Logf("at most %d opens, and %d bytes written and not kept", most.Opens, most.Written)
	})
}
