//go:build cgo

package lua_test

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/sim/machine/lua"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// desk is a dial with Lua. Closing it checks that no file was left open.
type desk struct {
	*clawtest.Rig
	t *testing.T
}

func withLua(t *testing.T, options claw.Options, test func(t *testing.T, d desk)) {
	t.Helper()
	withLuaOn(t, scene.Stopwatch, options, test)
}

func withLuaOn(t *testing.T, board scene.Board, options claw.Options, test func(t *testing.T, d desk)) {
	t.Helper()
	if options.Extension = lua.Extension(); options.Extension.Module == nil {
		testenv.Lacks(t, "Lua 5.4 or later, as in liblua5.4-dev, and the build tag lua")
	}
	synctest.Test(t, func(t *testing.T) { test(t, desk{clawtest.StartAs(t, board, options), t}) })
}

// start runs a script unattended, with the rights that the model has.
func (d desk) start(code string) *clawtest.Job {
	d.t.Helper()
	d.Files.Put("/root/t.lua", code)
	return d.Send(protocol.ClawScript, "shell lua t.lua")
}

// prints returns the output of a script that must succeed.
func (d desk) prints(code string) string {
	d.t.Helper()
	result := d.start(code).Wait()
	require.Empty(d.t, result.Failure, "%s\n%s", code, result.Text)
	return result.Text
}

// fails checks the message of a script that must fail.
func (d desk) fails(code, message string) {
	d.t.Helper()
	result := d.start(code).Wait()
	require.NotEmpty(d.t, result.Failure, "%.200s\n%s", code, result.Text)
	require.Regexp(d.t, message, result.Text, "%.200s", code)
	require.Zero(d.t, d.Files.OpenFiles(), "%.200s", code)
}

func (d desk) shows(text string) {
	d.t.Helper()
	require.True(d.t, d.Scene().Shows(text), "no %q in %v", text, d.Scene())
}
