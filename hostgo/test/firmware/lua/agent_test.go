//go:build cgo

package lua_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/modeltest"
	"agentdial/hostgo/internal/testkit/testenv"
)

var update = flag.Bool("update", false, "rewrite docs/lua-api.md from the bindings")

func TestTheReferenceIsWhatTheModelReads(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		overview := d.Run("tool lua_api")
		page := "# Lua reference\n\nThis is what the tool `lua_api` tells the model. It is generated from the bindings by\n" +
			"`go test -tags lua ./hostgo/test/firmware/lua -update`. [Lua](lua.md) is the manual.\n\n" +
			strings.Join(strings.Split(overview, "\n")[:3], "\n") + "\n"
		var documented []string
		for _, module := range regexp.MustCompile(`(?m)^(\w+):`).FindAllStringSubmatch(overview, -1) {
			text := d.Run(fmt.Sprintf(`tool lua_api {"module":%q}`, module[1]))
			require.Less(t, len(text), 2000, "a longer result would be cut")
			about, functions, _ := strings.Cut(text, "\n")
			page += fmt.Sprintf("\n## %s\n\n%s\n\n```text\n%s\n```\n", module[1], about, strings.TrimSpace(functions))
			documented = append(documented, regexp.MustCompile(`(?m)^breezy[.\w]+`).FindAllString(functions, -1)...)
		}
		bound := strings.Fields(d.prints(`
			for name, value in pairs(breezy) do
				for inner, f in pairs(type(value) == "table" and value or {[""] = value}) do
					if type(f) == "function" then print("breezy." .. name .. (inner == "" and "" or "." .. inner)) end
				end
			end`))
		require.Equal(t, slices.Sorted(slices.Values(bound)), slices.Sorted(slices.Values(documented)))

		path := testenv.Path("docs", "lua-api.md")
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(page), 0o644))
		}
		committed, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, page, string(committed), "run `go test -tags lua ./hostgo/test/firmware/lua -update`")
		require.Contains(t, d.Try(`tool lua_api {"module":"spi"}`).Failure, "i2c: open")
	})
}

func TestTheModelSavesASkillThatAScheduleRuns(t *testing.T) {
	const code = `-- Notes the time\nbreezy.write_file('log', breezy.time.date('%R '), true) return 'noted', '\\255'`
	model := modeltest.New(t,
		modeltest.Use("run_lua", `{"code":"error('oops')","save_as":"broken"}`),
		modeltest.Use("run_lua", `{"code":"`+code+`","save_as":"note"}`))
	withLua(t, claw.Options{HTTP: model}, func(t *testing.T, d desk) {
		d.Set("key", modeltest.Key)
		require.Empty(t, d.Ask("Make a skill").Failure)
		requests := model.Requests()
		require.Equal(t, "lua: code:1: oops\n[not saved]", requests[1].Last().Text)
		require.Equal(t, "noted\t\ufffd\n[saved as /root/skills/note.lua]", requests[2].Last().Text)
		require.Contains(t, requests[2].System, "note: Notes the time\n")
		require.Equal(t, "note: Notes the time\n", d.Run("skills"))

		scheduling := d.Send(protocol.ClawCommand, "cron every 10m /shell lua skills/note.lua")
		require.Contains(t, d.Read("Allow"), "Notes the time")
		require.Empty(t, scheduling.Wait().Failure)
		time.Sleep(25 * time.Minute)
		require.Equal(t, "00:00 00:10 00:20 ", d.Files.All()["/root/log"])
		require.Len(t, model.Requests(), len(requests))

		job := d.Send(protocol.ClawScript, `tool run_lua {"code":"x = 1","save_as":"note"}`)
		d.Tap("Deny")
		require.Equal(t, []string{"Overwrite file"}, job.Wait().Asked)
		require.Contains(t, d.Try(`tool run_lua {"code":"","save_as":"../init"}`).Failure, "A skill's name is")
		d.Run("skills rm note")
		require.Contains(t, d.Run("skills"), "There are none")
	})
}

// With -v this prints the figures of docs/contributing/performance.md.
func TestASmallScriptFitsASmallArena(t *testing.T) {
	const script = `
		local readings = {}
		for i = 1, 20 do readings[i] = {at = breezy.time.now() + i, celsius = 20 + i / 4} end
		breezy.write_file("readings.json", breezy.json.encode(readings), true)
		print(("%d readings"):format(#breezy.json.decode(breezy.json.encode(readings))))`
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		t.Log("KB in use at the start:", d.prints(`collectgarbage() print(collectgarbage("count"))`))
		kilobytes := 32
		for ; kilobytes < 64; kilobytes++ {
			if d.Set("lua.kilobytes", kilobytes); d.start(script).Wait().Text == "20 readings\n" {
				break
			}
		}
		t.Log("KB of arena for a small script:", kilobytes)
		require.LessOrEqual(t, kilobytes, 48)
	})
}

func TestATurnWithSkillsOpensAndWritesLittle(t *testing.T) {
	model := modeltest.New(t)
	withLua(t, claw.Options{HTTP: model}, func(t *testing.T, d desk) {
		prompt := func() string {
			model.Script(modeltest.Use("list_dir", `{"path":"skills"}`), modeltest.Say("Many."))
			require.Empty(t, d.Ask("What can you do?").Failure)
			return model.Requests()[len(model.Requests())-1].System
		}
		d.Set("key", modeltest.Key)
		d.Files.Furnish()
		prompt()
		cost := d.Files.Overhead(func() { require.Contains(t, prompt(), "skill-23: Does it\n") })
		require.LessOrEqual(t, cost.Opens, 20)
		require.LessOrEqual(t, cost.Written, 2048)
		t.Logf("%d opens, and %d bytes written and not kept", cost.Opens, cost.Written)

		code := strings.Repeat("x = \"温\"\n", 500) + "return x"
		model.Script(modeltest.Use("run_lua", map[string]any{"code": code}))
		cost = d.Files.Overhead(func() { require.Empty(t, d.Ask("Run it").Failure) })
		require.Contains(t, d.Run("session show"), "result: 温")
		require.LessOrEqual(t, cost.Opens, 20)
		require.LessOrEqual(t, cost.Written, 2048, "the code is read from the transcript")

		d.Files.Put("/root/log", "First\n")
		for range 15 {
			d.Run("cron every 300d Later")
		}
		for _, call := range [][2]string{
			{"run_shell", `{"command":"cat log | wc"}`},
			{"write_file", `{"path":"log","append":true,"content":"` + strings.Repeat("x", 1500) + `"}`},
			{"routine_02", "{}"},
			{"list_user_tools", "{}"},
			{"cron_list", "{}"},
			{"cron_set", `{"type":"once","delay_minutes":5000,"action":"x"}`},
			{"memory_read", `{"name":"none"}`},
		} {
			tool, arguments := call[0], call[1]
			time.Sleep(time.Hour) // so that the count of requests is stored too
			model.Script(modeltest.Use(tool, arguments))
			cost = d.Files.Overhead(func() { require.Empty(t, d.Ask("Do it").Failure) })
			require.LessOrEqual(t, cost.Opens, 20, tool)
			require.LessOrEqual(t, cost.Written, 2048, tool)
			t.Logf("%s: %d opens, and %d bytes written and not kept", tool, cost.Opens, cost.Written)
		}

		d.Shell("sed -i s/Does/Does/ skills/skill-00.lua; sed -i s/Does/Eats/ skills/skill-23.lua")
		require.Contains(t, prompt(), "skill-23: Eats it\n", "though its size is the same")
		d.Shell("mv skills old")
		require.NotContains(t, prompt(), "skill-23")
	})
}
