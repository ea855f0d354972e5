package web

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/limits"
)

func TestMarkdownThatWouldBeSlowStaysPlain(t *testing.T) {
	for _, piece := range []string{"![[]()", "> ", "- "} {
		require.NotEmpty(t, renderMarkdown(strings.Repeat(piece, 100)+"a"))
		require.Zero(t, len(renderMarkdown(strings.Repeat(piece, 20_000)+"a")), piece)
	}
}

// BenchmarkMarkdown renders the longest answers of the shapes that make parsers slow.
func BenchmarkMarkdown(b *testing.B) {
	for _, piece := range []string{"Some **words** and `code`.\n\n", "[", "[a](", "*a ", "> ", "- ", "`a`` ", "<", "|a", "*a_ ", "![[]()", "~a "} {
		b.Run(piece, func(b *testing.B) {
			text := strings.Repeat(piece, limits.AnswerBytes/len(piece))
			for b.Loop() {
				renderMarkdown(text)
			}
		})
	}
}
