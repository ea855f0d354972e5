// Package opencode connects OpenCode to the dial through a plugin.
package opencode

import (
	_ "embed"
	"path/filepath"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/home"
)

const name = "opencode"

//go:embed plugin.ts
var script string

// Harness is OpenCode.
type Harness struct{}

// Name implements harness.Harness.
func (Harness) Name() string { return name }

// Title implements harness.Harness.
func (Harness) Title() string { return "OpenCode" }

// Advice implements harness.Harness.
func (Harness) Advice() string {
	return `OpenCode asks for few approvals unless its settings say so, as in "permission": {"bash": "ask"}.`
}

// Found implements harness.Harness.
func (Harness) Found() bool { return harness.Found(name, configFolder()) }

// Install implements harness.Harness.
func (Harness) Install(dir home.Dir) ([]harness.Change, error) { return plugin(dir).Install(dir) }

// Uninstall implements harness.Harness.
func (Harness) Uninstall(dir home.Dir) ([]harness.Change, error) { return plugin(dir).Uninstall(dir) }

// Check implements harness.Harness.
func (Harness) Check(dir home.Dir) error { return plugin(dir).Check() }

func plugin(dir home.Dir) harness.Plugin {
	return harness.Plugin{
		Harness: name, Folder: filepath.Join(configFolder(), "plugins"),
		Files: map[string][]byte{"agent-dial.ts": harness.Script(script, dir)},
	}
}

func configFolder() string {
	return filepath.Join(harness.ConfigFolder("XDG_CONFIG_HOME", ".config"), name)
}
