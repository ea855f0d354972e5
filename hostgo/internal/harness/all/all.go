// Package all lists the harnesses that the dial can be connected to.
package all

import (
	"agentdial/hostgo/internal/harness/claude"
	"agentdial/hostgo/internal/harness/codex"
	"agentdial/hostgo/internal/harness/copilot"
	"agentdial/hostgo/internal/harness/gemini"
	"agentdial/hostgo/internal/harness/goose"
	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/kilo"
	"agentdial/hostgo/internal/harness/kimi"
	"agentdial/hostgo/internal/harness/opencode"
	"agentdial/hostgo/internal/harness/pi"
	"agentdial/hostgo/internal/harness/qwen"
)

// Harnesses is every harness, in the order that commands report them.
var Harnesses = []install.Harness{
	claude.Harness,
	codex.Harness,
	gemini.Harness,
	pi.Harness,
	opencode.Harness,
	copilot.Harness,
	kilo.Harness,
	qwen.Harness,
	kimi.Harness,
	goose.Harness,
}

// Named returns the harness with this name, or nil.
func Named(name string) install.Harness {
	for _, h := range Harnesses {
		if h.Name() == name {
			return h
		}
	}
	return nil
}

// Names returns the name of every harness.
func Names() []string {
	names := make([]string, len(Harnesses))
	for i, h := range Harnesses {
		names[i] = h.Name()
	}
	return names
}
