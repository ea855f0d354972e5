//go:build cgo

package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/modeltest"
	"agentdial/hostgo/internal/testkit/replytest"
)

// parseWhole feeds the parser as the agent does, 512 bytes at a time.
func parseWhole(b *testing.B, probe *replytest.Probe, dialect, body string) replytest.Cost {
	outcome, cost := probe.Parse(b, replytest.Job{Dialect: dialect, Body: body, Chunk: 512})
	require.Equal(b, "whole", replytest.Verdicts[outcome.Verdict])
	return cost
}

// oneEvent is a call with a script, whose arguments OpenAI's API escapes a second time.
func oneEvent(dialect string, size int) string {
	line := `    print(\"a line of the script\")\n`
	arguments := `{"content":"` + strings.Repeat(line, size/len(line)) + `"}`
	return modeltest.Stream(dialect, modeltest.Use("write_file", arguments))
}

func BenchmarkReplyParser(b *testing.B) {
	program, err := replytest.Build(b.TempDir(), "-O2")
	require.NoError(b, err)

	probe := replytest.Start(b, program)
	talk := modeltest.Reply{Thinking: strings.Repeat("Let me think. ", 70), Text: strings.Repeat("Here is a reply. ", 55)}
	talk.Calls = slices.Repeat([]modeltest.Call{{Name: "write_file", Arguments: `{"content":"` + talk.Text + `"}`}}, 8)
	for _, stream := range []struct{ what, dialect, body string }{
		{"Anthropic, token by token", "anthropic", modeltest.Stream("anthropic", talk)},
		{"OpenAI, token by token", "openai", modeltest.Stream("openai", talk)},
		{"Gemini, token by token", "gemini", modeltest.Stream("gemini", talk)},
		{"Responses, token by token", "responses", modeltest.Stream("responses", talk)},
		{"Ollama, token by token", "ollama", modeltest.Stream("ollama", talk)},
		{"a script in one 1 MB event", "gemini", oneEvent("gemini", 1<<20)},
		{"the same, escaped twice", "openai", oneEvent("openai", 1<<20)},
	} {
		var rates []float64
		for range 31 {
			rates = append(rates, float64(len(stream.body))/1e6/parseWhole(b, probe, stream.dialect, stream.body).Took.Seconds())
		}
		slices.Sort(rates)
		note("reply parser: "+stream.what, rates[len(rates)/2], "MB/s")
		if rates[len(rates)/2] < 100 {
			b.Errorf("the parser is under 100 MB/s on %s", stream.what)
		}
	}

	probe = replytest.Start(b, program, "stack")
	parseWhole(b, probe, "gemini", oneEvent("gemini", 1<<20)) // The first call of each library function takes the loader's stack.
	var peaks []float64
	for _, size := range []int{1 << 10, 1 << 20} {
		cost := parseWhole(b, probe, "gemini", oneEvent("gemini", size))
		peaks = append(peaks, float64(cost.StateBytes+cost.StackBytes)/1024)
		within(b, fmt.Sprintf("reply parser: state and stack, %d KB event", size>>10), peaks[len(peaks)-1], 12, "KB")
	}
	within(b, "reply parser: peak memory, 1 MB event to 1 KB", peaks[1]/peaks[0], 1.05, "x")
}
