// Package codex connects Codex to the dial. Its hooks start a follower for each session, which speaks to Codex's
// background server and leaves the terminal's dialogs usable. For a session outside that server, the hooks do what
// they can themselves.
package codex

import (
	"path/filepath"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/sys/home"
)

const name = "codex"

// Timeouts are in seconds.
const (
	// Codex warns at every start if a hook at the end of a turn or session asks for more.
	atEnd  = 3
	brief  = 10
	anHour = 3600
)

type adapter struct{ install.About }

// Harness is Codex.
var Harness = adapter{install.About{
	Program: name, Product: "Codex", Config: configFolder,
	Hint: `Codex runs hooks only once you trust them, which it asks at its next start ("Hooks need review") or under /hooks. ` +
		"A session's tile comes with its first prompt.",
}}

// Install implements install.Harness.
func (adapter) Install(dir home.Dir) ([]install.Change, error) {
	if err := install.NeedPOSIXShell(); err != nil {
		return nil, err
	}
	return hookFile().Install(dir, hooks(dir))
}

// Uninstall implements install.Harness.
func (adapter) Uninstall(dir home.Dir) ([]install.Change, error) { return hookFile().Uninstall(dir) }

// Check implements install.Harness.
func (adapter) Check(dir home.Dir) error { return hookFile().Check(hooks(dir)) }

// hooks has no SessionStart, which Codex holds back until the first prompt anyway.
func hooks(dir home.Dir) []settings.Hook {
	on := func(event string, timeout int) settings.Hook {
		return settings.Hook{Event: event, Command: install.HookCommand(install.Binary(dir), name, event), Timeout: timeout}
	}
	return []settings.Hook{
		on("UserPromptSubmit", brief), on("PreToolUse", brief), on("PermissionRequest", anHour), on("PostToolUse", brief),
		on("Stop", brief), on("Interrupt", atEnd), on("SessionEnd", atEnd),
	}
}

func hookFile() install.HookFile {
	return install.HookFile{Harness: name, Path: filepath.Join(configFolder(), "hooks.json")}
}

func configFolder() string { return install.ConfigFolder("CODEX_HOME", ".codex") }
