package portable

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

// With this much, an image meets the budgets in docs/contributing/firmware.md, of which the radio's worst moment is the
// tightest. Raise it only with new figures from `mage size` and AD_HEAP.
const (
	stateBytes    = 92 << 10
	exchangeBytes = 15 << 10
)

func TestStaticStateIsWithinItsBudget(t *testing.T) {
	if strconv.IntSize != 32 {
		t.Skip("a board's sizes need 32 bits; `go tool mage test32` runs this")
	}
	t.Parallel()
	require.NoError(t, copySources())
	renderer := testenv.Path("firmware", "components", "port", "render_lvgl")
	program := filepath.Join(t.TempDir(), "state.exe")
	// An ESP32 aligns 64-bit fields to 8 bytes.
	flags := []string{"-malign-double", "-I" + renderer, "-I" + filepath.Join(renderer, "include")}
	require.NoError(t, cc(flags, filepath.Join("driver", "state", "main.c"), "-o", program))
	out, err := run(program)
	require.NoError(t, err)
	t.Log(out)

	total := 0
	for line := range strings.Lines(out) {
		name, number, _ := strings.Cut(strings.TrimSpace(line), " ")
		size, err := strconv.Atoi(number)
		require.NoError(t, err)
		if name == "exchange" {
			assert.LessOrEqual(t, size, exchangeBytes, "the exchange, which only the radio adds")
		} else {
			total += size
		}
	}
	assert.Positive(t, total)
	assert.LessOrEqual(t, total, stateBytes, out)
}
