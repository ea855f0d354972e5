//go:build cgo

package lua_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine/claw"
)

// work counts what a line asks of storage, with N files, lines or repeats. A call counts as much as 64 bytes.
func work(t *testing.T, line string, n int) (total int) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, "echo %04d,a,b\n", i*7919%n)
			d.Files.Put(fmt.Sprintf("/root/d/f%d", i), "x")
			d.Files.Put(fmt.Sprintf("/root/tree/%d/f", i), "x")
		}
		d.Files.Put("/root/f", text.String())
		d.Files.Cost()
		outcome := d.TryShell(strings.ReplaceAll(line, "N", fmt.Sprint(n)), "")
		require.Zero(t, outcome.Status, "%s: %s", line, outcome.Err)
		cost := d.Files.Cost()
		total = 64*(cost.Opens+cost.Stats+cost.Listed) + cost.Read + cost.Written
	})
	return total
}

func TestTenTimesTheInputIsAboutTenTimesTheStorageWork(t *testing.T) {
	for _, line := range []string{
		"ls -l d", "echo d/*00", "find tree -name x", "du tree", "cp -r d e", "cp -r tree e", "mv d e", "rm -r d tree",
		"cat f > g", "cat f >> f", "head -n N f", "tail f", "wc f", "crc32 f", "grep 1 f", "sed -i s/a/b/g f", "sort f | uniq -c",
		"cut -d , -f 2 f", "tr a b < f", "gzip f; gunzip f.gz", "sh f", `sed 's/$/ >> g/' f > s; sh s`,
		`lua -e 'for i = 1, N do breezy.write_file("log", "a line of some length\n", true) end'`,
		`lua -e 'for i = 1, N do breezy.write_file("e/" .. i, "x") end'`,
		`lua -e 'for i = 1, N do breezy.read_file("f", i, 10) end'`,
		`lua -e 'for _, f in ipairs(breezy.listdir("d")) do breezy.stat("d/" .. f) breezy.rename("d/" .. f, "g") breezy.remove("g") end'`,
		`lua -e 'for i = 1, N do breezy.mkdir("m/" .. i) breezy.exists("m/" .. i) end'`,
	} {
		small, large := work(t, line, 40), work(t, line, 400)
		assert.Less(t, large, 20*small, line) // A cost that grew with the square would be near 100 times.
	}
}
