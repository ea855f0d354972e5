package web

import (
	"strings"
	"testing"

	"agentdial/hostgo/internal/protocol/limits"
)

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
