package replytest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/modeltest"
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

func TestOnlyALongReplyInAnOddOrderNeedsScratchStorage(t *testing.T) {
	probe, long := start(t), prose(10_000)
	for body, want := range map[string]string{
		callPiece(0, `{"a":`+quote(long)+"}"):                                              "whole",
		callPiece(0, `{"a":`) + callPiece(1, `{"b":`+quote(long)+"}") + callPiece(0, "1}"): "unstored",
	} {
		outcome, _ := parse(t, probe, Job{Dialect: "openai", Body: body + callsEnd, Chunk: 512, Room: 1})
		assert.Equal(t, want, Verdicts[outcome.Verdict])
	}
}

// The sizes put the moment at which the parser's memory is full at every kind of place in a reply.
func TestAReplyOfAnySizeIsWrittenAsItArrives(t *testing.T) {
	t.Parallel()
	probe, random := start(t), rand.New(rand.NewPCG(2, 2))
	some := func() int { return []int{20, 3500, 9000}[random.IntN(3)] + random.IntN(600) }
	for round := range 60 {
		reply := modeltest.Reply{Thinking: prose(some()), Text: prose(some()), SignatureBytes: some(), OutOfTokens: round%7 == 0}
		for range random.IntN(3) {
			reply.Calls = append(reply.Calls, modeltest.Call{Name: "write_file", Arguments: `{"a":` + quote(prose(some())) + "}"})
		}
		dialect := []string{"anthropic", "openai", "responses", "gemini", "ollama"}[round%5]
		body := modeltest.Stream(dialect, reply)
		outcome, records := parse(t, probe, Job{Dialect: dialect, Body: body, Chunk: 512 - random.IntN(100), Room: 1})
		var calls []modeltest.Call
		for _, r := range records {
			if r.Type == "call" {
				calls = append(calls, modeltest.Call{Name: r.Name, Arguments: r.Arguments})
			}
		}
		want := "whole"
		if reply.OutOfTokens {
			want, reply.Calls = "cut short", nil
		}
		require.Equal(t, want, Verdicts[outcome.Verdict], "round %d, %s", round, dialect)
		require.Equal(t, reply.Text, string(outcome.Said))
		require.Equal(t, reply.Calls, calls)

		_, reordered := parse(t, probe, Job{Dialect: dialect, Body: shuffled(body, uint64(round)), Chunk: 500})
		require.Equal(t, records, reordered, "round %d, %s, with its members in any order", round, dialect)
	}
}

func TestPiecesThatComeAfterTheirRecordWasClosed(t *testing.T) {
	probe, long := start(t), prose(10_000)
	delta := func(member, text string) string {
		return fmt.Sprintf(`data: {"choices":[{"delta":{%q:%s}}]}`+"\n\n", member, quote(text))
	}
	_, records := parse(t, probe, Job{Dialect: "openai", Chunk: 512, Body: delta("reasoning", "One") + delta("content", long) +
		delta("reasoning", "Two") + delta("content", "End") + callsEnd})
	assert.Equal(t, []record{
		{Type: "thinking", From: "here", Name: "reasoning", Text: "One"},
		{Type: "text", Text: long + "End"},
		{Type: "thinking", From: "here", Name: "reasoning", Text: "Two"},
	}, records)

	second := strings.Replace(callPiece(1, `{"a":`+quote(long)+"}"), `"index":1`, `"index":1,"id":"b"`, 1)
	for late, want := range map[string]string{"\n": "whole", "}": "garbled"} {
		outcome, _ := parse(t, probe, Job{Dialect: "openai", Chunk: 512, Body: callPiece(0, "{}") + second + callPiece(0, late) + callsEnd})
		assert.Equal(t, want, Verdicts[outcome.Verdict])
	}
}

func TestThinkingThatComesUnderBothNamesIsKeptOnce(t *testing.T) {
	event := `data: {"choices":[{"delta":{"reasoning":"Hm. ","reasoning_content":"Hm. "}}]}` + "\n\n"
	outcome, records := parse(t, start(t), Job{Dialect: "openai", Chunk: 512, Room: 1, Body: strings.Repeat(event, 2000) + callPiece(0, "{}") + callsEnd})
	assert.Equal(t, "whole", Verdicts[outcome.Verdict])
	assert.Equal(t, []string{strings.Repeat("Hm. ", 2000), "call"}, []string{records[0].Text, records[1].Type})
}
