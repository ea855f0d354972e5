//go:build cgo && lua

package lua

import (
	"agentdial/hostgo/internal/claw"
	"agentdial/hostgo/internal/lua/interpreter"
)

// Wing returns the interpreter.
func Wing() claw.Wing { return interpreter.Wing() }
