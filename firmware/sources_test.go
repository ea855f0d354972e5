package firmware

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the cgo binding's units from the sources")

// unit returns the C file that compiles all of a component's sources.
func unit(t *testing.T, component string) string {
	t.Helper()
	text := fmt.Sprintf("// Compiles the %s component as one unit. `go test ./firmware -update` writes this file.\n", component)
	require.NoError(t, fs.WalkDir(Portable, path.Join("components", component), func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".c" {
			text += fmt.Sprintf("#include %q\n", strings.TrimPrefix(name, "components/"))
		}
		return err
	}))
	return text
}

// This test is here and not beside the binding, whose own tests cannot even link while a source is missing.
func TestTheBindingCompilesEverySource(t *testing.T) {
	components, err := Portable.ReadDir("components")
	require.NoError(t, err)
	require.NotEmpty(t, components)
	for _, component := range components {
		file, want := "../hostgo/internal/device/component_"+component.Name()+".c", unit(t, component.Name())
		if *update {
			require.NoError(t, os.WriteFile(file, []byte(want), 0o644))
		}
		got, err := os.ReadFile(file)
		require.NoError(t, err)
		require.Equal(t, want, string(got), "run `go test ./firmware -update`")
	}
}
