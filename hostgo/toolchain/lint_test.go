package toolchain

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

func TestClangTidySeesEveryPortableSourceAndNoneThatNeedsESPIDF(t *testing.T) {
	glob := func(pattern string) []string {
		paths, err := filepath.Glob(testenv.Path("firmware", "components", "*", pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		return paths
	}
	seen := selfContainedC(glob("*/*.[ch]"), glob("*/include"))
	for _, portable := range []string{"base/*.c", "dial/*.c", "scene/*.c", "app/*.c", "port_esp/sampler.c"} {
		require.Subset(t, seen, glob(portable))
	}
	require.NotContains(t, seen, glob("port_esp/usb.c")[0], "it reaches FreeRTOS through two headers")
}
