//go:build unix

package portable

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

// The port reads 4 KB of names at a time.
func TestABoardListsAFolderOfAnySizeInOrder(t *testing.T) {
	t.Parallel()
	require.NoError(t, copySources())
	source := testenv.Path("firmware", "components", "port", "port_claw", "files.c")
	require.FileExists(t, source) // Looking at it also tells the test cache that an edit calls for a new run.
	program := filepath.Join(t.TempDir(), "listing.exe")
	require.NoError(t, cc([]string{"-I" + filepath.Dir(source)}, source, "runtime/files/status.c", "driver/listing/main.c", "-o", program))

	for _, count := range []int{0, 1, 100, 130, 700} {
		folder, want := fmt.Sprint("listed", count), []string{}
		require.NoError(t, os.Mkdir(filepath.Join(scratch, folder), 0o700))
		for i := range count {
			want = append(want, fmt.Sprint(i*7919, strings.Repeat("-", i*i%57)))
		}
		for _, name := range append(want, strings.Repeat("x", 64)) {
			require.NoError(t, os.WriteFile(filepath.Join(scratch, folder, name), nil, 0o600))
		}
		slices.Sort(want)
		for _, args := range [][]string{{folder}, {folder, "remove"}} {
			out, err := run(program, args...)
			require.NoError(t, err)
			assert.Equal(t, strings.Join(append(want, "it is too large\n"), "\n"), out, args)
		}
	}

	// Each lookup searches its folder, so one for each file would grow with the square.
	var tree []string
	for i := range 1000 {
		tree = append(tree, fmt.Sprintf("f%04d", i))
		if i%100 == 0 {
			tree = append(tree, "inner", "file")
			require.NoError(t, os.MkdirAll(filepath.Join(scratch, "tree", tree[len(tree)-3], "inner"), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(scratch, "tree", tree[len(tree)-3], "inner", "file"), nil, 0o600))
		} else {
			require.NoError(t, os.WriteFile(filepath.Join(scratch, "tree", tree[len(tree)-1]), nil, 0o600))
		}
	}
	for _, args := range [][]string{{"tree"}, {"tree", "drop"}} {
		out, err := run(program, args...)
		require.NoError(t, err)
		assert.Equal(t, strings.Join(append(tree, "it does not exist\n"), "\n"), out, args)
	}
	out, err := run(program, "tree", "count")
	require.NoError(t, err)
	assert.Equal(t, "22\n", out, "two readings of the large folder, and one of each of the 20 below it")
}
