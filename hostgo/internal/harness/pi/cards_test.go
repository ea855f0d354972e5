package pi

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness"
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
		{"write", `{"path": "a b", "content": "one\n"}`, file + "\n+0 -2 lines", " one\n-two\n-three\n", nil},
		{"write", `{"path": "file://` + filepath.ToSlash(folder) + `/a%20b", "content": "one\ntwo\n"}`, file + "\n+0 -1 lines", " one\n two\n-three\n", nil},
		{
			"edit", `{"path": "a b", "edits": [{"oldText": "one", "newText": "two"}, {"oldText": "two", "newText": "2", "NEWTEXT": "x"}]}`,
			file + "\n+1 -1 lines", "-one\n two\n+2\n three\n", nil,
		},
		{"edit", `{"path": "a b", "edits": [{"oldText": "“two”", "newText": "2"}]}`, file + "\n+1 -1 lines", "-“two”\n+2\n", nil},
		{"edit", `{"path": "a b", "edits": "odd"}`, "edit\nedits: odd\npath: a b", "", nil},
		{"deploy", `{"to": "prod", "force": true}`, "deploy\nforce: true\nto: prod", "", nil},
	} {
		var args harness.Arguments
		require.NoError(t, json.Unmarshal([]byte(c.input), &args))
		got := card(c.tool, args, folder)
		assert.Equal(t, []any{c.detail, c.diff, c.notes}, []any{got.Detail, got.Diff, got.Notes}, c.input)
	}
}
