//go:build cgo && unix

package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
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

func TestAskPassesOnThePersonsOwnWords(t *testing.T) {
	d := harnesstest.NewDesk(t)
	ask := d.Spawn("ask", "--own-words", "Deploy where?", "staging", "production")
	d.Reply("Deploy where?", harnesstest.OwnWords("the test rack"))
	assert.Zero(t, ask.Wait())
	assert.Equal(t, "the test rack\n", ask.Stdout.String())

	ask = d.Spawn("ask", "--approve", "--json", "make clean")
	d.Reply("make clean", harnesstest.DenyWith("Not now"))
	assert.Equal(t, exitDenied, ask.Wait())
	assert.JSONEq(t, `{"answered": true, "answer": "Deny", "text": "Not now"}`, ask.Stdout.String())
	assert.Contains(t, ask.Stderr.String(), "denied: Not now")
}
