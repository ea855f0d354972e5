// Package pi connects pi to the dial through an extension.
package pi

import (
	_ "embed"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/install"
)

const name = "pi"

//go:embed extension.ts
var extension string

// Harness is pi.
var Harness = &install.Scripted{
	About: install.About{
		Program: name, Product: "pi", Hint: "pi asks for no approvals unless you start it with AGENT_DIAL_APPROVE=1.",
		Config:   func() string { return install.ConfigFolder("PI_CODING_AGENT_DIR", ".pi/agent") },
		Switches: []install.Switch{{Files: []string{"settings.json"}, Key: "extensions", Off: "-extensions/agent-dial.ts"}},
	},
	Scripts: "extensions", Source: extension,
	NewTranslator: func(to harness.Bridge) harness.Translator { return &session{Bridge: to} },
}
