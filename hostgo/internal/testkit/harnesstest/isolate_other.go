//go:build !linux

package harnesstest

import "testing"

// RunIsolated is the body of a TestMain. Only Linux has network namespaces, so here it just runs the tests.
func RunIsolated(m *testing.M) int { return m.Run() }
