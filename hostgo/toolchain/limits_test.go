package toolchain

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generatedFiles(testenv.Path())
	require.NoError(t, err)
	require.Len(t, files, 3)
	for path, want := range files {
		got, err := os.ReadFile(testenv.Path(path))
		require.NoError(t, err)
		require.Equal(t, string(want), string(got), "%s is stale; run go tool mage generate", path)
	}
}
