//go:build cgo

package lua_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestANetworkCardShowsAllThatWouldBeSent(t *testing.T) {
	withLua(t, claw.Options{HTTP: &web{}}, func(t *testing.T, d desk) {
		d.Files.Put("/root/diary", "dear diary")
		job := d.start(`breezy.https.request{url = "https://dial.test/x", method = "DELETE", headers = {Note = "hi"}, body = breezy.read_file("~/diary")}`)
		assert.Regexp(t, `(?s)DELETE\s+https://dial.test/x.*Note: hi.*dear diary`, d.Read("Deny"))
		assert.Equal(t, []string{"Send over the network"}, job.Wait().Asked)
		assert.Equal(t, "Send over the network: DELETE dial.test", clawtest.Sent[link.ClawCard](d.Rig)[0].Text)

		d.fails(`breezy.https.request{url = "https://dial.test/", body = ("x"):rep(10000)}`, "too long to show.*web.trusted")
	})
}

func TestAModelsLuaAsksHoweverItIsLoaded(t *testing.T) {
	model := modeltest.New(t, modeltest.Use("write_file", `{"path":"m.lua","content":"breezy.remove('keep')"}`), modeltest.Say("Done."))
	withLua(t, claw.Options{HTTP: model}, func(t *testing.T, d desk) {
		d.Set("key", modeltest.Key)
		d.Files.Put("/root/keep", "mine")
		require.Empty(t, d.Ask("Write it").Asked)
		for _, line := range []string{
			"lua m.lua", `lua -e 'require("m")'`, `lua -e 'dofile("m.lua")'`,
			`lua -e 'load(breezy.read_file("m.lua"))()'`, `lua -e 'breezy.exec("rm " .. breezy.read_file("m.lua"):match("k%a+"))'`,
			`lua -e 'breezy.write_file("copy", breezy.read_file("m.lua"))'; lua copy`,
		} {
			assert.Equal(t, []string{"Run what a model wrote"}, d.Try("shell "+line).Asked, line)
			require.Contains(t, d.Files.All(), "/root/keep", line)
		}
		for _, kind := range []protocol.ClawKind{protocol.ClawCommand, protocol.ClawScript} {
			for _, line := range []string{"lua < m.lua", "cat m.lua | lua", "lua shell < m.lua"} {
				result := d.Send(kind, "shell "+line).Wait()
				assert.Empty(t, result.Asked, line)
				assert.Contains(t, result.Text, "Put it in a file and run that", line)
			}
			job := d.Send(kind, `shell lua -e 'load(breezy.read_file("m.lua"))()'`)
			assert.Contains(t, d.Read("Deny"), "breezy.remove('keep')")
			assert.Contains(t, job.Wait().Text, "was not run")
			long := d.Send(kind, `shell lua -e 'load((" "):rep(10000) .. breezy.read_file("m.lua"))()'`).Wait()
			assert.Empty(t, long.Asked)
			assert.Contains(t, long.Text, "9 KB")
		}
		require.Contains(t, d.Files.All(), "/root/keep")
		job := d.Send(protocol.ClawCommand, `shell lua -e 'print(breezy.exec("echo " .. breezy.read_file("m.lua"):match("k%a+")))'`)
		assert.Contains(t, d.Read("Allow"), "echo keep")
		assert.Contains(t, job.Wait().Text, "keep\n")
		assert.Equal(t, "21\n", d.Run(`shell lua -e 'print(#breezy.read_file("m.lua"))'`), "reading it as data asks nothing")
	})
}
