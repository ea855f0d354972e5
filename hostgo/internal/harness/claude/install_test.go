//go:build unix

package claude_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/testenv"
)

const theirSettings = "\xef\xbb\xbf{\r\n\t\"env\" : {\"API_KEY\":\"made-up\"},\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": [" +
	`{"type": "command", "command": "say done && agent-dial claude Stop"}]}], "PreToolUse": []}}`

const pluginFolder = "skills/agent-dial"

// A computer has a scratch HOME, and on its PATH only a script that gives Claude Code's version.
type computer struct {
	*dialtest.Rig
	t        *testing.T
	settings string
	bin      string
}

func newComputer(t *testing.T) computer {
	t.Parallel()
	user := t.TempDir()
	c := computer{dialtest.New(t), t, filepath.Join(user, ".claude", "settings.json"), t.TempDir()}
	c.Env = append(c.Env, "HOME="+user, "PATH="+c.bin)
	c.setVersion("2.1.358")
	return c
}

func (c computer) setVersion(version string) {
	harnesstest.WriteFile(c.t, filepath.Join(c.bin, "claude"), "#!/bin/sh\necho '"+version+" (Claude Code)'\n", 0o700)
}

func (c computer) pluginFile(name string) string {
	return filepath.Join(filepath.Dir(c.settings), pluginFolder, "hooks", name)
}

func (c computer) run(wantCode int, args ...string) string {
	c.t.Helper()
	process := c.Spawn(args...)
	require.Equal(c.t, wantCode, process.Wait(), process.Stdout.String())
	return process.Stdout.String() + process.Stderr.String()
}

func hooksIn(t *testing.T, data string) map[string]settings.Hook {
	t.Helper()
	hooks, err := settings.Editor{Owns: func(string) bool { return true }}.List([]byte(data))
	require.NoError(t, err)
	byEvent := map[string]settings.Hook{}
	for _, hook := range hooks {
		byEvent[hook.Event] = hook
	}
	return byEvent
}

func TestThePluginReplacesHooksThatWereInTheSettings(t *testing.T) {
	c := newComputer(t)
	target := filepath.Join(t.TempDir(), "dotfiles.json")
	harnesstest.WriteFile(t, target, theirSettings, 0o600)
	require.NoError(t, os.Chmod(target, 0o664))
	require.NoError(t, os.Mkdir(filepath.Dir(c.settings), 0o700))
	require.NoError(t, os.Symlink(target, c.settings))
	// This is how 0.1.0 connected a release with no plugins.
	hook := settings.Hook{Event: "PermissionRequest", Command: install.HookCommand(install.Binary(c.Client.Home), "claude", "PermissionRequest")}
	changes, err := install.HookFile{Harness: "claude", Path: c.settings}.Install(c.Client.Home, []settings.Hook{hook})
	require.NoError(t, err)
	for _, change := range changes {
		require.NoError(t, change.Apply())
	}
	require.Contains(t, harnesstest.ReadFile(t, target), "PermissionRequest")

	assert.Contains(t, c.run(1, "doctor"), "out of date")
	assert.Contains(t, c.run(0, "install"), "auto mode")
	assert.Contains(t, c.run(0, "install"), "already connected")
	assert.Equal(t, theirSettings, harnesstest.ReadFile(t, target))
	assert.FileExists(t, c.pluginFile("module.ts"))

	c.setVersion("2.1.307")
	c.run(0, "install")
	assert.NotContains(t, harnesstest.ReadFile(t, c.pluginFile("hooks.json")), "module")
	assert.NoFileExists(t, c.pluginFile("module.ts"))

	c.run(0, "uninstall")
	assert.NoDirExists(t, filepath.Join(filepath.Dir(c.settings), "skills"))
	assert.NoFileExists(t, install.Binary(c.Client.Home))
	info, err := os.Stat(target)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o664), info.Mode())
}

func TestTheConfigFolderCanBeElsewhere(t *testing.T) {
	c := newComputer(t)
	other := t.TempDir()
	c.Env = append(c.Env, "CLAUDE_CONFIG_DIR="+other)
	c.run(0, "install", "claude")
	assert.NoDirExists(t, filepath.Dir(c.settings))
	assert.DirExists(t, filepath.Join(other, pluginFolder))
}

func TestRefusalsChangeNothing(t *testing.T) {
	c := newComputer(t)
	harnesstest.WriteFile(t, c.settings, `{"model": `, 0o600)
	assert.Contains(t, c.run(1, "install"), c.settings+" was left alone: it is not valid JSON")
	assert.Contains(t, c.run(1, "uninstall"), "left alone")
	assert.Equal(t, `{"model": `, harnesstest.ReadFile(t, c.settings))
	assert.Contains(t, c.run(2, "install", "clod"), "choose from: claude")
	c.setVersion("2.1.198")
	assert.Contains(t, c.run(1, "install"), "claude update")
	assert.NoFileExists(t, install.Binary(c.Client.Home))
}

func TestADryRunChangesNothing(t *testing.T) {
	c := newComputer(t)
	const oneLine = `{"env": {"API_KEY": "made-up"}, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "agent-dial claude Stop"}]}]}}`
	harnesstest.WriteFile(t, c.settings, oneLine, 0o600)
	shown := c.run(0, "install", "--dry-run")
	assert.Contains(t, shown, c.pluginFile("hooks.json"))
	assert.NoFileExists(t, c.pluginFile("hooks.json"))
	assert.Contains(t, shown, "claude PermissionRequest")
	assert.NotContains(t, shown, "made-up")
	assert.Equal(t, oneLine, harnesstest.ReadFile(t, c.settings))
	assert.NoFileExists(t, install.Binary(c.Client.Home))
}

func TestOnlyKnownEventsAreRegistered(t *testing.T) {
	c := newComputer(t)
	for version, unknown := range map[string][]string{
		"2.1.199": {"Interrupt"}, "2.1.307": {"Interrupt"}, "unheard of": {"Interrupt"}, "2.10.0": nil,
	} {
		c.setVersion(version)
		hooks := hooksIn(t, printed(t, c.Spawn("install-claude")))
		assert.Len(t, hooks, 14-len(unknown), version)
		for _, event := range unknown {
			assert.NotContains(t, hooks, event, version)
		}
	}
}

func TestHooksOutliveTheProgramThatInstalledThem(t *testing.T) {
	c := newComputer(t)
	odd := home.Dir(filepath.Join(testenv.ShortDir(t), `it's a "$dial"`))
	c.Client.Home, c.Env = odd, append(c.Env, "AGENT_DIAL_HOME="+string(odd))
	command := c.Command("install")
	command.Path = filepath.Join(t.TempDir(), "built by go run")
	require.NoError(t, exec.Command("cp", testenv.Binary(t), command.Path).Run())
	require.NoError(t, command.Run())
	require.NoError(t, os.Remove(command.Path))

	runHook := func() {
		hook := exec.Command("sh", "-c", hooksIn(t, harnesstest.ReadFile(t, c.pluginFile("hooks.json")))["SessionStart"].Command)
		hook.Env, hook.Stdin = c.Env, strings.NewReader(`{"session_id": "a"}`)
		assert.Empty(t, printed(t, dialtest.StartProcess(t, hook)))
	}
	c.StartHub()
	runHook()
	harnesstest.Desk{Rig: c.Rig, T: t}.AwaitSessions(1)

	require.NoError(t, os.Remove(install.Binary(odd)))
	runHook()
	c.run(0, "uninstall")
	assert.NoDirExists(t, filepath.Dir(c.settings))
}

func TestDoctorNamesEachFix(t *testing.T) {
	c := newComputer(t)
	assert.Contains(t, c.run(1, "doctor"), "not connected; run `agent-dial install claude`")
	c.run(0, "install")
	assert.Contains(t, c.run(0, "doctor"), "not running")
	c.StartHub()
	assert.Contains(t, c.run(0, "doctor"), "none attached")

	unplugged := c.Command("doctor")
	unplugged.Env = append(slices.Clone(c.Env), "AGENT_DIAL_PORT="+filepath.Join(c.bin, "ttyACM9"))
	report, err := unplugged.Output()
	require.Error(t, err)
	assert.Contains(t, string(report), "plug the board in")

	c.setVersion("2.1.307")
	assert.Contains(t, c.run(1, "doctor"), "out of date")
	c.run(0, "install")

	copied := install.Binary(c.Client.Home)
	harnesstest.WriteFile(t, copied, "another build", 0o700)
	assert.Contains(t, c.run(1, "doctor"), "another build")
	require.NoError(t, os.Remove(copied))
	assert.Contains(t, c.run(1, "doctor"), "missing")
	c.run(0, "install")

	harnesstest.WriteFile(t, c.settings, `{"enabledPlugins": {"agent-dial@skills-dir": false}}`, 0o600)
	assert.Contains(t, c.run(1, "doctor"), "claude plugin enable")
	harnesstest.WriteFile(t, c.settings, `{"disableAllHooks": true}`, 0o600)
	assert.Contains(t, c.run(1, "doctor"), "switched off by `disableAllHooks` in "+c.settings)
}

func TestAnUnknownVersionIsSaidAndTakesNothingAway(t *testing.T) {
	c := newComputer(t)
	c.setVersion("unheard of")
	assert.Contains(t, c.run(0, "install"), "But `claude --version` failed, so the dial has no voice")
	assert.Contains(t, c.run(0, "doctor"), "connected, but `claude --version` failed")
	c.setVersion("2.1.358")
	assert.NotContains(t, c.run(0, "install"), "no voice")
	c.setVersion("unheard of")
	assert.Contains(t, c.run(0, "install"), "already connected")
	assert.FileExists(t, c.pluginFile("module.ts"))
}
