package toolchain

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

var quotedInclude = regexp.MustCompile(`(?m)^#include "([^"]+)"`)

// selfContainedC picks the .c files that clang-tidy can read with neither ESP-IDF nor LVGL at hand: those whose quoted
// includes, however deep, all lie beside them or in a component's include folder.
func selfContainedC(files, includes []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return filepath.Ext(file) != ".c" || !resolves(file, includes, map[string]bool{})
	})
}

// resolves says whether a file exists, and so does all that it includes.
func resolves(file string, includes []string, seen map[string]bool) bool {
	if seen[file] {
		return true
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return false
	}
	seen[file] = true
	for _, match := range quotedInclude.FindAllStringSubmatch(string(text), -1) {
		found := func(dir string) bool { return resolves(filepath.Join(dir, match[1]), includes, seen) }
		if !found(filepath.Dir(file)) && !slices.ContainsFunc(includes, found) {
			return false
		}
	}
	return true
}
