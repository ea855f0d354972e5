//go:build cgo

package lua_test

import (
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine/claw"
)

type page string

func (p page) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(p)))}, nil
}

// work counts what a line asks of storage and prints, with N files, lines or repeats. A call counts as much as 64 bytes.
// TEXT is the file f, which is the line's input too. What follows a carriage return is typed at a terminal.
func work(t *testing.T, line string, n int) (total int) {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, "echo %04d,a,b\n", i*7919%n)
	}
	text := lines.String()
	withLua(t, claw.Options{HTTP: page(text)}, func(t *testing.T, d desk) {
		for i := range n {
			d.Files.Put(fmt.Sprintf("/root/d/f%d", i), "x")
			d.Files.Put(fmt.Sprintf("/root/tree/%d/f", i), "x")
		}
		d.Files.Put("/root/f", text)
		d.Files.Cost()
		line = strings.NewReplacer("N", fmt.Sprint(n), "SUM", fmt.Sprintf("%08x %d", crc32.ChecksumIEEE([]byte(text)), len(text)),
			"TEXT", strings.ReplaceAll(text, "\n", "\r"), "PAGES", strings.Repeat(" ", n/23)).Replace(line)
		if command, keys, typed := strings.Cut(line, "\r"); typed {
			terminal := d.Terminal(80, 24)
			shown := terminal.Type(command+"; echo ended $?\r") + terminal.Type(keys) + terminal.Type("")
			require.Contains(t, shown, "ended 0", command)
			total = len(shown)
		} else {
			outcome := d.TryShell(line, text)
			require.Zero(t, outcome.Status, "%s: %s", line, outcome.Err)
			total = len(outcome.Out)
		}
		cost := d.Files.Cost()
		total += 64*(cost.Opens+cost.Stats+cost.Listed) + cost.Read + cost.Written
	})
	return total
}

func TestTenTimesTheInputIsAboutTenTimesTheWork(t *testing.T) {
	for _, line := range []string{
		"ls -l d", "echo d/*00", "find tree -name x", "du tree", "cp -r d e", "cp -r tree e", "mv d e", "rm -r d tree",
		"cat f > g", "cat f >> f", "head -n N f", "tail f", "wc f", "crc32 f", "grep 1 f", "sed -i s/a/b/g f", "sort f | uniq -c",
		"cut -d , -f 2 f", "tr a b < f", "gzip f; gunzip f.gz", "sh f", `sed 's/$/ >> g/' f > s; sh s`,
		"wget https://a.test/g", "receive SUM g .", "more f\rPAGES", "vi f\rNjNk/9,\rnNdduGoTEXT\x1b:wq\r",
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
