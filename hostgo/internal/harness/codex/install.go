// Package codex connects Codex to the dial. Its hooks start a follower for each session, which speaks to Codex's
// background server and leaves the terminal's dialogs usable. For a session outside that server, the hooks do what
// they can themselves.
package codex

import (
	"path/filepath"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/sys/home"
)

const name = "codex"

// Timeouts are in seconds.
const (
	// Codex warns at every start if a hook at the end of a turn or session asks for more.
	parting = 3
	brief   = 10
	anHour  = 3600
)

// Harness is Codex.
type Harness struct{}

// Name implements harness.Harness.
func (Harness) Name() string { return name }

// Title implements harness.Harness.
func (Harness) Title() string { return "Codex" }

// Advice implements harness.Harness.
func (Harness) Advice() string {
	return `Codex runs hooks only once you trust them, which it asks at its next start ("Hooks need review") or under /hooks. ` +
		"A session's tile comes with its first prompt."
}

// Found implements harness.Harness.
func (Harness) Found() bool { return harness.Found(name, configFolder()) }

// Install implements harness.Harness.
func (Harness) Install(dir home.Dir) ([]harness.Change, error) {
	if err := harness.NeedPOSIXShell(); err != nil {
		return nil, err
	}
	return hookFile().Install(dir, hooks(dir))
}

// Uninstall implements harness.Harness.
func (Harness) Uninstall(dir home.Dir) ([]harness.Change, error) { return hookFile().Uninstall(dir) }

// Check implements harness.Harness.
func (Harness) Check(dir home.Dir) error { return hookFile().Check(hooks(dir)) }

// hooks has no SessionStart, which Codex holds back until the first prompt anyway.
func hooks(dir home.Dir) []settings.Hook {
	on := func(event string, timeout int) settings.Hook {
		return settings.Hook{Event: event, Command: harness.HookCommand(harness.Binary(dir), name, event), Timeout: timeout}
	}
	return []settings.Hook{
		on("UserPromptSubmit", brief), on("PreToolUse", brief), on("PermissionRequest", anHour), on("PostToolUse", brief),
		on("Stop", brief), on("Interrupt", parting), on("SessionEnd", parting),
	}
}

func hookFile() harness.HookFile {
	return harness.HookFile{Harness: name, Path: filepath.Join(configFolder(), "hooks.json")}
}

func configFolder() string { return harness.ConfigFolder("CODEX_HOME", ".codex") }
