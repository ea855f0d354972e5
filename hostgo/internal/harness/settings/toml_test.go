package settings_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/settings"
)

var tomlEditor = settings.TOMLEditor{Owns: editor.Owns}

func TestRemoveUndoesAddInTOML(t *testing.T) {
	hooks := []settings.Hook{{Event: "Stop", Command: `dial 'C:\"é' Stop`, Timeout: 10}, {Event: "Interrupt", Command: "dial", Timeout: 3, Matcher: "Bash"}}
	const theirs = "[[hooks]]\nevent = 'Stop'\ncommand = 'say done'"
	for _, text := range []string{"", "a = 1", "a = 1 # note\n\n\n", "\ufeffa = 1\r\n[b]\r\n", "\ufeff", theirs, theirs + "\n"} {
		added, traces, err := tomlEditor.Add([]byte(text), hooks)
		require.NoError(t, err, text)
		listed, err := tomlEditor.List(added)
		require.NoError(t, err)
		assert.Equal(t, hooks, listed)
		assert.Equal(t, strings.Contains(text, "\r"), strings.Contains(string(added), "]]\r\n"))
		removed, err := tomlEditor.Remove(added, traces)
		require.NoError(t, err, text)
		assert.Equal(t, []byte(text), removed)
	}
}

func TestTOMLThatWasRewrittenLosesOnlyTheDialsHooks(t *testing.T) {
	const ours = "[[hooks]]\ncommand = 'dial'\nevent = 'Stop'\n"
	left, err := tomlEditor.Remove([]byte("a = 1\n"+ours+ours+"[b]\nc = 2\n"), settings.Traces{})
	require.NoError(t, err)
	assert.Equal(t, "a = 1\n[b]\nc = 2\n", string(left))

	for text, cause := range map[string]string{
		ours + "mine = 'Bash'   \n":     "were edited",
		"note = '''\n" + ours + "'''\n": "were edited",
		"a = 1\nb = \n":                 "line 2",
		"a\x00 \x00":                    "UTF-16",
	} {
		_, err := tomlEditor.Remove([]byte(text), settings.Traces{})
		assert.ErrorContains(t, err, cause)
	}
	_, _, err = tomlEditor.Add([]byte("hooks = []\n"), []settings.Hook{{Event: "Stop", Command: "dial"}})
	assert.ErrorContains(t, err, "[[hooks]] tables")
}
