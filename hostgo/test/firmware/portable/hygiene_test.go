package portable

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

const stackFrameBytes = 1024

var (
	// Some warnings come only from the optimiser, and a board's image is built for size.
	strict = []string{"-Os", "-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Wvla", "-Werror", "-fstack-usage"}

	heapFunction = regexp.MustCompile(
		`(?m)\b_?(malloc|calloc|realloc|reallocarray|free|aligned_alloc|posix_memalign|strn?dup|v?asprintf|getline)$`)
)

// inspect compiles a source and returns all that makes it unfit for a board.
func inspect(source string, flags ...string) error {
	stem := strings.TrimSuffix(source, ".c") + "-strict"
	if err := cc(slices.Concat(strict, flags), "-c", source, "-o", stem+".o"); err != nil {
		return err
	}
	symbols, err := run("nm", "-u", stem+".o")
	if err != nil {
		return err
	}
	var faults []error
	for _, match := range heapFunction.FindAllStringSubmatch(symbols, -1) {
		faults = append(faults, fmt.Errorf("%s uses the heap: %s", source, match[1]))
	}
	usage, err := os.ReadFile(filepath.Join(scratch, stem+".su"))
	if err != nil && !errors.Is(err, os.ErrNotExist) { // Clang writes no file for a source that holds only data.
		return err
	}
	for line := range strings.Lines(string(usage)) {
		columns := strings.Split(strings.TrimSpace(line), "\t")
		if size, err := strconv.Atoi(columns[1]); err != nil || size > stackFrameBytes || columns[2] == "dynamic" {
			faults = append(faults, fmt.Errorf("%s takes too much stack: %s bytes, %s", columns[0], columns[1], columns[2]))
		}
	}
	return errors.Join(faults...)
}

func TestPortableCodeFitsABoard(t *testing.T) {
	t.Parallel()
	require.NoError(t, copySources())
	sources := append(glob("*/*.c"), glob("*/*/*.c")...)
	require.Contains(t, sources, filepath.Join("base", "frame.c"))
	for _, source := range sources {
		if component, _, _ := strings.Cut(source, string(filepath.Separator)); component != "driver" && component != "lua_script" {
			assert.NoError(t, inspect(source))
		}
	}
}

func TestTheLuaBindingFitsABoard(t *testing.T) {
	t.Parallel()
	flags, err := testenv.LuaFlags()
	if err != nil {
		testenv.Lacks(t, "Lua 5.4 or later, found by pkg-config")
	}
	require.NoError(t, copySources())
	sources := glob("lua_script/*/*.c")
	require.NotEmpty(t, sources)
	for _, source := range sources {
		assert.NoError(t, inspect(source, flags...))
	}
}

func TestUnfitCodeIsNoticed(t *testing.T) {
	t.Parallel()
	for want, code := range map[string]string{
		"uses the heap: malloc": "#include <stdlib.h>\nvoid *f(void) { return malloc(1); }",
		"too much stack":        "void g(char *);\nvoid f(void) { char b[1100]; g(b); }",
		"conversion":            "char f(long n) { return n; }",
	} {
		source := filepath.Join(t.TempDir(), "unfit.c")
		require.NoError(t, os.WriteFile(source, []byte(code+"\n"), 0o600))
		relative, err := filepath.Rel(scratch, source)
		require.NoError(t, err)
		assert.ErrorContains(t, inspect(relative), want)
	}
}
