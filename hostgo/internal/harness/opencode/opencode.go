// Package opencode connects OpenCode to the dial through a plugin.
package opencode

import (
	_ "embed"
	"path/filepath"

	"agentdial/hostgo/internal/harness/install"
)

const name = "opencode"

//go:embed plugin.ts
var plugin string

// Harness is OpenCode.
var Harness = &install.Scripted{
	About: install.About{
		Program: name, Product: "OpenCode",
		Hint:   `OpenCode asks for few approvals unless its settings say so, as in "permission": {"bash": "ask"}.`,
		Config: func() string { return filepath.Join(install.ConfigFolder("XDG_CONFIG_HOME", ".config"), name) },
	},
	Scripts: "plugins", Source: plugin, NewTranslator: newInstance,
}
