//go:build cgo && unix

package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/testkit/dialtest"
)

func TestACommandTooLongForADialIsPrintedWithNothingHidden(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	ask := rig.Spawn("ask", "--approve", "rm -rf build; echo \x1b[2K"+strings.Repeat("harmless ", 10_000))
	dial.Tap("At terminal")
	assert.Equal(t, exitUnanswered, ask.Wait())
	assert.Contains(t, ask.Stderr.String(), `"rm -rf build; echo \x1b[2Kharmless `)
	assert.Equal(t, 10_000, strings.Count(ask.Stderr.String(), "harmless"))
}
