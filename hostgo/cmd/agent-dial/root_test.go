package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/testkit/dialtest"
)

func TestAWrongNumberOfArgumentsShowsWhatWouldWork(t *testing.T) {
	t.Parallel()
	rig := dialtest.New(t)
	for want, args := range map[string][]string{
		"an argument is missing; it takes: agent-dial flash IMAGE":       {"flash"},
		"an argument is missing; it takes: agent-dial phone revoke NAME": {"phone", "revoke"},
		`"done" is an argument too many; put quotes around`:              {"event", "summary", "all", "done"},
	} {
		command := rig.Spawn(args...)
		assert.Equal(t, exitUsage, command.Wait())
		assert.Contains(t, command.Stderr.String(), want)
	}
}
