package reference_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/checker"
	"agentdial/hostgo/internal/testkit/checker/checkertest"
	"agentdial/hostgo/internal/testkit/reference"
)

// The reference has to pass the scenarios on its own, or its opinion of the firmware would be worth nothing.
func TestScenarios(t *testing.T) {
	checkertest.EachScenario(t, func(t *testing.T, scenario checker.Scenario) {
		dial := reference.New(0)
		for i, step := range scenario.Steps {
			got := dial.Receive([]byte(step.JSON), 0).Slots
			require.Empty(t, cmp.Diff(scenario.Want[i], got), "step %d, %s", i+1, step.JSON)
		}
	})
}
