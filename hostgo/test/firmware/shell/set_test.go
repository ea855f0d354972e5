//go:build cgo

package shell_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client/shell"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
)

// The results are those of bash.
func TestSetStopsAScriptWhereAPOSIXShellWould(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Files.Put("/root/fails", "echo in\nfalse\necho on\n")
		for script, want := range map[string]clawtest.Outcome{
			"set -e\necho a\nfalse\necho b":                     {Out: "a\n", Status: 1},
			"set -e; false; echo b":                             {Status: 1},
			"#!/bin/sh -e\nfalse\necho b":                       {Status: 1},
			"set -e\nfalse || echo a\nfalse && echo b\necho c":  {Out: "a\nc\n"},
			"set -e\ntrue && false\necho b":                     {Status: 1},
			"set -e\nfalse | true\necho b":                      {Out: "b\n"},
			"set -euo pipefail\nfalse | true\necho b":           {Status: 1},
			"set -o errexit\nset +e\nfalse\necho b":             {Out: "b\n"},
			"set -e\nsh fails\necho b":                          {Out: "in\non\nb\n"},
			"set -e\n. ./fails\necho b":                         {Out: "in\n", Status: 1},
			"sh -e fails\necho $?":                              {Out: "in\n1\n"},
			"set -u\nA=\necho \"$A\" $? $#\necho $B/x\necho on": {Out: " 0 0\n", Err: "sh: $B is not set\n", Status: 1},
			"set -x\necho a 2>/dev/null":                        {Out: "a\n", Err: "+ echo a\n"},
		} {
			rig.Files.Put("/root/s.sh", script)
			assert.Equal(t, want, rig.TryShell("sh s.sh", ""), script)
		}
	})
}

func TestAFailedCopyKeepsTheOriginal(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Files.Put("/root/data/f", "precious")
		rig.Files.Put("/root/s.sh", "set -e\ncp -r data /sd/backup\nrm -r data\n")
		requireRefused(t, rig, "sh s.sh", "There is no card")
		assert.Equal(t, "precious", filesIn(rig, "/root")["data/f"])
	})
}

func TestWhatIsNotSupportedStopsAScriptBeforeItsFirstLine(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		for _, line := range []string{
			"if true; then echo; fi", "for f in *; do echo; done", "f() { echo; }", "echo $(date)", "cat <<EOF", "sleep 1 &",
			"echo ${A:-b}", `echo "$@"`, "echo a \\", "true &&", "set -f", "set -o noclobber", "set -o", "set -- a", "A=1 echo",
			"trap 'echo' EXIT", "true; shift", "read answer", "exec > log", "eval true", "echo 3> f", "echo $'a'", "echo 2>> log",
		} {
			rig.Files.Put("/root/s.sh", "touch ran\n"+line+"\n")
			for _, start := range []string{"sh s.sh", "./s.sh", ". s.sh; touch ran"} {
				requireRefused(t, rig, start, "/root/s.sh, line 2: ")
				require.NotContains(t, filesIn(rig, "/root"), "ran", line)
			}
		}
	})
}

func TestAFolderThatEndsInADotMeansItsContents(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Files.Put("/root/d/sub/f", "x")
		rig.Shell("mkdir g h i; cp -r d/. g; cp -r d/./ new; cp -r d/ h; cd d/sub; cp -R .. ~/i")
		assert.Equal(t, map[string]string{"d/sub/f": "x", "g/sub/f": "x", "new/sub/f": "x", "h/d/sub/f": "x", "i/sub/f": "x"}, filesIn(rig, "/root"))
		requireRefused(t, rig, "mv d/. g", "never moved")
		requireRefused(t, rig, "cp -r d/. d", "into itself")
	})
}

func TestATildeIsTheHomeFolder(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Run(`tool write_file {"path":"~/x","content":"a"}`)
		assert.Equal(t, "x (1 bytes)\n", rig.Run(`tool list_dir {"path":"~"}`))
		require.NoError(t, shell.Push(t.Context(), rig.ShellLink(), []byte("b"), "y", "~"))
		pulled, err := shell.Pull(t.Context(), rig.ShellLink(), "~/y")
		require.NoError(t, err)
		assert.Equal(t, "b", string(pulled))
		assert.Equal(t, map[string]string{"x": "a", "y": "b"}, filesIn(rig, "/root"))
	})
}

func TestAPatternTakesClasses(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Shell("touch a1 b2 é3 '[a]4'")
		for pattern, want := range map[string]string{
			"[ab]?": "a1 b2", "[!a]?": "b2 é3", "?[2-3]": "b2 é3", "[é]*": "é3", "'[a]'*": "[a]4", "[z]": "[z]", "[a*": "[a]4",
		} {
			assert.Equal(t, want+"\n", rig.Shell("echo "+pattern), pattern)
		}
	})
}

func TestAJobSaysWhatItWaitsFor(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		terminal := rig.Terminal(80, 24)
		terminal.Type("vi f\r")
		job := rig.Send(protocol.ClawCommand, "stats")
		terminal.Type(":q\r")
		assert.Equal(t, "Waiting for vi (terminal) to end, since claw does one thing at a time.", job.Wait().Waited)
		assert.Empty(t, rig.Try("stats").Waited)
	})
}
