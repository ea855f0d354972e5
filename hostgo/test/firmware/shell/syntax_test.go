//go:build cgo

package shell_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

func withDial(t *testing.T, options claw.Options, test func(t *testing.T, rig *clawtest.Rig)) {
	synctest.Test(t, func(t *testing.T) { test(t, clawtest.Start(t, options)) })
}

// filesIn returns the files below a folder, by their names from there.
func filesIn(rig *clawtest.Rig, folder string) map[string]string {
	files := map[string]string{}
	for name, content := range rig.Files.All() {
		if rest, below := strings.CutPrefix(name, folder+"/"); below {
			files[rest] = content
		}
	}
	return files
}

func requireRefused(t *testing.T, rig *clawtest.Rig, line, complaint string) {
	t.Helper()
	outcome := rig.TryShell(line, "")
	require.Contains(t, outcome.Err, complaint, line)
	require.NotZero(t, outcome.Status, line)
}

func TestLinesMeanWhatTheyDoInAPOSIXShell(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		for _, name := range []string{"g/a.txt", "g/b c.txt", "g/.hidden.txt", "g/é.md", "h/-n"} {
			rig.Files.Put("/root/"+name, "")
		}
		for line, want := range map[string]string{
			`echo a   'b  |  c' "d > e" f\;g`:               "a b  |  c d > e f;g\n",
			`echo 'it'\''s' "\"\$\\\n" ''x""`:               "it's \"$\\\\n x\n",
			`A=1 B="2 3"; echo $A ${B}4 '$A' "[$C]" $C $ .`: "1 2 34 $A [] $ .\n",
			`A='x; echo > y'; echo $A`:                      "x; echo > y\n",
			`export A=1; A=2$A; env; unset A HOME; env`:     "HOME=/root\nA=21\n",
			`false; echo $?; echo $?`:                       "1\n0\n",
			`false && echo a || echo b; true || echo c`:     "b\n",
			`false && echo a | cat && echo b; echo c`:       "c\n",
			`echo c b a | tr ' ' '\n' | sort | head -2`:     "a\nb\n",
			`echo 1 >f; echo 2 >> f; <f cat; >f; wc -c f`:   "1\n2\n0 f\n",
			`cat none 2>&1 | wc -l`:                         "1\n",
			`cat none 2>/dev/null; echo x >/dev/null`:       "",
			"echo a # b\necho c#d":                          "a\nc#d\n",
			`echo g/*.txt g/?.md 'g/*' g/*.no ~/x`:          "g/a.txt g/b c.txt g/é.md g/* g/*.no /root/x\n",
			`cd h; echo *; echo $PWD; cd; pwd`:              "./-n\n/root/h\n/root\n",
			`[ -d g ] && test ! -f g && [ 2 -lt 10 ]`:       "",
			`test a = b || test -n "" || echo no`:           "no\n",
			`echo -e 'a\tb\101'; echo -n c`:                 "a\tbA\nc",
			`echo a; exit; echo b`:                          "a\n",
			` `:                                             "",
		} {
			assert.Equal(t, clawtest.Outcome{Out: want}, rig.TryShell(line, ""), line)
		}
		require.Equal(t, clawtest.Outcome{Err: "a\n", Status: 7}, rig.TryShell("echo a >&2; exit 7", ""))
		require.Equal(t, 127, rig.TryShell("nothing", "").Status)
		require.Empty(t, filesIn(rig, "/claw/tmp"), "no pipe is left behind")
	})
}

func TestALineThatDoesNotParseRunsNoPartOfItself(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		for rest, complaint := range map[string]string{
			`echo "a`: "quote", `echo a |`: "each side", `&& echo`: "each side", `echo >`: "name", `echo a\`: "backslash",
			`echo $(ls)`: "substituted", "echo `ls`": "substituted", `sleep 1 &`: "background", `echo ${A:-b}`: "only a name",
			`if true; then ls; fi`: "conditionals", `cat << END`: "<<", `ls 2> f`: "2>&1", `(ls)`: "subshells", `echo $@`: "special",
		} {
			requireRefused(t, rig, "touch ran; "+rest, complaint)
		}
		require.Empty(t, filesIn(rig, "/root"))
	})
}

func TestWhatPassesALimitIsRefusedAndNeverCut(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		for i := range 100 {
			rig.Files.Put("/root/many/"+strings.Repeat("x", 1+i/10)+string(rune('0'+i%10)), "")
		}
		rig.Files.Put("/root/long.sh", "echo "+strings.Repeat("x", 507)+"\necho after\n")
		rig.Files.Put("/root/loop.sh", "sh loop.sh\n")
		long := strings.Repeat("x", 300)
		requireRefused(t, rig, "rm many/*", "too many arguments")
		requireRefused(t, rig, "A="+long+"; B=$A", "no room")
		requireRefused(t, rig, "A="+long+"; echo $A$A$A$A$A$A", "too many arguments")
		requireRefused(t, rig, "touch "+long, "a path has")
		requireRefused(t, rig, "sh loop.sh", "nested more than 3 deep")
		require.Equal(t, clawtest.Outcome{Err: "/root/long.sh, line 1: a line has 511 bytes at most\n", Status: 2}, rig.TryShell("sh long.sh", ""))
		require.Len(t, filesIn(rig, "/root/many"), 100)
	})
}

func TestScripts(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Files.Put("/root/d/s.sh", "\uFEFF#!/bin/sh\r\n\r\ncd d; V=set\r\necho $0 $# $1 \"$2\"\r\ncat | tr a b\r\nexit 3\r\necho never")
		rig.Files.Put("/root/bad.sh", "echo one\nif false\nthen\nrm bad.sh\nfi\n")
		require.Equal(t, "d/s.sh 2 x y z\nbb\n3 /root .\n", rig.Shell(`echo aa | d/s.sh x 'y z' > out; S=$?; cat out; echo $S $PWD $V.`))
		require.Equal(t, "/root/d set\n", rig.Shell(`. d/s.sh > /dev/null; echo $PWD $V`))
		requireRefused(t, rig, "sh bad.sh", "/root/bad.sh, line 2: there are no conditionals")
		require.Contains(t, filesIn(rig, "/root"), "bad.sh")
		requireRefused(t, rig, "echo 'x = 1' > a.lua; ./a.lua", "Run it with: lua /root/a.lua")
	})
}

func TestHelpCoversEveryCommandAndSoDoesTheManual(t *testing.T) {
	manual, err := os.ReadFile(testenv.Path("docs", "shell.md"))
	require.NoError(t, err)
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		names, _, _ := strings.Cut(rig.Shell("help"), "\n\n")
		require.Greater(t, len(strings.Fields(names)), 50)
		for name := range strings.FieldsSeq(names) {
			require.Regexp(t, `^\Q`+name+`\E.*\n    [A-Z].*\n$`, rig.Shell("help '"+name+"'"))
			assert.True(t, regexp.MustCompile("`\\Q"+name+"\\E[` ]").Match(manual), "docs/shell.md lacks %s", name)
		}
	})
}

func TestSystemCommands(t *testing.T) {
	withDial(t, claw.Options{Version: "1.2.3", ArenaBytes: 64 << 10}, func(t *testing.T, rig *clawtest.Rig) {
		require.Equal(t, "agent-dial 1.2.3 virtual\narena: 64 KB free\nonline\n", rig.Shell("uname -a; free; wifi"))
		require.Equal(t, "Sat 2000-01-01 00:00 UTC\n946684800\n", rig.Shell("date; date +%s"))
		began := time.Now()
		rig.Shell("sleep 61.25")
		require.Equal(t, 61250*time.Millisecond, time.Since(began))
		require.Equal(t, "ls is built in\n", rig.Shell("which ls"))
		requireRefused(t, rig, "sleep 1m", "usage: sleep SECONDS")
		requireRefused(t, rig, "wifi scan", "no radio")
		requireRefused(t, rig, "vi a", "needs a terminal")
	})
}
