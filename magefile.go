//go:build mage

// Agent Dial's developer commands. Run one with `go tool mage TARGET`.
package main

import "agentdial/hostgo/toolchain"

// Generate rewrites the C and Go constants from contract/limits.json.
func Generate() error { return toolchain.Generate(".") }

// Assets rebuilds the font tables, web fonts and icons from pinned npm packages. It needs Node.js.
func Assets() error { return toolchain.Assets(".") }
