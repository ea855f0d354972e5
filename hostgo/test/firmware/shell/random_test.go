//go:build cgo

package shell_test

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
)

var rounds = flag.Int("rounds", 300, "random lines and runs of keys to try")

func TestNoLineLeavesAnythingOpenOrTouchesTheAgentsFiles(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(1, 2))}
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Set("pins", "none")
		own := filesIn(rig, "/claw")
		commands := strings.Fields("cat cp mv rm mkdir rmdir touch ls cd find du grep sed sort tr cut head tail uniq gzip gunzip sh . [ export exit echo echo")
		words := strings.Fields(`a a b b d d/a a.gz .. /claw - -r -n -c -d -f -i -E 1 ] * ? "" 'é' \ $A $1 ${ A=a ~ s/a*/&&/g s/ [ [a- > >> < 2>&1 >&2 #`)
		for range *rounds {
			var line string
			for range 1 + d.IntN(3) {
				line += d.one(commands...)
				for range d.IntN(4) {
					line += " " + d.one(words...)
				}
				line += d.one(" | ", " | ", "; ", " && ", " || ")
			}
			rig.Files.Put("/root/b", line+"true\n")
			rig.TryShell(line+"true", "some\ninput")
			require.Zero(t, rig.Files.OpenFiles(), line)
			require.Equal(t, own, filesIn(rig, "/claw"), line)
			require.NotContains(t, filesIn(rig, "/root"), ".draft0", line)
			rig.Shell("rm -rf b")
		}
	})
}

func TestViSurvivesAnyKeysAndWritesNothingUnasked(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(3, 4))}
	withDial(t, claw.Options{ArenaBytes: 8 << 10}, func(t *testing.T, rig *clawtest.Rig) {
		terminal := rig.Terminal(12, 5)
		keys := append(strings.Split("hjklwb0^$GgiaIAoOxrJDCpPdddcyyun39/é工\t\r\x7f\x1b\x1b\x1b", ""), up, down, left, right, forwardDelete, "\x1b[6~")
		for range *rounds / 10 {
			text := d.text() + d.one("", "\xe5\xb7")
			rig.Files.Put("/root/f", text)
			terminal.Type("vi f\r")
			for range 20 {
				terminal.Type(d.some(8, keys...))
			}
			require.Contains(t, terminal.Type("\x1b\x1b:q!\r"), "~ $ ")
			require.Equal(t, map[string]string{"f": text}, filesIn(rig, "/root"))
		}
	})
}
