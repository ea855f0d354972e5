package checker

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/google/go-cmp/cmp"

	"agentdial/hostgo/internal/testkit/reference"
)

// Scenario is a story from a scenario file, whose format contract/README.md describes.
type Scenario struct {
	Name  string
	Steps []Step
	Want  []reference.Slots // all the fields after each step
}

// ReadScenarios reads a scenario file.
func ReadScenarios(path string) ([]Scenario, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	scenarios, err := parseScenarios(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return scenarios, nil
}

func parseScenarios(data []byte) ([]Scenario, error) {
	var file struct {
		Schema    int
		State     map[string]struct{ Default any }
		Scenarios []struct {
			Name  string
			Steps []struct {
				Action reference.Action
				Expect object
			}
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if file.Schema != 1 || len(file.Scenarios) == 0 {
		return nil, errors.New(`a scenario file has "schema": 1 and at least one scenario`)
	}
	var scenarios []Scenario
	for _, story := range file.Scenarios {
		expected := object{}
		for name, field := range file.State {
			expected[name] = field.Default
		}
		scenario := Scenario{Name: story.Name}
		for i, step := range story.Steps {
			want, err := overlay(expected, step.Expect)
			if err != nil {
				return nil, fmt.Errorf("%q, step %d: %w", story.Name, i+1, err)
			}
			scenario.Steps = append(scenario.Steps, Act(step.Action))
			scenario.Want = append(scenario.Want, want)
		}
		scenarios = append(scenarios, scenario)
	}
	return scenarios, nil
}

// overlay updates the running expectation. It refuses a misspelt field, which would otherwise check nothing.
func overlay(expected, changes object) (slots reference.Slots, err error) {
	for name, value := range changes {
		expected[name] = value
	}
	data, err := json.Marshal(expected)
	if err != nil {
		return slots, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&slots)
	return slots, err
}

// Scenario checks that the dial and the reference agree with each other, and with the scenario, after every step.
func (c *Checker) Scenario(s Scenario) error {
	if err := c.reset(0); err != nil {
		return err
	}
	for i, step := range s.Steps {
		trace := Trace{Steps: s.Steps[:i+1]}
		seen, err := c.step(step)
		if err != nil {
			return c.shrink(locate(err, trace))
		}
		if diff := cmp.Diff(s.Want[i], seen.Reply.Slots); diff != "" {
			return fmt.Errorf("both sides depart from %q after:\n%s(-scenario +both):\n%s", s.Name, trace, diff)
		}
	}
	return nil
}
