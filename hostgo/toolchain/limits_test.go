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
	require.Len(t, files, 4)
	for path, want := range files {
		got, err := os.ReadFile(testenv.Path(path))
		require.NoError(t, err)
		require.Equal(t, string(want), string(got), "%s is stale; run go tool mage generate", path)
	}
}

func TestAFieldThatADialCannotReadIsRefused(t *testing.T) {
	for _, messages := range []string{
		`{"a": {"x": "number"}}`, `{"a": {"x": ["string"]}}`, `{"a": {"x": "string"}, "b": {"x?": "integer"}}`,
		`{"agent": {"x": "string"}, "b": {"x": "string"}}`,
	} {
		_, err := cMessages([]byte(`{"hub_to_dial": ` + messages + `}`))
		require.ErrorContains(t, err, `a dial cannot read "x"`)
	}
}
