//go:build cgo && !lua

package lua

import "agentdial/hostgo/internal/sim/machine/claw"

// Wing returns a command that says how to get the interpreter.
func Wing() claw.Wing { return missing() }
