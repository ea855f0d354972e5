package portable

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

// scratch holds a copy of the sources and all that is built from it.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "ctest"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

var platformComponent = regexp.MustCompile(`^(board|port|render)_`)

// copySources runs inside a test, where reading a file tells the test cache that an edit to it calls for a new run.
var copySources = sync.OnceValue(func() error {
	components, err := filepath.Glob(testenv.Path("firmware", "components", "*", "*"))
	if err != nil {
		return err
	}
	for _, component := range components {
		if name := filepath.Base(component); !platformComponent.MatchString(name) {
			if err := os.CopyFS(filepath.Join(scratch, name), os.DirFS(component)); err != nil {
				return err
			}
		}
	}
	return os.CopyFS(filepath.Join(scratch, "driver"), os.DirFS("testdata"))
})

// glob returns the paths, relative to scratch, that match a pattern.
func glob(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(scratch, pattern)) // The patterns are constants.
	for i, path := range paths {
		paths[i], _ = filepath.Rel(scratch, path)
	}
	return paths
}

// run runs a tool in scratch and returns what it printed.
func run(tool string, args ...string) (string, error) {
	cmd := exec.Command(tool, args...)
	cmd.Dir = scratch
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", tool, err, out)
	}
	return string(out), err
}

func cc(flags []string, args ...string) error {
	command := append(strings.Fields(cmp.Or(os.Getenv("CC"), "cc")), "-std=c11")
	for _, dir := range glob("*/include") {
		command = append(command, "-I"+dir)
	}
	_, err := run(command[0], slices.Concat(command[1:], flags, args)...)
	return err
}

// build is the firmware and the driver, compiled one way.
type build struct {
	objects map[string]string // by source
	program string
}

func newBuild(name string, flags ...string) (*build, error) {
	if err := copySources(); err != nil {
		return nil, err
	}
	b := &build{objects: map[string]string{}, program: filepath.Join(scratch, name+".exe")}
	var objects []string
	for _, source := range glob("*/*.c") {
		b.objects[source] = source + "." + name + ".o"
		objects = append(objects, b.objects[source])
		if err := cc(flags, "-c", source, "-o", b.objects[source]); err != nil {
			return nil, err
		}
	}
	return b, cc(flags, append(objects, "-lm", "-o", b.program)...)
}

// firmware returns the objects without the driver's, for a test that has a main of its own.
func (b *build) firmware() (objects []string) {
	for source, object := range b.objects {
		if filepath.Dir(source) != "driver" {
			objects = append(objects, object)
		}
	}
	return objects
}

var (
	sanitizers    = []string{"-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"}
	plainBuild    = sync.OnceValues(func() (*build, error) { return newBuild("plain") })
	sanitizedOnce = sync.OnceValues(func() (*build, error) { return newBuild("sanitized", sanitizers...) })

	probeSanitizers = sync.OnceValue(func() error {
		if err := os.WriteFile(filepath.Join(scratch, "probe.c"), []byte("int main(void) { return 0; }\n"), 0o600); err != nil {
			return err
		}
		if err := cc(sanitizers, "probe.c", "-o", "probe.exe"); err != nil {
			return err
		}
		_, err := run(filepath.Join(scratch, "probe.exe"))
		return err
	})
)

// sanitized starts the firmware under AddressSanitizer and UndefinedBehaviorSanitizer.
func sanitized(t testing.TB) *driver {
	t.Helper()
	return start(t, sanitizedBuild(t).program)
}

func sanitizedBuild(t testing.TB) *build {
	t.Helper()
	if err := probeSanitizers(); err != nil {
		t.Log(err)
		testenv.Lacks(t, "the C compiler's ASan and UBSan runtimes")
	}
	b, err := sanitizedOnce()
	require.NoError(t, err)
	return b
}
