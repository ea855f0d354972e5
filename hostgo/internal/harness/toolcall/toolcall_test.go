package toolcall

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"math/rand/v2"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

var tools = Tools{
	{Name: "sh", Kind: Command, Subject: "command"},
	{Name: "read", Kind: Read, Subject: "path"},
	{Name: "write", Kind: Write, Subject: "path", Content: "content"},
	{Name: "edit", Kind: Edit, Subject: "path", Old: "old", New: "new", Everywhere: "all"},
	{Name: "fetch", Kind: Fetch, Subject: "url"},
	{Name: "plan", Kind: Plan, Subject: "plan"},
}

func request(t *testing.T, tool, input, folder string) protocol.Question {
	t.Helper()
	var args Arguments
	require.NoError(t, json.Unmarshal([]byte(input), &args))
	return tools.Call(tool, args, folder).Request()
}

func TestALinkedFolderCannotHideWhereAFileGoes(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	keys := filepath.Join(top, "keys")
	require.NoError(t, os.Mkdir(keys, 0o700))
	require.NoError(t, os.Symlink("keys", filepath.Join(top, "docs")))
	for _, name := range []string{"notes", "new/folder/notes"} {
		write := `{"path": "` + name + `", "content": "x"}`
		assert.Equal(t, []string{"A link to " + filepath.Join(keys, name)}, request(t, "write", write, filepath.Join(top, "docs")).Notes)
		assert.Empty(t, request(t, "write", write, keys).Notes)
	}
}

func TestArgumentsCannotPoseAsOthers(t *testing.T) {
	q := request(t, "other", `{"b": "x\nforce: false", "a: 1": [1, 2], "c": "", "d": null}`, "/")
	assert.Equal(t, "other\n\"a: 1\": [1,2]\nb: x\n  force: false\nc: \"\"\nd: null", q.Detail)
	q = request(t, "sh", `{"command": "ls", "": "unnamed"}`, "/")
	assert.Equal(t, []string{": unnamed"}, q.Notes)
}

func TestEditsAreComparedWithTheFile(t *testing.T) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "a"), []byte("x\nkeep\nx\n"), 0o600))
	for _, c := range []struct{ tool, input, title, diff, note string }{
		{"write", `{"path": "a", "content": "keep\nnew\n"}`, "Overwrite file", "-x\n keep\n-x\n+new\n", ""},
		{"write", `{"path": "b", "content": "new"}`, "Create file", "+new\n", ""},
		{"write", `{"path": ".", "content": ""}`, "Overwrite file", "", "could not be read"},
		{"edit", `{"path": "a", "old": "ee", "new": "E"}`, "Edit file", " x\n-keep\n+kEp\n x\n", ""},
		{"edit", `{"path": "a", "old": "x", "new": "y", "all": true}`, "Edit file", "-x\n+y\n keep\n-x\n+y\n", ""},
		{"edit", `{"path": "b", "old": "x", "new": "y", "all": true}`, "Edit file", "-x\n+y\n", "every occurrence"},
	} {
		q := request(t, c.tool, c.input, folder)
		assert.Equal(t, []any{protocol.RequestEdit, c.title, c.diff}, []any{q.Kind, q.Title, q.Files[0].Diff}, c.input)
		assert.Equal(t, c.note != "", len(q.Notes) > 0, c.input)
		assert.Contains(t, strings.Join(q.Notes, ""), c.note)
	}
	odd := request(t, "write", `{"path": "a", "content": 7}`, folder)
	assert.Equal(t, "write\ncontent: 7\npath: a", odd.Detail, "it must not pass for emptying the file")
}

func TestARequestWithNoSubjectCannotBeAllowed(t *testing.T) {
	for _, tool := range tools {
		for _, value := range []string{`""`, `null`, `["ls"]`} {
			q := request(t, tool.Name, fmt.Sprintf(`{%q: %s, "content": "", "old": "", "new": ""}`, tool.Subject, value), "/src")
			assert.False(t, q.IsApproval(), "%s of %s", tool.Name, value)
			assert.Contains(t, q.Typed().Title, "does not say")
		}
	}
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
	diff := LineDiff(before.String(), after.String())
	added, removed := protocol.FileEdit{Diff: diff}.Counts()
	assert.Equal(t, []int{250, 250}, []int{added, removed})
	assert.True(t, strings.HasPrefix(diff, "@ line 18\n }\n line 9\n }\n-line 10\n+changed 10\n"), diff[:60])
}

func TestALongTextIsComparedInParts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	lines := func(name string, count int) (all []string) {
		for i := range count {
			all = append(all, fmt.Sprintf("%s %d, which is long enough to fill a part soon\n", name, i), "}\n")
		}
		return all
	}
	for _, block := range []int{1, 40, 6000} { // The last is more than a part.
		before := lines("old", 20000)
		after := slices.Clone(before)
		for i := 3; i >= 0; i-- { // Each quarter gains, loses or replaces a block.
			at := 2 * (i*5000 + random.IntN(1000))
			after = slices.Replace(after, at, at+i%2*2*min(block, 3500), lines(fmt.Sprint("new", i), min(i, 1)*block+1)...)
		}
		old, edited := strings.Join(before, ""), strings.Join(after, "")
		parts, whole := LineDiff(old, edited), unifiedDiff(string(diff.Diff("", []byte(old), "", []byte(edited))), 0)
		require.True(t, patched(t, before, parts) == edited, "blocks of %d", block)
		assert.InEpsilon(t, len(whole), len(parts), 0.05, "blocks of %d", block)
	}
}

// patched applies a diff, and checks its line numbers and context.
func patched(t *testing.T, lines []string, diff string) string {
	var out []string
	next := 0
	for line := range strings.Lines(diff) {
		var number int
		if _, err := fmt.Sscanf(line, "@ line %d", &number); err == nil {
			out, next = append(out, lines[next:number-1]...), number-1
			continue
		}
		if line[0] != '+' {
			require.Equal(t, lines[next], line[1:])
			next++
		}
		if line[0] != '-' {
			out = append(out, line[1:])
		}
	}
	return strings.Join(append(out, lines[next:]...), "")
}

func TestDiffingOnlyWhatDiffersChangesNoDiff(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		lines := make([]string, 1+random.IntN(20))
		for i := range lines {
			lines[i] = fmt.Sprint("line ", i)
		}
		before := strings.Join(lines, "\n") + "\n"[:random.IntN(2)]
		at := random.IntN(len(before))
		after := before[:at] + []string{"", "x", "new\n"}[random.IntN(3)] + before[min(at+random.IntN(12), len(before)):]
		require.Equal(t, unifiedDiff(string(diff.Diff("", []byte(before), "", []byte(after))), 0), LineDiff(before, after), "%q to %q", before, after)
	}
}

func TestACallPastTheLimitCannotBeAllowed(t *testing.T) {
	huge := strings.Repeat(`\u00e9\n`, limits.RequestBytes/7)
	for tool, input := range map[string]string{
		"sh": `{"command": "x` + huge + `"}`, "write": `{"path": "a", "content": "` + huge + `"}`, "other": `{"list": ["` + huge + `"]}`,
	} {
		q := request(t, tool, input, "/src")
		assert.True(t, q.TooLarge && q.IsApproval(), tool)
		assert.Less(t, q.Size(), 3*limits.ExcerptBytes)
	}
}

func TestAFormIsFilledInWithItsOwnValues(t *testing.T) {
	form := NewForm("tracker", "File it?", []byte(`{"required": ["team", "urgent", "tags", "note"], "properties": {
		"team": {"type": "string", "title": "Team", "oneOf": [{"const": "t1", "title": "Web"}, {"const": "t2", "title": "API"}]},
		"urgent": {"type": "boolean"}, "tags": {"type": "array", "items": {"enum": ["a", "b", "c"]}}, "note": {"type": "string"},
		"size": {"type": "string", "enum": ["s"], "enumNames": ["Small"]}}}`))
	q := form.Request()
	assert.Equal(t, "tracker: File it?", q.Detail)
	assert.Equal(t, [][]string{{"Web", "API"}, {"Small", leaveEmpty}}, [][]string{q.Questions[0].Options, q.Questions[4].Options})
	reply := protocol.Reply{Decision: protocol.DecidePick, Picks: [][]int{{1}, {1}, {0, 2}, {}, {1}}, Written: []string{"", "", "", "Soon", ""}}
	assert.Equal(t, map[string]any{"team": "t2", "urgent": false, "tags": []any{"a", "c"}, "note": "Soon"}, form.Content(reply))

	for _, other := range []string{
		`{"type": "integer"}`, `{"type": "string", "format": "email"}`, `{"type": "array", "maxItems": 1, "items": {"enum": ["a", "b"]}}`, `7`,
	} {
		form := NewForm("tracker", "File it?", []byte(`{"properties": {"ok": {"type": "boolean"}, "other": `+other+`}}`))
		assert.Empty(t, form.Questions, other)
		assert.Nil(t, form.Content(protocol.Reply{Decision: protocol.DecidePick}))
	}
}
