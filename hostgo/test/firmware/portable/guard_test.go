package portable

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

func TestARadioThatCrashesTwiceIsLeftOff(t *testing.T) {
	t.Parallel()
	require.NoError(t, copySources())
	source := testenv.Path("firmware", "components", "port", "port_wifi", "guard.c")
	require.FileExists(t, source) // Looking at it also tells the test cache that an edit calls for a new run.
	driver, err := filepath.Abs(filepath.Join("testdata", "guard", "main.c"))
	require.NoError(t, err)
	program := filepath.Join(t.TempDir(), "guard.exe")
	require.NoError(t, cc(strict, source, driver, "-o", program))

	for name, c := range map[string]struct{ boots, radio string }{
		"two crashes":                       {"power crash crash crash", "on on off off"},
		"brownouts that look like power":    {"power power power", "on on off"},
		"a power cycle tries again":         {"power crash crash power crash crash", "on on off on on off"},
		"opening the port does not":         {"power crash crash wanted wanted", "on on off off off"},
		"wanted restarts are no crashes":    {"power wanted wanted wanted", "on on on on"},
		"a crash long after the start":      {"power settle crash settle crash settle crash", "on on on on"},
		"one bad start, and then good ones": {"power crash settle crash crash", "on on on on"},
	} {
		out, err := run(program, strings.Fields(c.boots)...)
		require.NoError(t, err)
		assert.Equal(t, c.radio, strings.TrimSpace(out), name)
	}
}
