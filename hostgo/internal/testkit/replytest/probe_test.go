package replytest

import (
	"encoding/json"
	"os"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "replytest"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

var (
	sanitized = sync.OnceValues(func() (string, error) {
		return Build(scratch, "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
	})
	plain = sync.OnceValues(func() (string, error) { return Build(scratch) })
)

// start runs the parser under ASan and UBSan. Without them the tests still run, and TestSanitizersAreInUse says so.
func start(t testing.TB) *Probe {
	t.Helper()
	program, err := sanitized()
	if err != nil {
		program, err = plain()
	}
	require.NoError(t, err)
	return Start(t, program)
}

func TestSanitizersAreInUse(t *testing.T) {
	if _, err := sanitized(); err != nil {
		t.Log(err)
		testenv.Lacks(t, "the C compiler's ASan and UBSan runtimes")
	}
}

type record struct {
	Type, From, Text, ID, Name, Arguments, Signature, Data, Format string
	Index                                                          int
}

func recordsOf(t testing.TB, lines string) (records []record) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var r record
		decoder := json.NewDecoder(strings.NewReader(line))
		decoder.DisallowUnknownFields()
		require.NoError(t, decoder.Decode(&r), line)
		records = append(records, r)
	}
	return records
}

// parse checks what holds for any body, and returns the records before the end record.
func parse(t testing.TB, probe *Probe, job Job) (Outcome, []record) {
	t.Helper()
	outcome, _ := probe.Parse(t, job)
	require.True(t, utf8.ValidString(string(outcome.Records)))
	lines, closed := strings.CutSuffix(string(outcome.Records), "{\"type\":\"end\"}\n")
	require.True(t, closed)
	records := recordsOf(t, lines)
	var text strings.Builder
	for _, r := range records {
		switch r.Type {
		case "text":
			text.WriteString(r.Text)
		case "call":
			require.Equal(t, "whole", Verdicts[outcome.Verdict])
			require.Regexp(t, `^[\w-]{1,63}$`, r.Name)
			require.True(t, r.ID != "" && len(r.ID) < 64, r.ID)
			require.True(t, json.Valid([]byte(r.Arguments)) && r.Arguments[0] == '{', r.Arguments)
		}
	}
	require.Equal(t, text.String(), string(outcome.Said))
	return outcome, records
}

// parseAnyhow also checks that the size of the reads changes nothing but the order of a long record's members.
func parseAnyhow(t testing.TB, probe *Probe, dialect, body string, chunks ...int) (Outcome, []record) {
	t.Helper()
	outcome, records := parse(t, probe, Job{Dialect: dialect, Body: body, Chunk: len(body)})
	for _, chunk := range chunks {
		split, _ := probe.Parse(t, Job{Dialect: dialect, Body: body, Chunk: chunk})
		if split.Records != outcome.Records {
			require.Equal(t, recordsOf(t, string(outcome.Records)), recordsOf(t, string(split.Records)), "with Chunk %d", chunk)
			split.Records = outcome.Records
		}
		require.Equal(t, outcome, split, "with Chunk %d", chunk)
	}
	return outcome, records
}

var manyChunks = []int{1, 2, 3, 5, 7, 64, 512, -1, -2, -3, -4, -5}
