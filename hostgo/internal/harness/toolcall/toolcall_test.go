package toolcall

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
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
