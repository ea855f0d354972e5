//go:build cgo

package stored_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/devicetest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

// read returns the files below a folder of the fixture, by their paths from it.
func read(t *testing.T, folder string) map[string][]byte {
	files, root := map[string][]byte{}, os.DirFS("testdata/0.1.0/"+folder)
	require.NoError(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(root, name)
		}
		return err
	}))
	return files
}

func TestTheFirstReleasesSettingsAndPairingsTakeEffect(t *testing.T) {
	flash := machine.MemoryFlash(read(t, "flash"))
	dial := devicetest.New(t, machine.Options{Flash: flash})
	dial.Send(link.Welcome{Proto: limits.Proto, App: link.Product}, link.Agent{ID: "a"}, protocol.Summary{ID: "a"})

	assert.Equal(t, "laptop,desktop", dial.Take("hello")[0]["key"])
	assert.Equal(t, 20, dial.Light())
	assert.Empty(t, dial.Cues(), "it was muted")
	assert.Equal(t, machine.MemoryFlash(read(t, "flash")), flash, "opening it changes nothing")
}

// The expected places are those that the release itself gave.
func TestTheFirstReleasesCalibrationMapsTouchesAsItDid(t *testing.T) {
	dial := machine.New(machine.Options{Flash: machine.MemoryFlash(read(t, "flash"))}, 0)
	for raw, want := range map[[2]int][2]int{
		{100, 200}: {73, 210}, {233, 233}: {218, 237}, {350, 120}: {339, 117}, {233, 420}: {226, 416},
	} {
		dial.Touch(raw[0], raw[1], true, 0)
		x, y := dial.Landed()
		dial.Release()
		assert.Equal(t, want, [2]int{x, y}, raw)
	}
}

func startOnTheFirstReleasesFiles(t *testing.T, model *modeltest.Model) *clawtest.Rig {
	files := clawtest.NewFiles()
	for name, content := range read(t, "files") {
		files.Put("/"+name, string(content))
	}
	return clawtest.Start(t, claw.Options{Files: files, HTTP: model})
}

func TestTheFirstReleasesAgentFilesOpenWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := startOnTheFirstReleasesFiles(t, modeltest.New(t))
		for command, wants := range map[string][]string{
			"config show": {
				"anthropic.key (set)", "openai.key (set)", "openai.model my-model", "max_rounds 7", "persona witty",
				"timezone Europe/Berlin", "web.trusted example.com", "telegram.allow 42",
			},
			"cron list": {
				"1: daily at 07:30, next Sat 2000-01-01 07:30 CET: Say good morning",
				"2: every 90 min, next Sat 2000-01-01 02:30 CET: /stats",
				"3: once, Tue 2000-01-04 01:00 CET: Remind me to call",
			},
			"session list":             {"1 412 bytes I take my coffee black * 2 694 bytes Write the plan"},
			"session show 1":           {"call memory_save", "claw: Noted."},
			"memory show coffee":       {"How they take coffee Black, in the 青い mug."},
			"tool water_plants":        {"Drive pin 2 high."},
			"text show turn.stopped":   {"Halted."},
			"models":                   {"ollama my-local"},
			"stats":                    {"requests today: 5 of 1000"},
			"shell cat notes/plan.txt": {"Ship on Friday."},
			"shell sh greet.sh you":    {"hello you"},
		} {
			got := strings.Join(strings.Fields(rig.Run(command)), " ")
			for _, want := range wants {
				assert.Contains(t, got, want, command)
			}
		}
	})
}

func TestTheFirstReleasesConversationCarriesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := modeltest.New(t, modeltest.Say("On Friday.")) // It refuses any key but the stored one.
		rig := startOnTheFirstReleasesFiles(t, model)
		before := rig.Files.All()["/claw/sessions/000002.jsonl"]

		require.Equal(t, clawtest.Result{Text: "On Friday."}, rig.Ask("When do we ship?"))
		var texts string
		for _, message := range model.Requests()[0].Messages {
			texts += message.Text + "\n"
		}
		assert.Regexp(t, `(?s)Write the plan.*Created water_plants.*The plan is written.*When do we ship`, texts)
		assert.True(t, strings.HasPrefix(rig.Files.All()["/claw/sessions/000002.jsonl"], before))
	})
}
