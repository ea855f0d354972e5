package firmware

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mayUse lists what each portable component may use beside itself, by the start of the path. The components of port and
// board may use any.
var mayUse = map[string][]string{
	"core/base":        {},
	"core/":            {"core/"},
	"agent/runtime":    {"core/"},
	"agent/claw":       {"core/", "agent/runtime"},
	"agent/shell":      {"core/", "agent/runtime"},
	"agent/lua_script": {"core/", "agent/runtime", "agent/shell"},
	"port/":            {""},
	"board/":           {""},
}

var (
	includeLine  = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<]([^">]+)[">]`)
	requiresList = regexp.MustCompile(`REQUIRES\s([^)]*)`)
)

func allowed(user, used string) bool {
	starts, found := mayUse[user]
	if !found {
		starts = mayUse[path.Dir(user)+"/"]
	}
	return user == used || slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(used, start) })
}

// componentOf returns the first two names of a path, such as core/dial.
func componentOf(file string) string {
	names := strings.SplitN(file, "/", 3)
	return path.Join(names[:min(2, len(names))]...)
}

// usedBy returns the components that a source includes or a CMakeLists.txt requires.
func usedBy(components fs.FS, file, text string) (used []string) {
	for _, list := range requiresList.FindAllStringSubmatch(text, -1) {
		for name := range strings.FieldsSeq(list[1]) {
			found, _ := fs.Glob(components, "*/"+name) // A word that is no pattern names no component.
			used = append(used, found...)
		}
	}
	for _, include := range includeLine.FindAllStringSubmatch(text, -1) {
		headers, _ := fs.Glob(components, path.Join(path.Dir(file), include[1]))
		if len(headers) == 0 {
			headers, _ = fs.Glob(components, "*/*/include/"+include[1])
		}
		for _, header := range headers {
			used = append(used, componentOf(header))
		}
	}
	return used
}

func layerFaults(t *testing.T, components fs.FS) (faults []string) {
	t.Helper()
	require.NoError(t, fs.WalkDir(components, ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.Contains([]string{".c", ".h", ".txt"}, path.Ext(file)) {
			return err
		}
		text, err := fs.ReadFile(components, file)
		for _, used := range usedBy(components, file, string(text)) {
			if !allowed(componentOf(file), used) {
				faults = append(faults, fmt.Sprintf("%s may not use %s", file, used))
			}
		}
		return err
	}))
	return faults
}

func TestEachComponentUsesOnlyTheLayersBelowIt(t *testing.T) {
	assert.Empty(t, layerFaults(t, os.DirFS("components")))
}

func TestAForbiddenUseIsNoticed(t *testing.T) {
	components := fstest.MapFS{
		"agent/claw/include/claw/state.h": {},
		"board/board/include/board.h":     {},
		"core/dial/include/dial.h":        {},
		"agent/shell/CMakeLists.txt":      {Data: []byte("idf_component_register(REQUIRES dial PRIV_REQUIRES claw)")},
		"agent/shell/core/run.c":          {Data: []byte("#include \"dial.h\"\n#include \"claw/state.h\"\n")},
		"core/base/crc.c":                 {Data: []byte("#include \"../dial/include/dial.h\"\n")},
		"core/dial/dial.c":                {Data: []byte("#include <board.h>\n")},
		"port/port_claw/task.c":           {Data: []byte("#include \"claw/state.h\"\n")},
	}
	assert.Equal(t, []string{
		"agent/shell/CMakeLists.txt may not use agent/claw",
		"agent/shell/core/run.c may not use agent/claw",
		"core/base/crc.c may not use core/dial",
		"core/dial/dial.c may not use board/board",
	}, layerFaults(t, components))
}
