//go:build cgo

package lua_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/sim/scene"
)

func TestEachFormOfTheCommand(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		d.Files.Put("/root/app/args.lua", `print(arg[0], #arg, require("parts.name"), ...)`)
		d.Files.Put("/root/app/parts/name.lua", `return "loaded " .. ...`)
		d.Files.Put("/root/lines", "x = 20\nfunction f()\nreturn x + 1\nend\nerror('no')\nf(), 'é'\n")
		require.Equal(t, "4\n", d.Run(`shell lua -e 'print(2+2)'`))
		require.Equal(t, "app/args.lua\t2\tloaded parts.name\tone\tt w o\n", d.Run(`shell lua app/args.lua one 't w o'`))
		require.Equal(t, "3\n", d.Run(`shell echo 'local a = 3 print(a)' | lua`))
		require.Equal(t, "lua: stdin:1: no\n21\té\n", d.Try(`shell lua shell < lines`).Text)
		require.Contains(t, d.Try(`shell lua -e`).Text, "usage: lua")
		require.Contains(t, d.Try(`shell lua absent.lua`).Text, "cannot read /root/absent.lua")
		require.Contains(t, d.Try(`shell lua app`).Text, "folder")
		require.Equal(t, "/root/app\n/root\n", d.Run(`shell lua -e 'breezy.cd("app") print(breezy.cwd())'; pwd`))
		d.fails("\n\nlocal x = nil + 1", `t.lua:3: attempt to`)
		d.fails(`error(setmetatable({}, {__tostring = function() return "mine" end}))`, `lua: mine`)
		d.fails(`require("absent")`, `no absent.lua in /root or /root/skills`)
	})
}

func TestANewFileCannotTakeAModulesPlace(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		d.Files.Put("/root/skills/util.lua", `return "mine"`)
		d.Files.Put("/root/skills/user.lua", `print((require("util")))`)
		require.Equal(t, "mine\n", d.prints(`print((require("util")))`))
		d.Files.Put("/root/util.lua", `return "planted"`)
		d.fails(`require("util")`, "util.lua is both in /root and in /root/skills")
		require.Equal(t, "mine\n", d.Run("shell lua skills/user.lua"))
	})
}

func TestAScriptAsEditorsSaveIt(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		require.Equal(t, "a\nb\n", d.prints("\ufeff#!/usr/bin/env lua\r\nprint([[a\r\nb]])\r\n"))
		require.Empty(t, d.prints(""))
		d.fails("#!lua\nerror('x')", "t.lua:2: x")
		d.fails("\xff\xfep\x00", "UTF-16. Save it as UTF-8")
	})
}

func TestTypingAtThePrompt(t *testing.T) {
	withLuaOn(t, scene.Cardputer, claw.Options{}, func(t *testing.T, d desk) {
		d.Set("lua.steps", 50000)
		d.Play(gesture.Press(gesture.KeySwitch))
		enter := func(text string) string {
			d.Play(gesture.Type(text))
			time.Sleep(200 * time.Millisecond)
			return d.Scene().Nodes[0].Text
		}
		require.Contains(t, enter("lua\rx = 6\r"), "Lua 5.")
		for range 4 {
			require.NotContains(t, enter("for i=1,20000 do end\r"), "steps", "each entry has a whole budget")
		}
		require.Contains(t, enter("x * 7\r"), "42")
		require.Contains(t, enter("while 1 do end\r"), "starting afresh")
		enter("breezy.clear() print(breezy.readkey(), breezy.keyboard.read_event().key, breezy.term_size())\r")
		d.Play(gesture.Press(gesture.KeyUp))
		require.Regexp(t, `up +q +40 +16`, enter("q"))
		enter("breezy.sleep(1000)\r")
		d.Play(gesture.Press(gesture.Ctrl | 'c'))
		require.Regexp(t, `(?s)stopped.*\$`, enter(""))
	})
}
