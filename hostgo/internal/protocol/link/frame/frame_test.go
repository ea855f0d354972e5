package frame_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/testkit/frametest"
)

func TestVectorsHoweverTheyAreSplit(t *testing.T) {
	frametest.Each(t, func(t *testing.T, v frametest.Vector) {
		for _, size := range []int{1, 2, 7, len(v.Stream) + 1} {
			var decoder frame.Decoder
			var got []frame.Frame
			for chunk := range slices.Chunk(v.Stream, size) {
				got = append(got, decoder.Feed(chunk)...)
			}
			require.Equal(t, v.Want, frametest.Result{Frames: got, Discarded: decoder.Discarded, Corrupt: decoder.Corrupt})
		}
		if v.Encodes {
			encoded, err := frame.Encode(v.Want.Frames[0].Type, v.Want.Frames[0].Payload)
			require.NoError(t, err)
			require.Equal(t, v.Stream, encoded)
		}
	})
}

func TestEncodeRefusesTooMuch(t *testing.T) {
	_, err := frame.Encode(frame.PCM, make([]byte, limits.FramePayloadBytes+1))
	require.ErrorContains(t, err, "8192 bytes at most")
}

func TestAbandonFreesASwallowedFrame(t *testing.T) {
	long, _ := frame.Encode(frame.PCM, make([]byte, 100))
	short, _ := frame.Encode(frame.Log, []byte("hi"))
	var decoder frame.Decoder
	require.Empty(t, decoder.Feed(append(long[:10], short...)))
	require.True(t, decoder.Pending())
	require.Equal(t, []frame.Frame{{Type: frame.Log, Payload: []byte("hi")}}, decoder.Abandon())
	require.Equal(t, 10, decoder.Discarded)
	require.False(t, decoder.Pending())
}
