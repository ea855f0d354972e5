package install

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestApplyRefusesAFileThatChanged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	require.NoError(t, os.WriteFile(path, []byte("newer"), 0o600))
	assert.ErrorContains(t, Change{Path: path, Before: []byte("older"), After: []byte("ours")}.Apply(), "changed")
}
