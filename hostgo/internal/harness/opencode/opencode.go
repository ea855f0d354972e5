// Package opencode connects OpenCode to the dial through a plugin.
package opencode

import (
	_ "embed"
	"path/filepath"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/install"
)

//go:embed plugin.ts
var plugin string

// Harness is OpenCode.
var Harness = Named("opencode", "OpenCode")

// Named returns OpenCode, or a harness that is built on it and differs only in its names.
func Named(program, product string) *install.Scripted {
	return &install.Scripted{
		About: install.About{
			Program: program, Product: product,
			Hint:   product + ` asks for few approvals unless its settings say so, as in "permission": {"bash": "ask"}.`,
			Config: func() string { return filepath.Join(install.ConfigFolder("XDG_CONFIG_HOME", ".config"), program) },
		},
		Scripts: "plugins", Source: plugin,
		NewTranslator: func(to harness.Bridge) harness.Translator { return newInstance(program, to) },
	}
}
