package checker

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFaultyScenarioFilesAreRefused(t *testing.T) {
	story := func(expect string) string {
		return `{"schema": 1, "scenarios": [{"name": "s", "steps": [{"action": "tap", "expect": ` + expect + `}]}]}`
	}
	for file, want := range map[string]string{
		story(`{"awak": true}`):          `"s", step 1: json: unknown field "awak"`,
		story(`{"badge": "1"}`):          "badge",
		`{"schema": 1, "scenarios": []}`: "at least one scenario",
		`{"schema": 2}`:                  `"schema": 1`,
	} {
		_, err := parseScenarios([]byte(file))
		assert.ErrorContains(t, err, want)
	}
}
