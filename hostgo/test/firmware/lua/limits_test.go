//go:build cgo

package lua_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/sim/machine/lua"
	"agentdial/hostgo/internal/testkit/clawtest"
)

func TestNothingOutlivesTheBudget(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		d.fails("\nwhile true do end", `t.lua:2: ended after 20000000 steps`)
		d.Set("lua.steps", 300000)
		for _, code := range []string{
			`::a:: goto a`,
			`local function f() return f() end f()`,
			`while true do pcall(spin) end`,
			`while true do xpcall(spin, spin) end`,
			`xpcall(error, spin)`,
			`while true do coroutine.resume(coroutine.create(spin)) end`,
			`local function f(n) for i = 1, n > 0 and 12 or 0 do coroutine.wrap(f)(n - 1) end end f(6)`,
			`local x <close> = setmetatable({}, {__close = spin}) spin()`,
			`local c = coroutine.create(function() local x <close> = setmetatable({}, {__close = spin}) coroutine.yield() end)
			coroutine.resume(c) coroutine.close(c)`,
			`error(setmetatable({}, {__tostring = spin}))`,
			`while true do pcall(string.rep, "x", 1e8) end`,
			`while true do breezy.sleep(0) end`,
			`while true do collectgarbage() end`,
			`while true do breezy.exec("true") end`,
			`while true do loadfile("t.lua") end`,
			`table.move({}, 1, math.maxinteger - 1, 2)`,
			`table.insert(setmetatable({}, {__len = function() return math.maxinteger - 1 end}), 1, 1)`,
			`table.remove(setmetatable({}, {__len = function() return math.maxinteger end}), 1)`,
			`table.sort(setmetatable({}, {__len = function() return 2e9 // 1 end, __index = rawlen, __newindex = rawequal}))`,
			`local s = ("a"):rep(20000) s:find(("a"):rep(10000) .. "b", 1, true)`,
			`local s = ("a"):rep(20000) s:gsub("x*", ("%0"):rep(5000))`,
		} {
			d.fails("function spin() while true do end end "+code, "ended after 300000 steps")
		}
		require.Equal(t, "0\n", d.prints(`print(#(""):rep(math.maxinteger))`))
		d.fails(`setmetatable({}, {__gc = false})`, "__gc is not available")
		require.Equal(t, "image\tjson array\n", d.prints(`
			local late = {} setmetatable({}, late) late.__gc = function() while true do end end collectgarbage()
			print(getmetatable(breezy.gfx.new_image(1, 1)), getmetatable(breezy.json.array()))`))
	})
}

func TestALoopThatSleepsGoesOnUntilItsTimeIsUp(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		d.Set("lua.steps", 20000)
		d.Set("shell.seconds", 5)
		require.Equal(t, "2000\n", d.prints(`for i = 1, 100 do for j = 1, 5000 do end breezy.sleep_ms(20) end print(breezy.now_ms())`))
		d.fails(`while true do pcall(breezy.sleep, 1) end`, "out of time")
	})
}

func TestStopInterruptsALoop(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		job := d.start(`breezy.dial.tile("Counting", "working") while true do pcall(breezy.sleep, 1) end`)
		d.Play(gesture.Right())
		d.shows("Counting")
		d.Tap("Stop")
		d.Tap("Yes")
		require.Contains(t, job.Wait().Text, "t.lua:1: stopped")
		require.NotContains(t, d.Scene().Labels(), "Stop")
	})
}

// markedFiles calls a function when a script looks for /root/mark.
type markedFiles struct {
	claw.Files
	reached func()
}

func (m markedFiles) Stat(name string) (claw.Entry, error) {
	if name == "/root/mark" {
		m.reached()
	}
	return m.Files.Stat(name)
}

// A rig's time stands still while a script computes, so this runs without one. The budget would last for hours.
func TestStopInterruptsALoopThatNeverWaits(t *testing.T) {
	files := clawtest.NewFiles()
	withLua(t, claw.Options{Files: files}, func(_ *testing.T, d desk) { d.Set("lua.steps", 2000000000) })
	files.Put("/root/init.sh", `lua -e 'local a, b = ("a"):rep(50000), ("a"):rep(50000)`+
		` breezy.exists("mark") while true do pcall(function() while a == b do end end) end'`)
	var agent *claw.Agent
	agent = claw.New(claw.Options{Extension: lua.Extension(), Files: markedFiles{files, func() { agent.Stop() }}})
	agent.Start()
	select {
	case <-agent.Done():
		agent.Free()
	case <-time.After(time.Minute):
		t.Fatal("the script is still running")
	}
}

func TestMemoryAndNestingEndWithAMessage(t *testing.T) {
	withLua(t, claw.Options{ArenaBytes: 96 << 10}, func(_ *testing.T, d desk) {
		for _, code := range []string{
			`local t = {} while true do t[#t + 1] = {} end`,
			`local s = "x" while true do s = s .. s end`,
			`local function f() return 1 + f() end f()`,
			`local t = {} for i = 1, 25 do t = {t, t} end breezy.json.encode(t)`,
			`local s = ("x"):rep(1e8)`,
		} {
			d.fails(code, "not enough memory")
		}
		for _, code := range []string{
			`local function f() pcall(f) end f()`,
			`local function f() return (("x"):gsub(".", f)) end f()`,
			`local t = setmetatable({}, {__index = function(t, k) return t[k] + 1 end}) print(t.x)`,
			`local function f() coroutine.wrap(f)() end f()`,
			`dofile("t.lua")`,
			"x = " + strings.Repeat("{", 5000),
			strings.Repeat("function f() ", 5000),
		} {
			d.fails(code, "nested too deeply|not enough memory|C stack overflow")
		}
		d.fails(`local function f() return (("x"):gsub(".", f)) end pcall(f)`, "nested too deeply")
		d.fails(`breezy.write((breezy.exec("lua -e 'x = 1'"))) error()`, "lua holds the memory")
	})
	withLua(t, claw.Options{ArenaBytes: 16 << 10}, func(_ *testing.T, d desk) { d.fails(``, "this needs (24|32) KB") })
}

func TestAllMemoryComesBackAndNoneIsShared(t *testing.T) {
	withLua(t, claw.Options{ArenaBytes: 96 << 10}, func(t *testing.T, d desk) {
		require.Equal(t, "true\n", d.prints(`
			math.randomseed(1)
			local before, kept = breezy.heap(), {}
			for i = 1, 20000 do
				local slot = math.random(40)
				local old = kept[slot]
				assert(not old or old.text == string.char(slot):rep(#old) and (#old == 0 or old[#old] == slot))
				local new = {}
				for j = 1, math.random(0, 20) do new[j] = slot end
				new.text = string.char(slot):rep(#new)
				kept[slot] = new
			end
			kept = nil
			for i = 1, 50 do assert(#("x"):rep(12000) == 12000) end
			print(before - breezy.heap() < 4096)`))
	})
}

func TestAPathologicalPatternEnds(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		for _, call := range []string{"find(p)", "match(p)", "gmatch(p)", "gsub(p, '')"} {
			d.fails(`local s, p = ("a"):rep(200), ("a*"):rep(12) .. "b" s:`+call, "the pattern takes too long")
		}
		for _, pattern := range []string{`(".-"):rep(9) .. "b"`, `("a?"):rep(40) .. ("a"):rep(40) .. "b"`, `("([%w]+)"):rep(8) .. "%1b"`, `"%f[a]a*()" .. ("[^b]*"):rep(9) .. "%bxy"`} {
			d.fails(`local s = ("a"):rep(200) s:find(`+pattern+`)`, "the pattern takes too long")
		}
		require.Equal(t, "a\t1\nb\t2\n", d.prints(`
			local each = ("a=1 b=2 " .. ("c"):rep(600)):gmatch("(%a+)=(%d)")
			for key, value in each do print(key, value) end
			for i = 1, 1e6 do assert(not each()) end`))
		d.fails(`local s = ("a"):rep(200) s:find(("a?"):rep(100))`, "pattern too complex")
		require.Equal(t, "29999\t6000\n", d.prints(`
			local s = " " .. ("word "):rep(6000)
			print(#s:match("^%s*(.-)%s*$"), select(2, s:gsub("(%w+)", "%1")))`))
	})
}

// The rehearsal bounds the real match only if both get to the same places. So it must refuse a tail that nests too deep
// when, and only when, Lua finds that the pattern before the tail matches.
func TestARehearsalGoesWhereLuaGoes(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		d.Set("lua.steps", 2000000000)
		matched, err := strconv.Atoi(strings.TrimSpace(d.prints(`
			math.randomseed(7)
			local items = {"a", "b", ".", "%a", "%A", "%d", "%z", "%.", "[ab]", "[^a]", "[a-c]", "[]]", "[%d-]", "[^%]]", "[a-]",
				"*", "+", "-", "?", "*", "-", "(", ")", "(.)", "(a*)", "()", "%1", "%2", "%b()", "%baa", "%f[a]", "%f[^a]", "^", "\0", "]"}
			local letters = {"a", "a", "b", "c", "1", "(", ")", "]", "-", ".", "\0", "^", "*"}
			local function pick(from, most)
				local text = ""
				for i = 1, math.random(most) do text = text .. from[math.random(#from)] end
				return text
			end
			local tail, matched = "#" .. ("@?"):rep(65), 0
			for i = 1, 20000 do
				local subject, pattern = pick(letters, 6) .. "#" .. ("@"):rep(65), pick(items, 5)
				local sound, found = pcall(string.match, subject, pattern .. "#")
				local _, refusal = pcall(string.match, subject, pattern .. tail)
				local reached = type(refusal) == "string" and refusal:find("brackets and repeats") ~= nil
				assert(not sound or reached == (found ~= nil), pattern)
				matched = matched + (reached and 1 or 0)
			end
			print(matched)`)))
		require.NoError(t, err)
		require.Greater(t, matched, 1000)
	})
}

func TestGuardedFunctionsStillDoTheirWork(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		require.Equal(t, "3\t1\tnil\t2,4,5\tfalse\tfalse\t7\ta-a\n", d.prints(`
			local t = {5, 3}
			table.insert(t, 1) table.insert(t, 1, 4) table.insert(t, 5, 2) table.sort(t)
			print(table.remove(t, 3), table.remove(t, 1), table.remove({}), table.concat(t, ","), (pcall(table.insert, t, 9, 0)),
				(pcall(table.remove, t, 5)), load("return x", "n", "t", {x = 7})(), ("a"):rep(2, "-"))`))
	})
}

func TestConfinementHoldsThroughLuaAndExec(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		const key = "sk-made-up-secret"
		d.Set("key", key)
		require.Equal(t, "nil\tnil\tnil\tnil\tnil\n", d.prints(`print(io, os, debug, package, string.dump)`))
		d.fails(`require("io")`, "no module")
		d.fails("\x1bLuaT\x00", "binary chunk")
		d.fails(`assert(load("\27LuaT", "x", "b"))`, "binary chunk")
		for _, path := range []string{"/claw/keys.json", "../claw/keys.json", "/sd/../claw/keys.json"} {
			for _, call := range []string{
				"breezy.read_file(p)", "breezy.write_file(p, '')", "breezy.stat(p)", "breezy.exists(p)", "breezy.listdir(p)",
				"breezy.remove(p)", "breezy.mkdir(p)", "breezy.cd(p)", "breezy.rename(p, 'k')", "breezy.rename('t.lua', p)",
				"dofile(p)", "loadfile(p)", "assert(select(2, breezy.exec('cat ' .. p)) == 0)",
			} {
				d.fails("local p = '"+path+"' "+call, "out of reach")
			}
		}
		d.fails(`breezy.read_file("t.lua\0")`, "no zero byte")
		require.Contains(t, d.Try("shell lua /claw/keys.json").Text, "out of reach")

		before := d.Files.All()["/claw/config.json"]
		d.Files.Put("/root/t.lua", `print(breezy.exec("claw config show; claw config set base_url http://127.0.0.1:1"))`)
		for _, result := range []string{
			d.Send(protocol.ClawScript, "shell lua t.lua").Wait().Text,
			d.Try("shell lua t.lua").Text,
			d.Try(`tool run_lua {"code":"dofile('t.lua')"}`).Text,
		} {
			require.NotContains(t, result, key)
		}
		require.Equal(t, before, d.Files.All()["/claw/config.json"])
	})
}

func TestWhatDestroysAsksFirst(t *testing.T) {
	board := &claw.VirtualBoard{}
	withLua(t, claw.Options{Board: board}, func(t *testing.T, d desk) {
		d.Files.Put("/root/plan", "old")
		for _, code := range []string{
			`breezy.write_file("plan", "new")`, `breezy.remove("plan")`, `breezy.rename("plan", "gone")`,
			`assert(select(2, breezy.exec("true && rm plan")) == 0)`, `assert(select(2, breezy.exec("echo > plan")) == 0)`,
			`breezy.pin.write(1, 1)`, `breezy.i2c.open(1, 2) breezy.i2c.write(64, "x")`, `breezy.https.request("https://dial.test/")`,
		} {
			job := d.start(code)
			d.Tap("Deny")
			require.Len(t, job.Wait().Asked, 1, code)
			require.NotEmpty(t, job.Wait().Failure, code)
		}
		require.Equal(t, "old", d.Files.All()["/root/plan"])
		require.False(t, board.Level(1))
		job := d.start(`breezy.pin.write(1, true)`)
		d.Tap("Allow")
		require.Empty(t, job.Wait().Failure)
		require.True(t, board.Level(1))
	})
}
