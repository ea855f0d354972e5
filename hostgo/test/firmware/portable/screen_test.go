package portable

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheTerminalReportsItsChangesAndDrawingIsClipped(t *testing.T) {
	t.Parallel()
	b := sanitizedBuild(t)
	program := filepath.Join(t.TempDir(), "screen.exe")
	inputs := []string{"driver/screen/screen_test.c"}
	for _, name := range []string{"vt", "vt_control", "palette", "gfx_draw"} {
		inputs = append(inputs, "shell/screen/"+name+".c")
	}
	require.NoError(t, cc(sanitizers, append(append(inputs, b.firmware()...), "-lm", "-o", program)...))
	_, err := run(program)
	require.NoError(t, err)
}
