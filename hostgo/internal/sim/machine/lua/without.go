//go:build cgo && !lua

package lua

import "agentdial/hostgo/internal/sim/machine/claw"

// Extension returns a command that says how to get the interpreter.
func Extension() claw.Extension { return missing() }
