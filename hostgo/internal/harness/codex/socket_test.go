package codex_test

import (
	"agentdial/hostgo/internal/harness/codex"
	"agentdial/hostgo/internal/harness/codex/socket"
)

// The package's own tests talk to Codex's server too, and cannot import a package that imports theirs.
func init() { codex.OpenSocket = socket.Open }
