// Package frametest reads the frame vectors that vectors/README.md describes, for the tests of both codecs.
package frametest

import (
	"encoding/hex"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/testkit/testenv"
)

// Result is what a new decoder makes of a stream.
type Result struct {
	Frames             []frame.Frame
	Discarded, Corrupt int
}

// Vector is a stream and its result.
type Vector struct {
	Name    string
	Stream  []byte
	Want    Result
	Encodes bool // the stream is also the encoding of its one frame
}

// Each runs a subtest for each of the project's vectors, and for each of ESPtember's where they are to hand.
func Each(t *testing.T, test func(*testing.T, Vector)) {
	each := func(t *testing.T, vectors []Vector) {
		for _, vector := range vectors {
			t.Run(vector.Name, func(t *testing.T) { test(t, vector) })
		}
	}
	t.Run("vectors", func(t *testing.T) { each(t, Vectors(t)) })
	t.Run("esptember", func(t *testing.T) { each(t, read(t, testenv.NeedOutsideData(t, "esptember", "dial_frame.txt"))) })
}

// Vectors returns the project's own vectors.
func Vectors(t testing.TB) []Vector {
	t.Helper()
	return read(t, testenv.Path("vectors", "frames.tsv"))
}

func read(t testing.TB, path string) (vectors []Vector) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && line[0] != '#' {
			vectors = append(vectors, parse(t, strings.Split(line, "\t")))
		}
	}
	require.NotEmpty(t, vectors, path)
	return vectors
}

func parse(t testing.TB, columns []string) Vector {
	bytes := func(text string) []byte {
		data, err := hex.DecodeString(text)
		require.NoError(t, err)
		return data
	}
	number := func(text string) int {
		n, err := strconv.Atoi(text)
		require.NoError(t, err)
		return n
	}
	if columns[0] == "encode" {
		require.Len(t, columns, 5)
		frames := []frame.Frame{{Type: frame.Type(number(columns[2])), Payload: bytes(columns[3])}}
		return Vector{Name: columns[1], Stream: bytes(columns[4]), Want: Result{Frames: frames}, Encodes: true}
	}
	require.Equal(t, "stream", columns[0])
	require.Len(t, columns, 6)
	want := Result{Discarded: number(columns[4]), Corrupt: number(columns[5])}
	for item := range strings.SplitSeq(columns[3], ",") {
		if kind, payload, ok := strings.Cut(item, ":"); ok {
			want.Frames = append(want.Frames, frame.Frame{Type: frame.Type(number(kind)), Payload: bytes(payload)})
		}
	}
	return Vector{Name: columns[1], Stream: bytes(columns[2]), Want: want}
}
