//go:build cgo

package lua

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
)

func TestWithoutLuaTheCommandSaysHowToGetIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := clawtest.Start(t, claw.Options{Extension: missing()})
		result := rig.Try("shell lua -e 'print(1)'")
		require.Contains(t, result.Text, "go install -tags lua")
		require.NotEmpty(t, result.Failure)
		require.Contains(t, rig.Try(`tool run_lua {"code":""}`).Failure, "There is no tool")
	})
}
