package replytest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

type recordedCall struct {
	ID, Name string
	Args     any // nil if they were cut off
}

type recordedSignature struct {
	Length int
	SHA256 string
}

type recordedReply struct {
	Text, Refusal, Thinking string
	ToolCalls               []recordedCall `json:"tool_calls"`
	Signatures              []recordedSignature
	StopReason              string `json:"stop_reason"`
	EndMarker               bool   `json:"end_marker"`
	Error                   *struct {
		Code                               any
		Type, Status, Message, BlockReason string
	}
}

func asRecorded(t *testing.T, outcome Outcome, records []record) recordedReply {
	reply := recordedReply{StopReason: outcome.Stop, EndMarker: outcome.Ended, ToolCalls: []recordedCall{}, Signatures: []recordedSignature{}}
	for _, r := range records {
		switch r.Type {
		case "text":
			reply.Text += r.Text
		case "thinking":
			reply.Thinking += r.Text
		case "call":
			call := recordedCall{Name: r.Name}
			if !strings.HasPrefix(r.ID, "local_") {
				call.ID = r.ID
			}
			require.NoError(t, json.Unmarshal([]byte(r.Arguments), &call.Args))
			reply.ToolCalls = append(reply.ToolCalls, call)
		}
		if secret := r.Signature + r.Data; secret != "" {
			reply.Signatures = append(reply.Signatures, recordedSignature{len(secret), fmt.Sprintf("%x", sha256.Sum256([]byte(secret)))})
		}
	}
	return reply
}

// checkVerdict checks how a reply ended, and returns what is expected of the rest in the parser's terms.
func checkVerdict(t *testing.T, want recordedReply, outcome Outcome) recordedReply {
	verdict := "whole"
	switch failure := want.Error; {
	case failure != nil && failure.BlockReason != "":
		verdict, want.StopReason = "withheld", failure.BlockReason
	case failure != nil:
		verdict = "error"
		assert.Equal(t, fmt.Sprint(failure.Code), outcome.ErrorCode)
		assert.Equal(t, cmp.Or(failure.Type, failure.Status), outcome.ErrorType)
		assert.Equal(t, failure.Message[:min(len(failure.Message), 239)], outcome.Message)
	case slices.Contains([]string{"max_tokens", "length"}, want.StopReason):
		verdict, want.ToolCalls = "cut short", []recordedCall{}
	}
	assert.Equal(t, verdict, Verdicts[outcome.Verdict])
	want.Text, want.Refusal, want.Error = want.Text+want.Refusal, "", nil
	return want
}

// These are real services' replies, as other projects recorded them.
func TestRecordings(t *testing.T) {
	dir := testenv.NeedOutsideData(t, "streams")
	text, err := os.ReadFile(filepath.Join(dir, "index.json"))
	require.NoError(t, err)
	var index struct {
		Streams []struct {
			File, Wire string
			Expected   recordedReply
		}
	}
	require.NoError(t, json.Unmarshal(text, &index))
	require.NotEmpty(t, index.Streams)

	probe := start(t)
	chunks := slices.Clone(manyChunks)
	for chunk := range 64 {
		chunks = append(chunks, chunk, -chunk)
	}
	for _, stream := range index.Streams {
		t.Run(stream.File, func(t *testing.T) {
			recorded, err := os.ReadFile(filepath.Join(dir, stream.File))
			require.NoError(t, err)
			for _, body := range []string{string(recorded), shuffled(string(recorded), 1)} {
				outcome, records := parseAnyhow(t, probe, stream.Wire, body, chunks...)
				assert.Equal(t, checkVerdict(t, stream.Expected, outcome), asRecorded(t, outcome, records))
			}
		})
	}
}
