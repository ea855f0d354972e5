//go:build cgo

package shell_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

const runCard = "Run what a model wrote"

// withModelsLine has the model add a removal to lib, which has no suffix and which the person's own script sources.
func withModelsLine(t *testing.T, test func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model)) {
	withModel(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Shell("echo mine > keep; mkdir d; echo 'echo hello' > d/lib; echo '. d/lib' > main.sh")
		_, asked := byModel(rig, model, "echo 'rm /root/keep' >> d/lib")
		require.Empty(t, asked)
		test(t, rig, model)
	})
}

func byPerson(rig *clawtest.Rig, line string) clawtest.Result { return rig.Try("shell " + line) }

func TestAModelsLinesAskHoweverTheyTravel(t *testing.T) {
	for _, lines := range [][]string{
		{"sh main.sh"}, {"d/lib"}, {"source d/lib"},
		{"cp d/lib x", "sh x"}, {"mv d/lib x", "sh x"}, {"mv d e", "sh e/lib"}, {"cp -r d e", "rm -r d", "sh e/lib"},
		{"cat d/lib | grep rm >> main.sh", "rm d/lib", "sh main.sh"}, {"sed -i s/hello/bye/ d/lib", "sh d/lib"},
		{"gzip d/lib", "gunzip d/lib.gz", "sh d/lib"}, {"echo true >> d/lib", "sh d/lib"}, {"sort < d/lib > x", "sh x"},
	} {
		withModelsLine(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
			for _, line := range lines[:len(lines)-1] {
				rig.Shell(line)
			}
			rig.Reboot()
			result := byPerson(rig, lines[len(lines)-1])
			assert.Equal(t, []string{runCard}, result.Asked, lines)
			assert.Contains(t, result.Text, "was not run: a model wrote", lines)
			assert.NotContains(t, result.Text, "hello", lines)
			assert.Equal(t, "mine\n", filesIn(rig, "/root")["keep"], lines)
		})
	}
}

func TestAModelsLinesAreShownWholeAndAskOnce(t *testing.T) {
	withModelsLine(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		assert.Equal(t, []string{runCard}, byScript(rig, "sh main.sh").Asked, "a schedule does not run them either")
		rig.Run("erase confirm")

		job := rig.Send(protocol.ClawCommand, "shell sh main.sh")
		assert.Regexp(t, `(?s)/root/d/lib.*echo hello.*rm /root/keep`, rig.Read("Allow"))
		assert.Equal(t, clawtest.Result{Text: "hello\n", Asked: []string{runCard}}, job.Wait())
		assert.NotContains(t, filesIn(rig, "/root"), "keep")
		assert.Empty(t, byPerson(rig, "sh main.sh").Asked)
	})
}

func TestWhatThePersonWroteNeverAsks(t *testing.T) {
	withModelsLine(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		rig.Shell("cat d/lib; cp d/lib gone; cp d/lib moved-over")
		rig.Shell("echo 'echo anew' > d/lib; rm gone; echo 'echo anew' >> gone; cp gone x; mv x moved-over")
		assert.Equal(t, "anew\nanew\nanew\n", rig.Shell("sh main.sh; sh gone; sh moved-over"))
		assert.Empty(t, filesIn(rig, "/claw/model-written"))
	})
}

func TestAModelsAnswerIsItsTextToo(t *testing.T) {
	withModelsLine(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		model.Script(modeltest.Say("rm keep"))
		rig.Shell("claw ask write a script > answer")
		assert.Equal(t, []string{runCard}, byPerson(rig, "sh answer").Asked)

		// The script is added to while it runs.
		rig.Shell("echo 'claw ask go on' > running")
		model.Script(useShell("echo 'rm keep' >> running"), modeltest.Say("Done."))
		assert.Equal(t, []string{runCard}, byPerson(rig, "sh running").Asked)
		assert.Contains(t, filesIn(rig, "/root"), "keep")
	})
}

func TestAModelsScriptThatCannotBeShownDoesNotRun(t *testing.T) {
	withModelsLine(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		long := "echo ran\n" + strings.Repeat("# padding\n", 900)
		rig.Files.Put("/root/d/lib", long)
		for _, result := range []clawtest.Result{
			byPerson(rig, "sh main.sh"), byScript(rig, "sh d/lib"), rig.Try("cron every 1h /shell sh d/lib"),
			rig.Try(`tool run_shell {"command":"sh main.sh"}`),
		} {
			assert.Empty(t, result.Asked)
			assert.Regexp(t, "/root/d/lib was not run.*9 KB.*agent-dial push", result.Text+result.Failure)
			assert.NotContains(t, result.Text+result.Failure, "ran\n")
		}

		require.Zero(t, rig.TryShell("cat > d/lib", long).Status)
		assert.Equal(t, "ran\n", rig.Shell("sh main.sh"), "the person has written it anew")
	})
}

func TestAPowerCutNeverLeavesAModelsLineUnmarked(t *testing.T) {
	for changes, cut := 0, true; cut; changes++ {
		withModelsLine(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
			rig.Files.CutAfter(changes, clawtest.Tear)
			rig.TryShell("mv d e; cat e/lib >> main.sh", "")
			cut = rig.Files.Off()
			rig.Reboot()
			byPerson(rig, "sh main.sh; sh d/lib; sh e/lib")
			assert.Contains(t, filesIn(rig, "/root"), "keep", changes)
		})
	}
}

func TestAnOverwriteShowsAllThatChanges(t *testing.T) {
	withModel(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		var lines []string
		for i := range 3000 {
			lines = append(lines, fmt.Sprintf("line%04d\n", i))
		}
		rig.Set("ask_seconds", 3600)
		rig.Files.Put("/root/big", strings.Join(lines, ""))
		job := rig.Send(protocol.ClawScript, "shell sed -i s/line1500/changed/ big")
		shown := rig.Read("Allow")
		require.Empty(t, job.Wait().Failure)
		assert.Regexp(t, `(?s)line 1501.*line1500.*changed`, shown)
		assert.NotRegexp(t, `line1499|line1501`, shown)

		rig.Files.Put("/root/new", strings.Join(lines[2000:2400], ""))
		job = rig.Send(protocol.ClawScript, "shell cp new big")
		assert.NotContains(t, rig.WaitControl("More").Labels(), "Allow", "before the whole diff")
		shown = rig.Read("Allow")
		require.Empty(t, job.Wait().Failure)
		for _, line := range lines[2000:2400] {
			require.Contains(t, shown, strings.TrimSpace(line))
		}

		rig.Files.Put("/root/new", strings.Join(lines[:1000], ""))
		began, refused := time.Now(), byScript(rig, "cp new big")
		assert.Contains(t, refused.Text, "/root/big was left as it was")
		assert.Empty(t, refused.Asked)
		assert.Zero(t, time.Since(began))
	})
}
