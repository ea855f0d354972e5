package protocol

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClosingQuestion(t *testing.T) {
	report := strings.Repeat("I changed the cart, and the tests pass. ", 200) + "\n\n"
	for _, ending := range []string{
		"Should I deploy?", "**Want me to commit this?**", "Shall I push? Just say so.", "(Is that what you meant?)",
		"Which one?\n\n1. Postgres\n2. SQLite,\n   in a file", "Run this?\n```sh\nmake deploy\n```", "デプロイしますか？",
		"Do you want `a` or `b`?\n\nLet me know.", "- Should I also update the docs?",
	} {
		assert.Equal(t, ending, ClosingQuestion(report+ending+"\n"))
	}
	for _, ending := range []string{
		"", "Done.", "It now reads `a ? b : c`", "See https://example.com/?q=1", "```go\n// why?\n```",
		`The prompt now says "Are you sure?" before it deletes.`, "## What went wrong?\n\nThe cache was stale.",
		"Why did it fail?\n\n" + strings.Repeat("The cache was stale. ", 10), "Ready?\n\nYes.\n\nIt is deployed.",
	} {
		assert.Empty(t, ClosingQuestion(report+ending), ending)
	}
}
