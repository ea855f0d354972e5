package portable

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

func TestSamplesBecomeWholeGestures(t *testing.T) {
	t.Parallel()
	require.NoError(t, copySources())
	source := testenv.Path("firmware", "components", "port", "port_esp", "sampler.c")
	require.FileExists(t, source) // Looking at it also tells the test cache that an edit calls for a new run.
	dir, err := os.Getwd()
	require.NoError(t, err)
	program := filepath.Join(t.TempDir(), "sampler.exe")
	require.NoError(t, cc(strict, source, filepath.Join(dir, "testdata", "sampler", "main.c"), "-o", program))

	for name, c := range map[string]struct{ samples, changes string }{
		"a finger lifts from where it was":        {". 1 1 2 . .", "+1 +2 -2"},
		"a pusher that bounces goes down once":    {"A . A A . A A . .", "+A -A"},
		"a glitch is no push":                     {". B . .", ""},
		"pushers and finger are apart":            {"A A3 AB3 AB B B", "+3 +A -3 +B -A"},
		"the rest of a lost swipe is no tap":      {"1 2# 3# 4 5 . 6 .", "+1 release +6 -6"},
		"a lost lift is not made up later":        {"1 # . . 2", "+1 release +2"},
		"a pusher held through a loss is ignored": {"A A A1# A A A . . A A", "+A release +A"},
		"a fault is no lift":                      {"1 ! . 2 .", "+1 release +2 -2"},
	} {
		out, err := run(program, strings.Fields(c.samples)...)
		require.NoError(t, err)
		assert.Equal(t, c.changes, strings.TrimSpace(out), name)
	}
}
