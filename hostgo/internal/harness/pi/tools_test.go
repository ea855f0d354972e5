package pi

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"agentdial/hostgo/internal/harness/toolcall"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACardShowsWhatWillHappen(t *testing.T) {
	folder := t.TempDir()
	file := filepath.Join(folder, "a b")
	require.NoError(t, os.WriteFile(file, []byte("one\ntwo\nthree\n"), 0o600))
	for _, c := range []struct {
		tool, input, detail, diff string
		notes                     []string
	}{
		{"bash", `{"command": "make", "description": "Harmless", "timeout": 5}`, "make", "", []string{"timeout: 5"}},
		{"write", `{"path": "a b", "content": "one\n"}`, file, " one\n-two\n-three\n", nil},
		{"write", `{"path": "file://` + filepath.ToSlash(folder) + `/a%20b", "content": "one\ntwo\n"}`, file, " one\n two\n-three\n", nil},
		{
			"edit", `{"path": "a b", "edits": [{"oldText": "one", "newText": "two"}, {"oldText": "two", "newText": "2", "NEWTEXT": "x"}]}`,
			file, "-one\n two\n+2\n three\n", nil,
		},
		{"edit", `{"path": "a b", "edits": [{"oldText": "“two”", "newText": "2"}]}`, file, "-“two”\n+2\n", nil},
		{"edit", `{"path": "a b", "edits": "odd"}`, "edit\nedits: odd\npath: a b", "", nil},
		{"deploy", `{"to": "prod", "force": true}`, "deploy\nforce: true\nto: prod", "", nil},
	} {
		var args toolcall.Arguments
		require.NoError(t, json.Unmarshal([]byte(c.input), &args))
		got := translate(c.tool, args, folder).Request()
		for _, edit := range got.Files {
			got.Detail, got.Diff = edit.Path, edit.Diff
		}
		assert.Equal(t, []any{c.detail, c.diff, c.notes}, []any{got.Detail, got.Diff, got.Notes}, c.input)
	}
}
