//go:build cgo && lua

package lua_test

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/sim/machine/lua/interpreter"
	"agentdial/hostgo/internal/testkit/clawtest"
)

func TestTheLEDKeepsItsLastGoodColour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		extension, colour := interpreter.ExtensionWithLED()
		d := desk{clawtest.Start(t, claw.Options{Extension: extension}), t}
		d.prints(`breezy.led.fill(0x12, 0x34, 0xFF)`)
		d.fails(`breezy.led.fill(1, 2, 256)`, "255")
		require.Equal(t, 0x1234FF, colour())
		d.prints(`breezy.led.clear()`)
		require.Zero(t, colour())
	})
}
