package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/limits"
)

func TestRecapIsPlainText(t *testing.T) {
	for markdown, want := range map[string]string{
		"": "Done",
		"## Summary\n\n- **Fixed** the `a*b*c` bug\n- See [the docs](https://example.com).": "Summary. Fixed the a*b*c bug. See the docs.",
		"Run:\n```sh\n# ls *.go\n```\n---\n> *Then* ~~x~~ _rest_":                           "Run: # ls *.go Then x rest",
		"| File | Lines |\n|---|--:|\n| a.go | 3 |":                                         "File, Lines. a.go, 3.",
		"snake_case_name, __init__.py and 2 * 3 * 4":                                        "snake_case_name, __init__.py and 2 * 3 * 4",
		"1. **Edit `a.go`**\n2. Set **password:** `hunter2`":                                "Edit a.go. Set password: ***",
	} {
		assert.Equal(t, want, Recap(markdown))
	}
}

func TestALinkedFolderCannotHideWhereAFileGoes(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	keys := filepath.Join(top, "keys")
	require.NoError(t, os.Mkdir(keys, 0o700))
	require.NoError(t, os.Symlink("keys", filepath.Join(top, "docs")))
	for _, name := range []string{"notes", "new/folder/notes"} {
		assert.Equal(t, []string{"A link to " + filepath.Join(keys, name)}, WriteCard(filepath.Join(top, "docs", name), "x").Notes)
		assert.Empty(t, WriteCard(filepath.Join(keys, name), "x").Notes)
	}
}

func TestArgumentsCannotPoseAsOthers(t *testing.T) {
	var args Arguments
	require.NoError(t, json.Unmarshal([]byte(`{"b": "x\nforce: false", "a: 1": [1, 2], "c": "", "d": null}`), &args))
	assert.Equal(t, "\"a: 1\": [1,2]\nb: x\n  force: false\nc: \"\"\nd: null", args.String())
}

func TestEditCardsCountAgainstTheFile(t *testing.T) {
	folder := t.TempDir()
	path, link := filepath.Join(folder, "a.txt"), filepath.Join(folder, "link")
	require.NoError(t, os.WriteFile(path, []byte("x\nkeep\nx\nx\n"), 0o600))
	require.NoError(t, os.Symlink(path, link))

	overwrite := WriteCard(path, "keep\nnew\n")
	assert.Equal(t, "Overwrite file", overwrite.Questions[0].Q)
	assert.Equal(t, path+"\n+1 -3 lines", overwrite.Detail)
	assert.Equal(t, "-x\n keep\n-x\n-x\n+new\n", overwrite.Diff)

	assert.Equal(t, "Create file", WriteCard(path+".new", "a").Questions[0].Q)
	assert.Equal(t, path+"\n+1 -1 lines", ReplaceCard(path, "x", "y", false).Detail)
	assert.Equal(t, path+"\n+3 -3 lines", ReplaceCard(path, "x", "y", true).Detail)
	assert.Contains(t, ReplaceCard(path+".gone", "x", "y", true).Notes[0], "every occurrence")
	assert.Contains(t, WriteCard(link, "").Notes[0], "a.txt")
	assert.Contains(t, WriteCard(folder, "").Notes[0], "could not be read")
}

func TestScatteredChangesAreCountedExactly(t *testing.T) {
	var before, after strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&before, "line %d\n}\n", i)
		if i%20 == 10 {
			fmt.Fprintf(&after, "changed %d\n}\n", i)
		} else {
			fmt.Fprintf(&after, "line %d\n}\n", i)
		}
	}
	diff, added, removed := LineDiff(before.String(), after.String())
	assert.Equal(t, []int{250, 250}, []int{added, removed})
	assert.True(t, strings.HasPrefix(diff, "@ line 18\n }\n line 9\n }\n-line 10\n+changed 10\n"), diff[:60])
}

func TestApplyRefusesAFileThatChanged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	require.NoError(t, os.WriteFile(path, []byte("newer"), 0o600))
	assert.ErrorContains(t, Change{Path: path, Before: []byte("older"), After: []byte("ours")}.Apply(), "changed")
}

func TestSessionIDsFitTheDial(t *testing.T) {
	long := strings.Repeat("x", 100)
	assert.Equal(t, "claude:1", SessionID("claude", "1"))
	assert.NotEqual(t, SessionID("claude", long+"a"), SessionID("claude", long+"b"))
	for _, session := range []string{long, "工具", "a\nb"} {
		assert.Regexp(t, `^claude:\w{1,40}$`, SessionID("claude", session))
	}
}

type faulty struct{ Harness }

func (faulty) Hook(context.Context, string, func(any) error) (any, error) { panic("planted") }

func TestHookSurvivesAPanic(t *testing.T) {
	var out bytes.Buffer
	assert.ErrorContains(t, runHook(t.Context(), faulty{}, []string{"Stop"}, nil, &out), "planted")
	assert.Empty(t, out.String())
}

func TestHookGivesUpOnSilenceWithinItsBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stdin, harness := io.Pipe()
		defer harness.Close()
		start := time.Now()
		var payload any
		assert.ErrorIs(t, readPayload(t.Context(), io.MultiReader(strings.NewReader(`{"a":`), stdin), &payload), errNoPayload)
		assert.Less(t, time.Since(start), limits.HookBudget)
	})
}

func TestHookRefusesAPayloadPastTheLimit(t *testing.T) {
	reader := watchedReader{from: strings.NewReader("more"), quiet: time.NewTimer(0), total: limits.HookPayloadBytes + 1}
	_, err := reader.Read(make([]byte, 1))
	assert.ErrorContains(t, err, "over 64 MB")
}
