package harness

import (
	"os"
	"path/filepath"
	"strings"
)

// WholePath returns the path that a harness in a folder means by one that may be relative or start with ~.
func WholePath(folder, path string) string {
	if inside, found := strings.CutPrefix(path+"/", "~/"); found {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, inside)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// ShortPath writes the person's home folder as ~.
func ShortPath(path string) string {
	home, _ := os.UserHomeDir()
	rest, inside := strings.CutPrefix(path, home)
	if len(home) > 1 && inside && (rest == "" || rest[0] == filepath.Separator) {
		return "~" + rest
	}
	return path
}

// LinkTarget follows symbolic links, also to a file that does not exist yet.
func LinkTarget(path string) string {
	const mostLinks = 40
	for range mostLinks {
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			folder, path = resolved+string(filepath.Separator), filepath.Join(resolved, name)
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = next; !filepath.IsAbs(next) {
			path = folder + next
		}
	}
	return path
}
