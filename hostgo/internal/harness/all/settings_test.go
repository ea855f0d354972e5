//go:build unix

package all_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
)

// A user has a scratch HOME, a project in it, and nothing on PATH.
type user struct {
	*dialtest.Rig
	t    *testing.T
	home string
}

func newUser(t *testing.T) user {
	t.Parallel()
	u := user{dialtest.New(t), t, t.TempDir()}
	u.Env = append(u.Env, "HOME="+u.home, "PATH=")
	require.NoError(t, os.Mkdir(u.path("app"), 0o700))
	return u
}

func (u user) path(file string) string { return filepath.Join(u.home, file) }
func (u user) read(file string) string { return harnesstest.ReadFile(u.t, u.path(file)) }
func (u user) write(file, text string) { harnesstest.WriteFile(u.t, u.path(file), text, 0o600) }

func (u user) run(wantCode int, args ...string) string {
	u.t.Helper()
	command := u.Command(args...)
	command.Dir = u.path("app")
	process := dialtest.StartProcess(u.t, command)
	require.Equal(u.t, wantCode, process.Wait(), process.Stdout.String())
	return process.Stdout.String() + process.Stderr.String()
}

func TestEachNewHarnessIsFoundConnectedAndRestored(t *testing.T) {
	u := newUser(t)
	u.write(".qwen/settings.json", "{\n\t// mine\n\t\"ui\": {}\n}")
	u.write(".kimi-code/config.toml", "default_model = \"k2\" # mine\n")
	u.write(".config/goose/config.yaml", "")
	u.write(".config/kilo/kilo.json", "{}")
	u.write(".copilot/config.json", "{}")
	before := tree(t, u.home)
	assert.Equal(t, 5, strings.Count(u.run(1, "doctor"), "not connected"))
	assert.Equal(t, 5, strings.Count(u.run(0, "install"), " is connected."))
	assert.Equal(t, 5, strings.Count(u.run(0, "install"), "already connected"))
	assert.Equal(t, 5, strings.Count(u.run(0, "doctor"), "never fired"))
	u.run(0, "uninstall")
	assert.Equal(t, before, tree(t, u.home))
}

func TestAProgramOfTheSameNameIsNoHarness(t *testing.T) {
	u := newUser(t)
	harnesstest.WriteFile(t, u.path("bin/goose"), "#!/bin/sh\n", 0o700) // It migrates databases.
	u.Env = append(u.Env, "PATH="+u.path("bin"))
	assert.Contains(t, u.run(1, "install"), "found no coding agent")
}

func TestASwitchThatIsOffIsNamed(t *testing.T) {
	for _, c := range []struct{ harness, file, text, key string }{
		{"claude", "app/.claude/settings.local.json", `{"disableAllHooks": true}`, "disableAllHooks"},
		{"codex", ".codex/config.toml", "[features]\r\nhooks = false\r\n", "features.hooks"},
		{"codex", ".codex/config.toml", "[hooks.state.'HOME/.codex/hooks.json:pre_tool_use:0:0']\nenabled = false", "hooks.state."},
		{"gemini", ".gemini/settings.json", `{"hooksConfig": {"disabled": ["'/bin/agent-dial' gemini BeforeTool"]},}`, "hooksConfig.disabled"},
		{"qwen", ".qwen/settings.json", "\ufeff{ // for now\n\"disableAllHooks\": true}", "disableAllHooks"},
		{"copilot", ".copilot/settings.json", `{"disableAllHooks": true}`, "disableAllHooks"},
		{"goose", ".config/goose/settings.json", `{"disabledPlugins": ["agent-dial"]}`, "disabledPlugins"},
		{"goose", "app/.config/goose/settings.local.json", `{"disabledPlugins": ["agent-dial"]}`, "disabledPlugins"},
		{"goose", ".config/goose/config.yaml", "plugins:\r\n  'HOME/.agents/plugins/agent-dial': # noisy\r\n    enabled: False\r\n", "plugins"},
		{"pi", ".pi/agent/settings.json", `{"extensions": ["-extensions/agent-dial.ts"]}`, "extensions"},
	} {
		t.Run(c.harness, func(t *testing.T) {
			u := newUser(t)
			if c.harness == "goose" { // Only its folder tells it from its namesake.
				u.write(".config/goose/config.yaml", "")
			}
			u.write(c.file, strings.Replace(c.text, "HOME", u.home, 1))
			assert.Contains(t, u.run(0, "install", c.harness), "switched off by `"+c.key)
			assert.Contains(t, u.run(1, "doctor"), "switched off by `"+c.key)
		})
	}
}

func TestAHardLinkIsKept(t *testing.T) {
	u := newUser(t)
	const theirs = `{"ui": {}}`
	u.write(".qwen/settings.json", theirs)
	require.NoError(t, os.Link(u.path(".qwen/settings.json"), u.path("dotfile")))
	u.run(0, "install")
	assert.Contains(t, u.read("dotfile"), "qwen PreToolUse")
	u.run(0, "uninstall")
	assert.Equal(t, []string{theirs, theirs}, []string{u.read("dotfile"), u.read(".qwen/settings.json")})
}

func TestTheUsersCodexHookKeepsItsPlaceOrTheyAreTold(t *testing.T) {
	const file, old, theirs = ".codex/hooks.json", `{"type": "command", "command": "/old/agent-dial codex Stop"}`, `{"type": "command", "command": "say done"}`
	u := newUser(t)
	places := func(owned bool) []string {
		return settings.Editor{Owns: func(command string) bool { return command != "say done" }}.Places([]byte(u.read(file)), owned)
	}
	u.write(file, `{"hooks": {"Stop": [{"hooks": [`+old+`]}, {"hooks": [`+theirs+`]}]}}`)
	for _, command := range []string{"install", "uninstall", "install"} {
		assert.NotContains(t, u.run(0, command, "codex"), "trust it again")
		assert.Equal(t, []string{"Stop:1:0"}, places(false), command)
		assert.Equal(t, command == "install", strings.Contains(strings.Join(places(true), " "), "Stop:0:0"))
	}
	u.write(file, `{"hooks": {"Stop": [{"hooks": [`+old+`, `+theirs+`]}]}}`)
	assert.Contains(t, u.run(0, "uninstall", "codex"), "trust it again")
}
