//go:build cgo

package shell_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client/shell"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

const gnuCases = 60 // for each command

type dice struct{ *rand.Rand }

func (d dice) one(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) some(most int, choices ...string) (text string) {
	for range d.IntN(most + 1) {
		text += d.one(choices...)
	}
	return text
}

// text has repeated, empty and long lines, numbers, CRs and wide characters, and may lack its last newline.
func (d dice) text() (text string) {
	line := ""
	for range d.IntN(30) {
		if d.IntN(3) > 0 {
			most := []int{2, 6, 6, 200}[d.IntN(4)]
			line = d.some(most, "a", "a", "b", "ab", "B", " ", "\t", ",", ",", ".", "*", "-", "0", "1", "10", "2.5", "é", "工", "\r")
		}
		text += line + "\n"
	}
	return strings.TrimSuffix(text, d.one("", "\n"))
}

func (d dice) pattern(extended bool) string {
	escape := map[bool]string{false: `\`}[extended]
	var alternatives []string
	for range 1 + d.IntN(5)/3 {
		alternative := d.one("", "", "^")
		for range 1 + d.IntN(3) {
			alternative += d.one("a", "b", "B", ",", ".", `\.`, `\*`, "é", "[ab]", "[^a,]", "[0-2]", "[]a-]", "[[:digit:] ]", `\s`)
			alternative += d.one("", "", "", "*", escape+"+", escape+"?")
		}
		alternatives = append(alternatives, alternative+d.one("", "", "$"))
	}
	return strings.Join(alternatives, escape+"|")
}

func (d dice) operands() string { return d.one(" a", " a b", " < a", " b - < a") }

func (d dice) count() string { return strconv.Itoa(d.IntN(14)) }

var gnuLines = map[string]func(d dice) string{
	"cat": func(d dice) string { return "cat" + d.operands() },
	"head": func(d dice) string {
		return "head " + d.one("-n ", "-c ", "-n") + d.count() + d.one(" a", " a b", " < a")
	},
	"tail": func(d dice) string {
		return "tail " + d.one("-n ", "-c ", "-n +", "-c +") + d.count() + d.one(" a", " a b", " < a")
	},
	"wc":   func(d dice) string { return "wc" + d.some(2, " -l", " -w", " -c") + d.operands() },
	"uniq": func(d dice) string { return "uniq" + d.some(2, " -c", " -d", " -u") + " a" },
	"sort": func(d dice) string { return "sort" + d.some(3, " -n", " -r", " -u") + d.operands() },
	"cut": func(d dice) string {
		return "cut " + d.one("", "-d, ", "-d ' ' ", "-d a ") + "-f " + d.one("1", "2", "3,1", "2-", "-2", "2-3,5") + d.operands()
	},
	"tr": func(d dice) string {
		return "tr " + d.one("ab xy", "a-z A-Z", "aab xyz", "0-9, _", "-d 'a\\n'", "-s 'a '", "-s ab ,", "-ds a b", "'[:lower:]' '[:upper:]'", "-d '\\r\\055'") + " < a"
	},
	"grep": func(d dice) string {
		dialect := d.one("", " -E", " -F")
		pattern := d.pattern(dialect == " -E")
		if dialect == " -F" {
			pattern = d.some(2, "a", ".", "*", "é")
		}
		return "grep" + dialect + d.some(2, " -i", " -v", " -n", " -c", " -l") + " " + shell.Quote(pattern) + d.one(" a", " a b")
	},
	"sed": func(d dice) string {
		dialect := d.one("", " -E")
		script := "s/" + d.pattern(dialect != "") + "/" + d.some(3, "x", "&", `\&`, `\n`, `\t`, `\/`, `\\`) + "/" + d.one("", "g", "gI")
		// GNU's sed steps over an empty match by one byte, even inside a character.
		return d.one("cat a", "cat a b") + " | tr -d '\\200-\\377' > c; sed" + dialect + " " + shell.Quote(script) + d.one(" c", " c c")
	},
}

// wc here does not pad its columns.
var padding = regexp.MustCompile(`(?m)^ +|( ) +`)

func TestTextCommandsAgreeWithGNUs(t *testing.T) {
	for name, compose := range gnuLines {
		t.Run(name, func(t *testing.T) {
			if version, _ := exec.Command(testenv.NeedProgram(t, name), "--version").Output(); !strings.Contains(string(version), "GNU") {
				testenv.Lacks(t, "GNU "+name)
			}
			d := dice{rand.New(rand.NewPCG(7, uint64(len(name))))}
			withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
				folder := t.TempDir()
				for range gnuCases {
					for _, file := range []string{"a", "b"} {
						text := d.text()
						rig.Files.Put("/root/"+file, text)
						require.NoError(t, os.WriteFile(filepath.Join(folder, file), []byte(text), 0o600))
					}
					line := compose(d)
					gnu := exec.Command("sh", "-c", line)
					gnu.Dir, gnu.Env = folder, []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8"}
					out, _ := gnu.Output() // Its status is compared.
					if name == "wc" {
						out = padding.ReplaceAll(out, []byte("$1"))
					}
					want := clawtest.Outcome{Out: string(out), Status: gnu.ProcessState.ExitCode()}
					require.Equal(t, want, rig.TryShell(line, ""), fmt.Sprintf("%s\non %q", line, filesIn(rig, "/root")))
				}
			})
		})
	}
}

func TestWhatTheTextCommandsLackIsRefusedAndNotMisread(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		for line, complaint := range map[string]string{
			`grep '\(a\)'`: "no groups", `grep -E 'a{2}'`: "no groups", `grep '\bx'`: "no groups", `grep '[a'`: "a pattern",
			`grep -r a`: "usage", "grep " + strings.Repeat("a", 63): "up to 62", `sed 2d`: "the one command", `sed 's/a/\1/'`: "no group",
			`sed s/a/b/2`: "the one command", `sed s//b/`: "the one command", `tr é e`: "ASCII", `tr z-a b`: "rising", `tr a`: "usage",
			`cut -f 0`: "usage", `cut -d ab -f 1`: "usage", `head -n -1`: "usage", `head -n`: "usage", `sort -k 2`: "usage", `uniq a b`: "usage",
		} {
			requireRefused(t, rig, line, complaint)
		}
	})
}
