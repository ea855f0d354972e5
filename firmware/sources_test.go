package firmware

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/firmware/components/agent/claw"
	luascript "agentdial/firmware/components/agent/lua_script"
	"agentdial/firmware/components/agent/runtime"
	"agentdial/firmware/components/agent/shell"
)

var update = flag.Bool("update", false, "rewrite the cgo binding's units from the sources")

// checkUnit compares a C file with one that includes all of a folder's sources, as prefix/NAME.c.
func checkUnit(t *testing.T, file string, sources fs.FS, folder, prefix string) {
	t.Helper()
	names, err := fs.Glob(sources, folder+"/*.c")
	require.NoError(t, err)
	if len(names) == 0 {
		return
	}
	want := fmt.Sprintf("// Compiles the %s component as one unit. `go test ./firmware -update` writes this file.\n", prefix)
	for _, name := range names {
		want += fmt.Sprintf("#include %q\n", path.Join(prefix, path.Base(name)))
	}
	if *update {
		require.NoError(t, os.WriteFile(file, []byte(want), 0o644))
	}
	got, err := os.ReadFile(file)
	require.NoError(t, err)
	require.Equal(t, want, string(got), "run `go test ./firmware -update`")
}

// These tests are here and not beside the bindings, whose own tests cannot even link while a source is missing.
func TestTheBindingCompilesEverySource(t *testing.T) {
	components, err := Portable.ReadDir("components/core")
	require.NoError(t, err)
	require.NotEmpty(t, components)
	for _, component := range components {
		name := component.Name()
		checkUnit(t, "../hostgo/internal/sim/machine/component_"+name+".c", Portable, "components/core/"+name, name)
	}
}

func TestTheAgentsBindingCompilesEverySource(t *testing.T) {
	for component, binding := range map[string]struct {
		sources fs.ReadDirFS
		prefix  string
	}{
		"claw":       {claw.Portable, "claw/unit_"},
		"runtime":    {runtime.Portable, "claw/unit_runtime_"},
		"shell":      {shell.Portable, "claw/unit_shell_"},
		"lua_script": {luascript.Portable, "lua/interpreter/unit_"},
	} {
		folders, err := binding.sources.ReadDir(".")
		require.NoError(t, err)
		require.NotEmpty(t, folders)
		for _, folder := range folders {
			name := folder.Name()
			t.Run(component+"/"+name, func(t *testing.T) {
				checkUnit(t, "../hostgo/internal/sim/machine/"+binding.prefix+name+".c", binding.sources, name, component+"/"+name)
			})
		}
	}
}
