package replytest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// prose never repeats, so that a piece in the wrong place shows, and has characters of every size.
func prose(size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintf(&text, "%d é温😀\"\n", i)
	}
	return text.String()
}

func TestEveryLongValueOfOneEventIsKept(t *testing.T) {
	long, signature := prose(250_000), strings.Repeat("Sig+/", 50_000)
	body := fmt.Sprintf(`data: {"ignored":%[1]s,"candidates":[{"content":{"parts":[{"text":%[1]s,"thought":true},{"text":%[1]s},`+
		`{"thoughtSignature":%[2]q,"functionCall":{"args":{"content":%[1]s},"name":"write_file","id":"w"}}]},"finishReason":"STOP"}]}`,
		quote(long), signature)
	require.Greater(t, len(body), 1<<20)

	_, records := parseAnyhow(t, start(t), "gemini", body, 1, -1)
	assert.True(t, assert.ObjectsAreEqual([]record{
		{Type: "thinking", From: "here", Text: long},
		{Type: "text", Text: long},
		{Type: "call", From: "here", ID: "w", Name: "write_file", Arguments: `{"content":` + quote(long) + "}", Signature: signature},
	}, records))
}

func callPiece(index int, arguments string) string {
	return fmt.Sprintf(`data: {"choices":[{"delta":{"tool_calls":[{"index":%d,"function":{"name":"f","arguments":%s}}]}}]}`+"\n\n",
		index, quote(arguments))
}

const callsEnd = `data: {"choices":[{"finish_reason":"tool_calls"}]}` + "\n\ndata: [DONE]\n\n"

// Arguments are copied with most escapes left as they are, and must mean the same however they were spelled and split.
func TestArgumentsKeepTheirMeaningWhateverTheirEscapes(t *testing.T) {
	spellings := []string{
		`a`, ` `, `n`, `u`, `/`, `\"`, `\\`, `\/`, `\n`, `\r`, `\t`, `\b`, `\f`, `\u0000`, `\u0022`, `\u005c`, `\u00e9`, `é`, `😀`,
		`\ud83d`, `\ude00`, "\uFFFD", "\x7f", strings.Repeat("long ", 14),
	}
	probe, random := start(t), rand.New(rand.NewPCG(1, 1))
	for range 200 {
		text := ""
		for range random.IntN(30) {
			text += spellings[random.IntN(len(spellings))]
		}
		arguments := fmt.Sprintf(`{"%s": ["%[1]s", {"k": 1}]}`, text)
		for dialect, body := range map[string]string{
			"openai": callPiece(0, arguments) + callsEnd,
			"ollama": `{"message":{"tool_calls":[{"function":{"arguments":` + arguments + `,"name":"\u0066"}}],"content":"a\nb"},"done":true}`,
		} {
			_, records := parseAnyhow(t, probe, dialect, body, 1, 3, -1)
			require.JSONEq(t, arguments, records[0].Arguments)
			require.NotRegexp(t, `(^|[^\\])(\\\\)*\\ud[89a-f]`, records[0].Arguments, "half of a surrogate pair")
			require.True(t, dialect == "openai" || records[1].Text == "a\nb")
		}
	}
}

func TestLongCallsMayAlternatePieceByPiece(t *testing.T) {
	body := callPiece(0, `{"a":"`) + callPiece(1, `{"b":"`)
	var want [2]string
	for i := range 2000 {
		piece := fmt.Sprint(i, "温")
		body += callPiece(i%2, piece)
		want[i%2] += piece
	}
	_, records := parseAnyhow(t, start(t), "openai", body+callPiece(0, `"}`)+callPiece(1, `"}`)+callsEnd, -1)
	require.Len(t, records, 2)
	assert.Equal(t, `{"a":"`+want[0]+`"}`, records[0].Arguments)
	assert.Equal(t, `{"b":"`+want[1]+`"}`, records[1].Arguments)
}

func TestThePartsOfAReplyAreLimited(t *testing.T) {
	probe := start(t)
	body := ""
	for i := range 64 {
		body += callPiece(i, "{}")
	}
	_, records := parseAnyhow(t, probe, "openai", body+callsEnd)
	assert.Len(t, records, 64)
	outcome, records := parseAnyhow(t, probe, "openai", body+callPiece(64, "{}")+callsEnd)
	assert.Equal(t, "crowded", Verdicts[outcome.Verdict])
	assert.Empty(t, records)
}

func TestOnlyALongReplyNeedsStorage(t *testing.T) {
	probe := start(t)
	for size, want := range map[int]string{1000: "whole", 10_000: "unstored"} {
		body := callPiece(0, `{"a":`+quote(prose(size))+"}") + callsEnd
		outcome, _ := parse(t, probe, Job{Dialect: "openai", Body: body, Chunk: 512, Room: 1})
		assert.Equal(t, want, Verdicts[outcome.Verdict])
	}
}
