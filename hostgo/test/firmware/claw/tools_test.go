//go:build cgo

package claw_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

// unattended runs a tool as the model would, with nobody there to allow anything.
func unattended(rig *clawtest.Rig, tool, arguments string) clawtest.Result {
	return rig.Send(protocol.ClawScript, "tool "+tool+" "+arguments).Wait()
}

func TestNoPathLeadsOutOfTheUsersFolders(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		rig.Files.Put("/rootless/file", "outside")
		before := rig.Files.All()
		for _, name := range []string{
			"/claw/keys.json", "../claw/keys.json", "/root/../claw/keys.json", "/root/a/../../../claw//keys.json", "/rootless/file",
			"/", "..", "/claw", `..\claw\keys.json`, ".. /claw/keys.json", "/root\x00/../claw/keys.json", ".draft0", "/sd/../claw/keys.json",
		} {
			quoted, err := json.Marshal(name)
			require.NoError(t, err)
			for tool, more := range map[string]string{"read_file": "", "list_dir": "", "delete_file": "", "write_file": `,"content":"x"`} {
				result := rig.Try(fmt.Sprintf(`tool %s {"path":%s%s}`, tool, quoted, more))
				require.Regexp(t, "out of reach|not valid", result.Failure, "%s %q", tool, name)
			}
		}
		require.Contains(t, rig.Try(`tool memory_read {"name":"../keys"}`).Failure, "A name is")
		require.Contains(t, rig.Try(`tool ../keys.json`).Failure, "There is no tool")
		require.Contains(t, rig.Try(`tool write_file {"path":"/sd/a","content":"x"}`).Failure, "no card")
		require.Contains(t, rig.Try(`tool delete_file {"path":"/root"}`).Failure, "not allowed")
		after := rig.Files.All()
		delete(after, "/claw/tmp/arguments.json")
		require.Equal(t, before, after)
	})
}

func TestAFolderOnTheComputerFollowsNoLink(t *testing.T) {
	folder := t.TempDir()
	files := claw.FolderFiles(folder)
	require.NoError(t, files.MakeFolder("/claw"))
	require.NoError(t, files.MakeFolder("/root"))
	file, err := files.Open("/claw/keys.json", os.O_WRONLY|os.O_CREATE)
	require.NoError(t, err)
	require.NoError(t, file.Close())
	require.NoError(t, os.Symlink(filepath.Join("..", "claw"), filepath.Join(folder, "root", "link")))
	for _, name := range []string{"/root/link/keys.json", "/root/link", "/root", "/../outside"} {
		_, err = files.Open(name, os.O_RDONLY)
		require.ErrorIs(t, err, fs.ErrInvalid, name)
	}
	require.ErrorIs(t, files.Remove("/claw"), fs.ErrInvalid)
}

func TestALargeFileIsWrittenWholeAndReadInPages(t *testing.T) {
	content := strings.Repeat("a😀é\n\"", 3000)
	arguments, err := json.Marshal(map[string]string{"content": content, "path": "deep/er/big.txt"})
	require.NoError(t, err)
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		require.Empty(t, rig.Ask("Write").Asked, "a new file destroys nothing")
		var read strings.Builder
		for offset, more := "0", true; more; {
			var page string
			page, offset, more = strings.Cut(rig.Run(`tool read_file {"path":"/root/deep/er/big.txt","offset":`+offset+`}`), "\n[There is more: read on with offset ")
			offset = strings.TrimSuffix(offset, ".]")
			read.WriteString(page)
		}
		require.Equal(t, content, read.String())
		require.Equal(t, "big.txt (27000 bytes)\n", rig.Run(`tool list_dir {"path":"deep/er"}`))
		require.Equal(t, "deep/\n", rig.Run(`tool list_dir`))
	}, modeltest.Use("write_file", string(arguments)))
}

func TestOverwritingShowsWhatItWouldWrite(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		rig.Files.Put("/root/plan", "old")
		job := rig.Send(protocol.ClawScript, `tool write_file {"path":"plan","content":"one\ntwo"}`)
		requireShows(t, rig, "Replaces 3 bytes with 7")
		require.Equal(t, "old", rig.Files.All()["/root/plan"])
		requireShows(t, rig, "+two")
		rig.Tap("Allow")
		job.Wait()
		require.Equal(t, "one\ntwo", rig.Files.All()["/root/plan"])
	})
}

func TestWithNobodyThereNothingDestructiveHappens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		board := &wiredBoard{}
		rig := clawtest.Start(t, claw.Options{Board: board})
		rig.Set("ask_seconds", 1)
		rig.Files.Put("/root/plan", "old")
		rig.Files.Put(firstSession, "kept\n")
		rig.Run(`tool memory_save {"name":"tea","description":"d","content":"c"}`)
		rig.Run(`tool create_tool {"name":"brew","description":"d","action":"a"}`)
		before := rig.Files.All()
		for tool, arguments := range map[string]string{
			"write_file": `{"path":"plan","content":""}`, "delete_file": `{"path":"plan"}`,
			"memory_save": `{"name":"tea","description":"e","content":"f"}`, "memory_forget": `{"name":"tea"}`,
			"delete_user_tool": `{"name":"brew"}`, "gpio_write": `{"pin":1,"state":1}`,
			"i2c_scan": `{"sda_pin":1,"scl_pin":2}`, "dht_read": `{"pin":1,"model":"dht11"}`,
			"i2c_transfer": `{"sda_pin":1,"scl_pin":2,"address":64,"write_hex":"01"}`,
		} {
			result := unattended(rig, tool, arguments)
			require.Len(t, result.Asked, 1, tool)
			require.Contains(t, result.Failure, "Nobody answered", tool)
		}
		require.Len(t, rig.Send(protocol.ClawScript, "session rm 1").Wait().Asked, 1)
		after := rig.Files.All()
		after["/claw/tmp/arguments.json"] = before["/claw/tmp/arguments.json"]
		require.Equal(t, before, after)
		require.False(t, board.Level(1))
		require.Zero(t, board.signals)
	})
}

func TestBadArgumentsSayWhatWouldWork(t *testing.T) {
	const takes = ". gpio_write takes pin (an integer from 0 to 63); state (an integer from 0 to 1)."
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		for arguments, fault := range map[string]string{
			`{"pin":1}`:                    "Missing argument state",
			`{"pin":1,"state":2}`:          "Bad value for state",
			`{"pin":1.5,"state":1}`:        "Bad value for pin",
			`{"pin":1e9,"state":1}`:        "Bad value for pin",
			`{"pin":[1],"state":1}`:        "Bad value for pin",
			`{"pin":1,"state":1,"x":0}`:    "Unknown argument x",
			`{"pin":1,"pin":2,"state":1}`:  "Repeated argument pin",
			`{"pin":1,"state":1`:           "The arguments are not a JSON object",
			`{"pin":1,"state":1} and more`: "The arguments are not a JSON object",
		} {
			require.Equal(t, fault+takes, rig.Try("tool gpio_write "+arguments).Failure)
		}
		require.Equal(t, "Pin 2 is now driven high.\n", rig.Run(`tool gpio_write {"state":"1","pin":2.0,"x":null}`))
		require.Contains(t, rig.Try(`tool set_persona {"persona":"rude"}`).Failure, "one of: neutral, friendly")
		require.Contains(t, rig.Try(`tool fly`).Failure, "read_file write_file")
	})
}

func TestOnlyTheMemorysIndexIsInThePrompt(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Ask("Remember")
		require.Contains(t, newest(model).System, "- tea: How I take it\n")
		require.NotContains(t, newest(model).System, "Sencha")
		require.Equal(t, "How I take it\n\nSencha\n", rig.Run("memory show tea"))
		require.Contains(t, rig.Try("memory show coffee").Failure, "- tea:")
		rig.Run("memory rm tea")
		require.Equal(t, "Nothing is remembered yet.\n", rig.Run("memory list"))

		for n := range 48 {
			rig.Files.Put(fmt.Sprintf("/claw/memory/%d.md", n), "\uFEFFNote\r\n")
		}
		require.Contains(t, rig.Run("memory"), "- 47: Note\n")
		require.Contains(t, rig.Try(`tool memory_save {"name":"x","description":"d","content":"c"}`).Failure, "48 notes at most")
	}, modeltest.Use("memory_save", `{"name":"tea","description":"How I take it","content":"Sencha"}`))
}

func TestTheUsersOwnToolIsOfferedAndHandsBackItsAction(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Run(`tool create_tool {"name":"brew","description":"Makes tea","action":"Drive pin 1 high"}`)
		rig.Run(`tool create_tool {"name":"air","description":"Opens up","action":"Drive pin 2 high"}`)
		rig.Ask("Tea")
		require.Subset(t, newest(model).Tools, []string{"air", "brew"})
		require.Contains(t, newest(model).Last().Text, "Drive pin 1 high")
		require.Equal(t, "air: Opens up\nbrew: Makes tea\n", rig.Run("tool list_user_tools"))
		for name, fault := range map[string]string{"brew": "exists already", "read_file": "built in", "9": "A name is"} {
			require.Contains(t, rig.Try(`tool create_tool {"name":"`+name+`","description":"d","action":"a"}`).Failure, fault)
		}
	}, modeltest.Use("brew", "{}"))
}

// wiredBoard has an I2C device at 0x40 that echoes, and a sensor.
type wiredBoard struct {
	claw.VirtualBoard
	sensor  []byte
	signals int
}

func (b *wiredBoard) Transfer(address int, write, read []byte) bool {
	b.signals++
	copy(read, write)
	return address == 0x40
}

func (b *wiredBoard) Pulses(int, time.Duration) []byte {
	b.signals++
	widths := []byte{30, 80}
	for _, value := range b.sensor {
		for bit := 7; bit >= 0; bit-- {
			widths = append(widths, 27+43*(value>>bit&1))
		}
	}
	return widths
}

func TestPinsWorkOnlyWhereTheyAreAllowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		board, model := &wiredBoard{}, modeltest.New(t)
		rig := clawtest.Configured(t, claw.Options{Board: board, HTTP: model})
		rig.Set("pins", "1, 2,3")
		rig.Set("pins.trusted", "1 4")
		require.Contains(t, rig.Try("config set pins 9").Failure, "leaves free: 1, 2, 3, 4.")
		require.Equal(t, "Pin 4 is not allowed. The allowed pins are: 1, 2, 3.", unattended(rig, "gpio_write", `{"pin":4,"state":1}`).Failure)
		require.Equal(t, clawtest.Result{Text: "Pin 1 is now driven high.\n"}, unattended(rig, "gpio_write", `{"pin":1,"state":1}`))
		require.Equal(t, "Pin 1 is high.\nPin 2 is low.\nPin 3 is low.\n", rig.Run("gpio"))

		for range 2 { // One approval lasts for a whole scan, and for no later job.
			scan := rig.Send(protocol.ClawScript, `tool i2c_scan {"sda_pin":1,"scl_pin":2}`)
			rig.Tap("Allow")
			require.Equal(t, clawtest.Result{Text: "0x40 (64) answers.\n", Asked: []string{"Read from I2C"}}, scan.Wait())
		}
		const transfer = `tool i2c_transfer {"sda_pin":1,"scl_pin":2,"address":%d,"write_hex":%q,"read_length":2}`
		require.Equal(t, "Wrote 3 bytes, and read: 0a ff", rig.Run(fmt.Sprintf(transfer, 64, "0x0A, ff01")))
		require.Contains(t, rig.Try(fmt.Sprintf(transfer, 64, "abc")).Failure, "pairs of hex digits")
		require.Contains(t, rig.Try(fmt.Sprintf(transfer, 65, "")).Failure, "Nothing answers at 0x41")

		rig.Ask("Hello")
		require.Contains(t, newest(model).System, "Pins that you may use: 1, 2, 3.")
		rig.Set("pins", "none")
		rig.Ask("Hello")
		require.NotContains(t, newest(model).Tools, "gpio_write")
	})
}

func TestDHTSensorsAreDecoded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		board := &wiredBoard{sensor: []byte{0x02, 0x8C, 0x80, 0x65, 0x73}}
		rig := clawtest.Start(t, claw.Options{Board: board})
		require.Equal(t, "-10.1 C, 65.2 % humidity", rig.Run(`tool dht_read {"pin":1,"model":"dht22"}`))
		board.sensor = []byte{53, 0, 24, 4, 81}
		require.Equal(t, "24.4 C, 53.0 % humidity", rig.Run(`tool dht_read {"pin":1,"model":"dht11"}`))
		board.sensor[4]++
		require.Contains(t, rig.Try(`tool dht_read {"pin":1,"model":"dht11"}`).Failure, "No valid reading")
	})
}

func TestTextsAreReplacedOnlyWithTheSameConversions(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Set("max_rounds", 1)
		paused := func() string {
			model.Script(pin(1))
			return rig.Ask("Go").Failure
		}
		builtIn := paused()
		for _, wording := range []string{"%s rounds", "%d and %d", "no number", "%n", "%5d", ""} {
			rig.Files.Put("/claw/texts/turn.rounds.txt", wording)
			require.Equal(t, builtIn, paused(), wording)
			require.Contains(t, rig.Run("text status turn.rounds"), "refused")
			require.NotEmpty(t, rig.Try("text set turn.rounds "+wording).Failure)
		}
		rig.Files.Put("/claw/texts/turn.rounds.txt", "\uFEFFNach %d Runden,\r\n100% sicher, 5%%\r\n")
		require.Equal(t, "Nach 1 Runden,\n100% sicher, 5%", paused())
		rig.Run("text reset turn.rounds")
		require.Equal(t, builtIn, paused())

		rig.Run("text set prompt You are a teapot.")
		rig.Run("text set tool.delay Steeps.")
		rig.Ask("Hello")
		require.True(t, strings.HasPrefix(newest(model).System, "You are a teapot.\n"))
		require.Contains(t, string(newest(model).Body), `"name":"delay","description":"Steeps."`)
	})
}

// A default text with a conversion that claw_say lacks would read the wrong argument.
func TestEveryDefaultTextHasOnlyKnownConversions(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		dump := rig.Run("text dump")
		require.Contains(t, dump, "[tool.read_file]\n")
		require.Empty(t, regexp.MustCompile(`%[^sd ].{0,20}`).FindAllString(strings.ReplaceAll(dump, "%%", ""), -1))
	})
}

func TestSettingsAreCheckedAndKeysAreNeverShown(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		for line, fault := range map[string]string{
			"config set max_rounds 0":                      "from 1 to 100",
			"config set read_sessions yes":                 "true or false",
			"config set key two words":                     "no spaces",
			"config set model a\r\nb":                      "one line",
			"config set model " + strings.Repeat("é", 200): "at most 255 bytes",
			"config set " + modeltest.Key + " key":         "no such setting",
			"config set key":                               "Usage: config",
		} {
			failure := rig.Try(line).Failure
			require.Contains(t, failure, fault)
			require.NotContains(t, failure, modeltest.Key)
		}
		shown := rig.Run("config show") + rig.Run("config set openai.key "+modeltest.Key) + rig.Run("stats")
		require.Regexp(t, `anthropic.key +\(set\)`, shown)
		require.NotContains(t, shown, modeltest.Key[len(modeltest.Key)-4:])
		for name, content := range rig.Files.All() {
			require.Equal(t, name == "/claw/keys.json", strings.Contains(content, modeltest.Key), name)
		}

		rig.Files.Put("/claw/config.json", "\uFEFF{\r\n  \"max_rounds\": 3,\r\n  \"read_sessions\": true\r\n}\r\n")
		rig.Set("persona", "witty")
		require.JSONEq(t, `{"version":1,"max_rounds":"3","read_sessions":"true","persona":"witty"}`, rig.Files.All()["/claw/config.json"])
	})
}

func TestAddingToAScriptAsksAndShowsWhatIsAdded(t *testing.T) {
	old := strings.Repeat("echo mine\n", 500)
	for name, asks := range map[string]bool{"backup.sh": true, "BLINK.LUA": true, "log.txt": false, "a.sh/log": false, "a.luac": false} {
		withAgent(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
			rig.Files.Put("/root/"+name, old)
			job := rig.Send(protocol.ClawPrompt, "Add a line")
			want := old + "rm notes"
			if asks {
				requireShows(t, rig, "rm notes")
				rig.Tap("Deny")
				want = old
			}
			require.Equal(t, asks, len(job.Wait().Asked) == 1, name)
			require.Equal(t, want, rig.Files.All()["/root/"+name], name)
		}, modeltest.Use("write_file", `{"path":"`+name+`","append":true,"content":"rm notes"}`))
	}
}
