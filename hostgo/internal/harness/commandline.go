package harness

import (
	"regexp"
	"strings"
)

// CommandLine writes words as a shell would read them, so that it shows where each ends.
func CommandLine(words []string) string {
	plain := regexp.MustCompile(`^[\pL\pN_@%+=:,./-]+$`)
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plain.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
