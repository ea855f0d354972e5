//go:build cgo

package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

// note prints a figure that has no budget of its own.
func note(what string, value float64, unit string) {
	fmt.Printf("  %-52s %9.2f %s\n", what, value, unit)
}

// within prints a figure beside its budget, and fails the benchmark if it is over.
func within(b *testing.B, what string, value, budget float64, unit string) {
	b.Helper()
	fmt.Printf("  %-52s %9.2f %-3s at most %g\n", what, value, unit, budget)
	if value > budget {
		b.Errorf("%s is over budget", what)
	}
}

// percentile returns milliseconds.
func percentile(times []time.Duration, percent int) float64 {
	sorted := slices.Sorted(slices.Values(times))
	return sorted[(len(sorted)-1)*percent/100].Seconds() * 1000
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// heading starts a Markdown table, for docs/contributing/performance.md.
func heading(cells ...string) {
	fmt.Printf("| %s |\n|%s\n", strings.Join(cells, " | "), strings.Repeat(" --- |", len(cells)))
}

// row prints milliseconds to two or three digits.
func row(what string, values ...float64) {
	line := "| " + what + " |"
	for _, value := range values {
		decimals := 0
		for size := math.Abs(value); size < 10 && decimals < 3; size *= 10 {
			decimals++
		}
		line += fmt.Sprintf(" %.*f |", decimals, value)
	}
	fmt.Println(line)
}
