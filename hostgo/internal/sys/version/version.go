// Package version says which build this is, and which of two builds is newer.
package version

import (
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
)

// Release is the product's version. It is a variable so that the linker can set it.
var Release = "0.2.0"

// Build identifies a binary.
type Build struct {
	Release string `json:"release"`
	// Committed is the time of its commit in RFC 3339 and UTC, if it was built from a checkout.
	Committed string `json:"committed,omitempty"`
}

// Current returns this binary's build.
func Current() Build {
	build := Build{Release: Release}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.time" {
				build.Committed = setting.Value
			}
		}
	}
	return build
}

// NewerThan reports whether b should replace other. Of two builds at most one is newer, so they never take turns.
func (b Build) NewerThan(other Build) bool {
	if order := slices.Compare(numbers(b.Release), numbers(other.Release)); order != 0 {
		return order > 0
	}
	return other.Committed != "" && b.Committed > other.Committed
}

// numbers returns the dotted numbers of a release such as v1.2.3-rc1.
func numbers(release string) []int {
	release, _, _ = strings.Cut(strings.TrimPrefix(release, "v"), "-")
	var out []int
	for part := range strings.SplitSeq(release, ".") {
		n, _ := strconv.Atoi(part) // What is no number sorts first.
		out = append(out, n)
	}
	return out
}
