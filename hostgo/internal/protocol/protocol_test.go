package protocol

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/limits"
)

func TestEncode(t *testing.T) {
	require.Equal(t, `{"t":"ok"}`, string(Encode(OK{})))
	require.Equal(t, `{"t":"toast","text":"a && <b>\n"}`, string(Encode(Toast{Text: "a && <b>\n"})))
}

func TestDecodeSaysWhatIsWrong(t *testing.T) {
	nested := func(depth int) string {
		return `{"t":"bye","x":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	for line, want := range map[string]string{
		`hello`:                           "one JSON object",
		`["t"]`:                           "one JSON object",
		`null`:                            "one JSON object",
		`{"t":1}`:                         "one JSON object",
		`{"t":"bye"} {}`:                  "one JSON object",
		`{"t":"answer"}`:                  `unknown message type "answer"`,
		`{"t":"hello","pid":"7"}`:         `"pid" has the wrong type`,
		"{\"t\":\"bye\",\"id\":\"\xff\"}": "not UTF-8",
		nested(limits.JSONDepth + 1):      "nested more than 32 deep",
	} {
		_, err := FromAdapter.Decode([]byte(line))
		require.ErrorContains(t, err, want, line)
	}
	for _, line := range []string{nested(limits.JSONDepth), `{"t":"bye","x":"\"` + strings.Repeat("[", 99) + `"}`} {
		_, err := FromAdapter.Decode([]byte(line))
		require.NoError(t, err, line)
	}
}
