package dialview

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/hub"
)

func TestRecapIsPlainText(t *testing.T) {
	for markdown, want := range map[string]string{
		"---": "Done",
		"## Summary\n\n- **Fixed** the `a*b*c` bug\n- See [the docs](https://example.com).": "Summary. Fixed the a*b*c bug. See the docs.",
		"Run:\n```sh\n# ls *.go\n```\n---\n> *Then* ~~x~~ _rest_":                           "Run: # ls *.go Then x rest",
		"| File | Lines |\n|---|--:|\n| a.go | 3 |":                                         "File, Lines. a.go, 3.",
		"snake_case_name, __init__.py and 2 * 3 * 4":                                        "snake_case_name, __init__.py and 2 * 3 * 4",
		"1. **Edit `a.go`**\n2. Set **password:** `hunter2`":                                "Edit a.go. Set password: ***",
	} {
		assert.Equal(t, want, recap(hub.Turn{Answer: markdown}))
	}
}
