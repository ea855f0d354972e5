//go:build unix

package all_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
)

// tree returns every path under a folder, with the content of files.
func tree(t *testing.T, root string) map[string]string {
	found := map[string]string{}
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if found[path] = ""; err == nil && !entry.IsDir() {
			found[path] = harnesstest.ReadFile(t, path)
		}
		return err
	}))
	return found
}

func TestAPluginComesAndGoesWithoutATrace(t *testing.T) {
	for name, file := range map[string]string{
		"claude":   ".claude/skills/agent-dial/hooks/hooks.json",
		"pi":       ".pi/agent/extensions/agent-dial.ts",
		"opencode": ".config/opencode/plugins/agent-dial.ts",
		"kilo":     ".config/kilo/plugins/agent-dial.ts",
		"copilot":  ".copilot/hooks/agent-dial.json",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rig, user := dialtest.New(t), t.TempDir()
			rig.Env = append(rig.Env, "HOME="+user, "PATH=")
			run := func(wantCode int, args ...string) string {
				t.Helper()
				process := rig.Spawn(args...)
				require.Equal(t, wantCode, process.Wait())
				return process.Stdout.String() + process.Stderr.String()
			}
			top, _, _ := strings.Cut(file, "/")
			require.NoError(t, os.Mkdir(filepath.Join(user, top), 0o700))
			path, before := filepath.Join(user, file), tree(t, user)

			run(0, "install", name)
			assert.Contains(t, run(0, "install", name), "already connected")
			harnesstest.WriteFile(t, path, harnesstest.ReadFile(t, path)+"\n", 0o600)
			assert.Contains(t, run(1, "doctor"), "out of date; run `agent-dial install "+name)
			run(0, "install", name)
			run(0, "uninstall")
			assert.Equal(t, before, tree(t, user))
			assert.NoFileExists(t, install.Binary(rig.Client.Home))

			harnesstest.WriteFile(t, path, "the person's own", 0o600)
			before = tree(t, user)
			assert.Contains(t, run(1, "install", name), "left alone")
			run(0, "uninstall")
			assert.Equal(t, before, tree(t, user))
		})
	}
}
