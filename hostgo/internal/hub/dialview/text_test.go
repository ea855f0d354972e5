package dialview

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/hub"
)

func TestRecapIsPlainText(t *testing.T) {
	for markdown, want := range map[string]string{
		"---": "Done",
		"## Summary\n\n- **Fixed** the `a*b*c` bug\n- See [the docs](https://example.com).": "Summary. Fixed the a*b*c bug. See the docs.",
		"Run:\n```sh\n# ls *.go\n```\n---\n> *Then* rest":                                   "Run: # ls *.go Then rest",
		"| File | Lines |\n|---|--:|\n| a.go | 3 |":                                         "File, Lines. a.go, 3.",
		"snake_case_name, __init__.py and 2 * 3 * 4":                                        "snake_case_name, __init__.py and 2 * 3 * 4",
		"1. **Edit `a.go`**\n2. Set **password:** `hunter2`":                                "Edit a.go. Set password: ***",
	} {
		assert.Equal(t, want, recap(hub.Turn{Answer: markdown}))
	}
}

func TestARecapKeepsTheClosingQuestionToItsEnd(t *testing.T) {
	middle := "\n\n" + strings.Repeat("Then I changed another file. ", 200) + "\n\n"
	for markdown, want := range map[string]string{
		"Tests pass. Shall I push?":                                   "Tests pass. Shall I push?",
		"Tests pass." + middle + "Shall I **push** to `main`?":        "Tests pass. … Shall I push to main?",
		"Done." + middle + "Which one?\n\n1. Redis\n2. SQLite":        "Done. … Which one?",
		"Done." + middle + "Keep it? Or drop it? Let me know.":        "Done. … Keep it? Or drop it?",
		"完了しました。" + middle + "次に進みますか？":                               "完了しました。 … 次に進みますか？",
		middle + "Shall I " + strings.Repeat("really ", 40) + "push?": "…" + strings.Repeat("really ", 16) + "push?",
		"Done." + middle + "Shall I use PASSWORD=hunter2 there?":      "Done. … Shall I use PASSWORD=*** there?",
	} {
		assert.Equal(t, want, recap(hub.Turn{Answer: markdown}))
	}
}
