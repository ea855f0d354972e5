//go:build cgo && lua

package lua

import (
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/sim/machine/lua/interpreter"
)

// Extension returns the interpreter.
func Extension() claw.Extension { return interpreter.Extension() }
