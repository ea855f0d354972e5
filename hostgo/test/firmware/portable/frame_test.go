package portable

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/testkit/frametest"
)

// decodeWithC decodes a stream in pieces. If the line then goes quiet, the decoder abandons what it holds.
func decodeWithC(t *testing.T, d *driver, stream, pattern []byte, quiet bool) frametest.Result {
	var records []record
	for _, piece := range split(stream, pattern) {
		records = append(records, d.must(t, decode, piece)...)
	}
	if quiet {
		records = append(records, d.must(t, abandon, nil)...)
	}
	var counts struct{ Frames, Discarded, Corrupt uint32 }
	_, err := binary.Decode(join(d.must(t, endStream, nil)), binary.LittleEndian, &counts)
	require.NoError(t, err)
	result := frametest.Result{Discarded: int(counts.Discarded), Corrupt: int(counts.Corrupt)}
	for ; len(records) > 0; records = records[2:] {
		result.Frames = append(result.Frames, frame.Frame{Type: frame.Type(records[0].data[0]), Payload: records[1].data})
	}
	require.Len(t, result.Frames, int(counts.Frames))
	return result
}

func encodeWithC(t *testing.T, d *driver, f frame.Frame) []byte {
	return join(d.must(t, encode, append([]byte{byte(f.Type)}, f.Payload...)))
}

func TestFrameVectors(t *testing.T) {
	t.Parallel()
	d := sanitized(t)
	frametest.Each(t, func(t *testing.T, vector frametest.Vector) {
		for _, pattern := range splits {
			require.Equal(t, vector.Want, decodeWithC(t, d, vector.Stream, pattern, false), "split as %v", pattern)
		}
		if vector.Encodes {
			require.Equal(t, vector.Stream, encodeWithC(t, d, vector.Want.Frames[0]))
		}
	})
	require.Empty(t, encodeWithC(t, d, frame.Frame{Type: frame.PCM, Payload: make([]byte, limits.FramePayloadBytes+1)}))
}

// compareDecoders checks that the C finds what the Go finds, and that every byte is accounted for.
func compareDecoders(t *testing.T, d *driver, stream, pattern []byte) {
	var decoder frame.Decoder
	frames := decoder.Feed(stream)
	frames = append(frames, decoder.Abandon()...)
	want := frametest.Result{Frames: frames, Discarded: decoder.Discarded, Corrupt: decoder.Corrupt}
	got := decodeWithC(t, d, stream, pattern, true)
	require.Empty(t, cmp.Diff(want, got, cmpopts.EquateEmpty()), "%x split as %v (-Go +C)", stream, pattern)

	accounted := got.Discarded
	for _, f := range got.Frames {
		accounted += len(f.Payload) + frame.Overhead
	}
	require.Len(t, stream, accounted)
}

func FuzzFrameDecoder(f *testing.F) {
	for _, vector := range frametest.Vectors(f) {
		f.Add(vector.Stream, []byte{5, 200})
	}
	d := sanitized(f)
	f.Fuzz(func(t *testing.T, stream, pattern []byte) { compareDecoders(t, d, stream, pattern) })
}

func TestFrameDecodersAgreeOnDamagedStreams(t *testing.T) {
	t.Parallel()
	d, random := sanitized(t), rand.New(rand.NewPCG(1, 2))
	var streams []string
	for _, vector := range frametest.Vectors(t) {
		streams = append(streams, string(vector.Stream))
	}
	for range 300 {
		var stream []byte
		for range 1 + random.IntN(6) {
			stream = append(stream, damage(random, streams)...)
			stream = append(stream, pick(random, streams)...)
		}
		compareDecoders(t, d, stream, []byte{byte(random.Uint32()), 1, 255})
	}
}
