// Package pi connects pi to the dial through an extension.
package pi

import (
	_ "embed"
	"path/filepath"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/home"
)

const name = "pi"

//go:embed extension.ts
var extension string

// Harness is pi.
type Harness struct{}

// Name implements harness.Harness.
func (Harness) Name() string { return name }

// Title implements harness.Harness.
func (Harness) Title() string { return "pi" }

// Advice implements harness.Harness.
func (Harness) Advice() string {
	return "pi asks for no approvals unless you start it with AGENT_DIAL_APPROVE=1."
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
		Harness: name, Folder: filepath.Join(configFolder(), "extensions"),
		Files: map[string][]byte{"agent-dial.ts": harness.Script(extension, dir)},
	}
}

func configFolder() string { return harness.ConfigFolder("PI_CODING_AGENT_DIR", ".pi/agent") }
