//go:build cgo && lua

package lua

import (
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/sim/machine/lua/interpreter"
)

// Wing returns the interpreter.
func Wing() claw.Wing { return interpreter.Wing() }
