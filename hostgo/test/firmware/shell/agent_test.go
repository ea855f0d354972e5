//go:build cgo

package shell_test

import (
	"encoding/json"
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

func withModel(t *testing.T, test func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model)) {
	synctest.Test(t, func(t *testing.T) {
		model := modeltest.New(t)
		rig := clawtest.Configured(t, claw.Options{HTTP: model})
		rig.Set("ask_seconds", 1)
		test(t, rig, model)
	})
}

func useShell(line string) modeltest.Reply {
	arguments, _ := json.Marshal(map[string]string{"command": line})
	return modeltest.Use("run_shell", string(arguments))
}

// byModel has the model run a line with nobody at the dial, and returns what it was told and the titles of the cards.
func byModel(rig *clawtest.Rig, model *modeltest.Model, line string) (told string, asked []string) {
	model.Script(useShell(line), modeltest.Say("Done."))
	asked = rig.Ask("Go on").Asked
	requests := model.Requests()
	return requests[len(requests)-1].Last().Text, asked
}

func byScript(rig *clawtest.Rig, line string) clawtest.Result {
	return rig.Send(protocol.ClawScript, "shell "+line).Wait()
}

func TestTheModelRunsLinesAndKnowsTheCommands(t *testing.T) {
	withModel(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Files.Put("/root/odd", strings.Repeat("x", 255)+"é\x00\xff\xc3")
		told, asked := byModel(rig, model, "echo b a | tr ' ' '\\n' | sort > new; cat new odd; exit 4")
		require.Equal(t, "a\nb\n"+strings.Repeat("x", 255)+"é���\n[exit status 4]", told)
		require.Empty(t, asked)
		require.Contains(t, model.Requests()[0].System, "; grep [-EFcilnqv] PATTERN [FILE...];")
		require.NotContains(t, model.Requests()[0].System, "vi FILE")

		rig.Set("shell.seconds", 5)
		told, _ = byModel(rig, model, "sleep 1000; touch late")
		require.Equal(t, "sh: stopped after 5 s, which is the setting shell.seconds\n[exit status 130]", told)
	})
}

func TestNothingIsLostWithoutTheCard(t *testing.T) {
	withModel(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		for name, content := range map[string]string{"d/keep": "mine", "other": "x", "s.sh": "true\nrm d/keep\n"} {
			rig.Files.Put("/root/"+name, content)
		}
		before := filesIn(rig, "/root")
		for line, title := range map[string]string{
			"true; rm d/keep": "Remove file", "true && R=rm; $R d/k*": "Remove file", "echo | rm -rf d": "Remove folder and all in it",
			"sh s.sh": "Remove file", ". s.sh": "Remove file", "./s.sh": "Remove file", "echo > d/keep": "Overwrite file",
			"> d/keep": "Overwrite file", "cp other d/keep": "Overwrite file", "mv other d/keep": "Move and overwrite", "mv d e": "Move",
			"sed -i s/m// d/keep": "Overwrite file", "receive 00000000 0 keep d": "Overwrite file", "wget https://a.test/": "Use the network",
		} {
			told, asked := byModel(rig, model, line)
			require.Equal(t, []string{title}, asked, line)
			require.Contains(t, told, "Nobody answered", line)
			require.Equal(t, []string{title}, byScript(rig, line).Asked, line)
			require.Equal(t, before, filesIn(rig, "/root"), line)
		}

		rig.Set("ask_seconds", 120)
		model.Script(useShell("rm -r d"), modeltest.Say("Gone."))
		job := rig.Send(protocol.ClawPrompt, "Tidy up")
		rig.Tap("Allow")
		require.Empty(t, job.Wait().Failure)
		require.NotContains(t, filesIn(rig, "/root"), "d/keep")
	})
}

func TestNoLineReachesTheKeysOrTheSettings(t *testing.T) {
	withModel(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		own := func() [2]string {
			return [2]string{rig.Files.All()["/claw/keys.json"], rig.Files.All()["/claw/config.json"]}
		}
		before := own()
		require.Contains(t, before[0], modeltest.Key)
		for _, line := range []string{
			"cat /claw/keys.json", "cat < ../claw/keys.json", "cd /claw && cat keys.json", "cat /claw/*", "cat /*/keys.json", "sh /claw/keys.json",
			"grep . ~/../claw/keys.json", "cp /claw/keys.json k", "cp -r /claw c", "mv /claw c", "gzip -c /claw/keys.json", "find /", "ls ..",
			"crc32 /claw/keys.json", "test -f /claw/keys.json", "echo >> /claw/config.json", "sed -i s/a/b/ /claw/keys.json", "rm -r /claw",
			"claw config show", "claw config set base_url https://a.test/", "claw erase confirm", "claw shell claw config set pins none",
			`claw tool run_shell '{"command":"claw config set pins none"}'`, "kill 1",
		} {
			told, _ := byModel(rig, model, line)
			require.Contains(t, told, "[exit status", line)
			scripted := byScript(rig, line)
			require.NotEmpty(t, scripted.Failure, line)

			// The person runs a script that the model wrote.
			rig.Files.Put("/root/s.sh", line)
			started := rig.TryShell("sh s.sh", "")
			require.NotZero(t, started.Status, line)
			require.NotContains(t, told+scripted.Text+started.Out+started.Err, modeltest.Key, line)
			require.Equal(t, before, own(), line)
		}
		require.Len(t, filesIn(rig, "/root"), 1)
		rig.Shell("claw config set pins none")
		require.NotEqual(t, before, own())
	})
}

func TestATurnInsideTheShellDoesNotGetThePersonsRights(t *testing.T) {
	withModel(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Files.Put("/root/keep", "mine")
		model.Script(useShell("echo | rm keep"), modeltest.Say("It stays.\x1b[2J"))
		outcome := rig.TryShell("claw ask Remove it | tr a-z A-Z; cat keep; rm keep", "")
		require.Equal(t, clawtest.Outcome{Out: "IT STAYS.[2J\nmine", Err: "Answer on the dial: Remove file\n"}, outcome)
		require.Empty(t, filesIn(rig, "/root"))
		require.Contains(t, byScript(rig, "claw ask Hello").Text, "calls no model")
	})
}

func TestOnlyATrustedHostIsReachedUnasked(t *testing.T) {
	web := &web{}
	withDial(t, claw.Options{HTTP: web}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Set("web.trusted", "a.test, b.test")
		require.Empty(t, byScript(rig, "wget -q https://a.test/f").Failure)
		for _, url := range []string{"https://a.test.c.test/", "https://a.test:8/", "https://a.test/?to=//c.test/"} {
			require.Equal(t, []string{"Use the network"}, byScript(rig, "wget '"+url+"' g").Asked)
		}
		require.Equal(t, []string{"https://a.test/f", "https://a.test/?to=//c.test/"}, web.asked)
	})
}

func TestAScheduledLineRunsBesideAnIdleTerminalWithNoModel(t *testing.T) {
	withModel(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		terminal := rig.Terminal(80, 24)
		terminal.Type("claw cron every 1m /shell 'echo tick >> log'\rca")
		time.Sleep(150 * time.Second)
		require.Contains(t, terminal.Type("t log\r"), "\ntick\r\ntick\r\n\r~ $ ")
		require.Empty(t, model.Requests())
	})
}

func TestPsAndKill(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		terminal := rig.Terminal(80, 24)
		terminal.Type("sleep 1; kill 2; ps\r")
		waiting := rig.Send(protocol.ClawScript, "shell touch ran")
		require.Equal(t, "Stopped.", waiting.Wait().Failure)
		require.Contains(t, terminal.Type(""), "1 runs: command from terminal\r\n2 cancelled: script from console\r\n")
		require.Empty(t, filesIn(rig, "/root"))
	})
}

func TestTheStartUpScriptHasNoRightsAndCannotLoop(t *testing.T) {
	withModel(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		rig.Files.Put("/root/keep", "mine")
		rig.Files.Put("/root/init.sh", "echo -n x >> starts\nrm keep\nclaw config set pins none\nclaw reboot\nsleep 20\n")
		starts := func() string { return filesIn(rig, "/root")["starts"] }
		rig.Reboot()
		time.Sleep(time.Minute)
		require.Equal(t, "x", starts())
		require.Equal(t, "mine", rig.Shell("cat keep"))
		require.NotContains(t, rig.Files.All()["/claw/config.json"], "none")

		rig.Reboot()
		require.Equal(t, "xx", starts())
		rig.Reboot() // while it runs
		require.Equal(t, "xx", starts())
		require.Contains(t, rig.Scene().String(), "init.sh skipped")
		rig.Reboot()
		require.Equal(t, "xxx", starts())
	})
}

func TestWhatIsAddedToAScriptAsksWhateverItsName(t *testing.T) {
	withModel(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		for _, script := range []string{"#!/bin/sh\nls\n", "\uFEFF#!/bin/sh\r\nls\r\n"} {
			rig.Files.Put("/root/backup", script)
			_, asked := byModel(rig, model, "echo rm notes >> backup")
			require.Equal(t, []string{"Add to a file"}, asked)
			require.Equal(t, script, filesIn(rig, "/root")["backup"])
		}
	})
}

func TestAllowingAMoveDoesNotLoseTheFile(t *testing.T) {
	withModel(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Set("ask_seconds", 120)
		rig.Files.Put("/root/keep", "mine")
		model.Script(useShell("mv keep kept >> kept"), modeltest.Say("Moved."))
		job := rig.Send(protocol.ClawPrompt, "Rename it")
		rig.Tap("Allow")
		require.Equal(t, []string{"Move"}, job.Wait().Asked)
		require.Equal(t, map[string]string{"kept": "mine"}, filesIn(rig, "/root"))
	})
}
