//go:build unix

package codex

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
)

func TestInstallTellsOfTheTrustDialogAndUndoesItself(t *testing.T) {
	const theirs = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}`
	rig, folder := dialtest.New(t), t.TempDir()
	rig.Env = append(rig.Env, "CODEX_HOME="+folder, "PATH=")
	file := filepath.Join(folder, "hooks.json")
	harnesstest.WriteFile(t, file, theirs, 0o600)

	for _, step := range []struct{ command, says string }{
		{"install", "Hooks need review"}, {"doctor", `Codex +installed, but its hooks have never fired.*trust`}, {"uninstall", "Codex is disconnected"},
	} {
		process := rig.Spawn(step.command)
		require.Equal(t, 0, process.Wait())
		assert.Regexp(t, step.says, process.Stdout.String())
	}
	assert.Equal(t, theirs, harnesstest.ReadFile(t, file))
	assert.NoFileExists(t, rig.Client.Home.Path("codex.unfired"))
}
