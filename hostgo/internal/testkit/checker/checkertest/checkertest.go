// Package checkertest finds the scenario files for tests.
package checkertest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/checker"
	"agentdial/hostgo/internal/testkit/testenv"
)

// Contract returns the project's own scenarios.
func Contract(t testing.TB) []checker.Scenario {
	t.Helper()
	return read(t, testenv.Path("contract", "scenarios.json"))
}

// EachScenario runs a subtest for each of the project's scenarios, and for each of ESPtember's where they are to hand.
func EachScenario(t *testing.T, test func(*testing.T, checker.Scenario)) {
	each := func(t *testing.T, scenarios []checker.Scenario) {
		for _, scenario := range scenarios {
			t.Run(scenario.Name, func(t *testing.T) { test(t, scenario) })
		}
	}
	t.Run("contract", func(t *testing.T) { each(t, Contract(t)) })
	t.Run("esptember", func(t *testing.T) { each(t, read(t, testenv.NeedOutsideData(t, "esptember", "contract.json"))) })
}

func read(t testing.TB, path string) []checker.Scenario {
	t.Helper()
	scenarios, err := checker.ReadScenarios(path)
	require.NoError(t, err)
	return scenarios
}
