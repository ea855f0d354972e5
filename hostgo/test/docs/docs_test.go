package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

var (
	tree = os.DirFS(testenv.Path())

	fenced      = regexp.MustCompile("(?ms)^```.*?^```")
	link        = regexp.MustCompile(`\]\(([^):]+)\)`) // With no colon, it is relative.
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// files lists the project's own files under root that have this ending.
func files(t *testing.T, root, ending string) (found []string) {
	t.Helper()
	foreign := regexp.MustCompile(`^(\..+|build|dist|testdata|node_modules|managed_components)$`)
	require.NoError(t, fs.WalkDir(tree, root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && foreign.MatchString(entry.Name()) {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ending) {
			found = append(found, name)
		}
		return err
	}))
	require.NotEmpty(t, found)
	return found
}

// prose returns a page without its blocks of code.
func prose(t *testing.T, page string) string {
	t.Helper()
	text, err := fs.ReadFile(tree, page)
	require.NoError(t, err)
	return fenced.ReplaceAllString(string(text), "")
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(t *testing.T, page string) (names []string) {
	t.Helper()
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestEveryRelativeLinkResolves(t *testing.T) {
	for _, page := range files(t, ".", ".md") {
		for _, match := range link.FindAllStringSubmatch(prose(t, page), -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			_, err := fs.Stat(tree, target)
			if assert.NoError(t, err, "a link in %s", page) && anchor != "" {
				assert.Contains(t, anchors(t, target), anchor, "%s links to %s", page, match[1])
			}
		}
	}
}

// A row of the page's tree starts with a folder, and names what is below it by relative paths.
func TestArchitectureNamesEveryPackageAndComponent(t *testing.T) {
	const page = "docs/contributing/architecture.md"
	named := map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([^`]+)` \\|(.*)").FindAllStringSubmatch(prose(t, page), -1) {
		named[row[1]] = true
		for _, name := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(row[2], -1) {
			named[path.Join(row[1], name[1])] = true
		}
	}
	for _, file := range append(files(t, "hostgo", ".go"), files(t, "firmware/components", "CMakeLists.txt")...) {
		if folder := path.Dir(file); !named[folder] {
			t.Errorf("add %s to the tree in %s", folder, page)
			named[folder] = true
		}
	}
}
