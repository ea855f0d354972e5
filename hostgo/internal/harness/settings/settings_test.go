package settings_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/settings"
)

var (
	editor = settings.Editor{Layout: settings.Layout{Comments: true}, Owns: func(command string) bool { return strings.HasPrefix(command, "dial") }}
	hooks  = []settings.Hook{
		{Event: "Stop", Command: `dial "a" \ <b>`, Timeout: 10},
		{Event: "Stop", Command: "dial again", Async: true},
		{Event: "PreToolUse", Command: "dial"},
	}
)

const theirs = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}`

func TestRemoveUndoesAdd(t *testing.T) {
	files := map[string][]byte{"absent": nil}
	for name, content := range map[string]string{
		"empty":            "",
		"blank":            " \n",
		"only a mark":      "\xef\xbb\xbf",
		"no keys":          "{}",
		"no keys, spaced":  "{ \n}\n\n",
		"one line":         `{"model":"opus","n":1.50,"s":"\u00e9"}`,
		"tabs":             "{\n\t\"env\" : { \"A\":\"1\" }  \n}",
		"mark and CRLF":    "\xef\xbb\xbf{\r\n    \"model\": \"opus\"\r\n}\r\n",
		"no events":        `{"hooks": { }, "model": "opus"}`,
		"empty events":     `{"hooks": {"Stop": [ ], "Other": []}}`,
		"their hooks":      `{"hooks": {"Stop": [` + theirs + ` ], "Other": [` + theirs + `, {"hooks": []}]}}`,
		"repeated key":     `{"hooks": {"Stop": []}, "hooks": {"Other": [` + theirs + `]}}`,
		"comments, commas": "// mine\n{\n  \"hooks\": {\"Stop\": [" + theirs + ", /* last */],}, // why\n}\n",
		"only a comment":   "{ // nothing yet\n}",
	} {
		files[name] = []byte(content)
	}
	for name, original := range files {
		t.Run(name, func(t *testing.T) {
			added, traces, err := editor.Add(original, hooks)
			require.NoError(t, err)
			listed, err := editor.List(added)
			require.NoError(t, err)
			assert.ElementsMatch(t, hooks, listed)
			assert.Equal(t, bytes.Count(original, []byte(theirs)), bytes.Count(added, []byte(theirs)))
			if bytes.Contains(original, []byte("\r\n")) {
				assert.Equal(t, bytes.Count(added, []byte("\n")), bytes.Count(added, []byte("\r\n")))
			}

			removed, err := editor.Remove(added, traces)
			require.NoError(t, err)
			assert.Equal(t, string(original), string(removed))
			assert.Equal(t, original == nil, removed == nil)
		})
	}
}

func TestAddFollowsTheFilesIndent(t *testing.T) {
	added, _, err := editor.Add([]byte("{\n\t\"model\": \"opus\"\n}\n"), hooks[2:])
	require.NoError(t, err)
	assert.Equal(t, `{
	"model": "opus",
	"hooks": {
		"PreToolUse": [
			{ "hooks": [{ "type": "command", "command": "dial" }] }
		]
	}
}
`, string(added))
}

func TestRemoveKeepsWhatWasAddedSince(t *testing.T) {
	edited := `{"hooks": {"Stop": [{"hooks": [{"command": "lint"} , {"command": "dial"}]}] ,` +
		` "Other": [{"hooks": [{"command": "dial"}]}]}, "model": "opus"}`
	removed, err := editor.Remove([]byte(edited), settings.Traces{Absent: true})
	require.NoError(t, err)
	assert.JSONEq(t, `{"hooks": {"Stop": [{"hooks": [{"command": "lint"}]}]}, "model": "opus"}`, string(removed))
}

func TestRefusalsNameTheCause(t *testing.T) {
	strict := settings.Editor{Owns: editor.Owns}
	for content, cause := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":  "line 3",
		"\xff\xfe{\x00}\x00":      "UTF-16",
		`[]`:                      "one JSON object",
		`{"a": 1,}`:               "trailing comma",
		`{"hooks": []}`:           `"hooks" must be an object`,
		`{"hooks": {"Stop": {}}}`: `"hooks.Stop" must be a list`,
	} {
		_, _, err := strict.Add([]byte(content), hooks)
		assert.ErrorContains(t, err, cause)
	}
}
