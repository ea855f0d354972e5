package checker

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentdial/hostgo/internal/testkit/reference"
)

// Step is one JSON frame or, if JSON is empty, a wait in milliseconds.
type Step struct {
	JSON string
	Wait uint32
}

// Act returns the step that performs a scenario's action.
func Act(action reference.Action) Step {
	return message("diag.act", object{"act": action})
}

type object map[string]any

func message(t string, fields object) Step {
	all := object{"t": t}
	for key, value := range fields {
		all[key] = value
	}
	payload, err := json.Marshal(all)
	if err != nil {
		panic(err) // Only this package's own plain values get here.
	}
	return Step{JSON: string(payload)}
}

// Trace is a run that starts with a reset.
type Trace struct {
	Start uint32 // the clock at the reset
	Steps []Step
}

func (t Trace) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "\treset with the clock at %d\n", t.Start)
	for _, step := range t.Steps {
		if step.JSON == "" {
			fmt.Fprintf(&text, "\twait %d ms\n", step.Wait)
		} else {
			fmt.Fprintf(&text, "\t%s\n", step.JSON)
		}
	}
	return text.String()
}

// Difference is a trace after whose last step the dial and the reference disagree.
type Difference struct {
	Trace Trace
	Diff  string
}

func (d *Difference) Error() string {
	return fmt.Sprintf("the dial and the reference differ after:\n%s(-reference +dial):\n%s", d.Trace, d.Diff)
}

func asDifference(err error) (*Difference, bool) {
	return errors.AsType[*Difference](err)
}

// shrink cuts a difference down until none of its steps can go. Other errors pass through.
func (c *Checker) shrink(err error) error {
	best, ok := asDifference(err)
	if !ok {
		return err
	}
	try := func(start uint32, steps []Step) bool {
		shorter, ok := asDifference(c.Replay(Trace{start, steps}))
		if ok {
			best = shorter
		}
		return ok
	}
	for before := 0; before != len(best.Trace.Steps); {
		before = len(best.Trace.Steps)
		try(0, best.Trace.Steps)
		for run := before / 2; run > 0; run /= 2 {
			for i := 0; i+run < len(best.Trace.Steps); {
				if !try(best.Trace.Start, without(best.Trace.Steps, i, run)) {
					i += run
				}
			}
		}
		// Some steps only undo each other, so that neither can go alone.
		for j := 1; len(best.Trace.Steps) <= pairwiseSteps && j < len(best.Trace.Steps)-1; j++ {
			for i := range j {
				if try(best.Trace.Start, without(without(best.Trace.Steps, j, 1), i, 1)) {
					break
				}
			}
		}
	}
	return best
}

// pairwiseSteps is the longest trace in which every pair of steps is worth trying to remove.
const pairwiseSteps = 24

func without(steps []Step, from, count int) []Step {
	return slices.Concat(steps[:from], steps[from+count:])
}
