package web

import (
	"strings"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

	"agentdial/hostgo/internal/protocol/limits"
)

// Past these, which no answer meant for a person reaches, the parser or the browser would take seconds.
const (
	mostBrackets = 4000
	mostTags     = 30_000
)

// renderMarkdown returns HTML, or "" if the text is to be shown as it is. The page builds its own elements from that
// HTML, and only a few kinds. There is no parser for raw HTML or for link definitions, so both stay in view as text.
func renderMarkdown(text string) string {
	if len(text) > limits.AnswerBytes || strings.Count(text, "[") > mostBrackets {
		return ""
	}
	reader := parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder(
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
			parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
			parser.NewBlockquoteParser(), parser.NewParagraphParser())...),
		parser.WithInlineParsers(inOrder(
			parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewEmphasisParser())...),
		parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser()),
	)
	writer := html.New(html.WithHardWraps(), html.WithExtensions(extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer()))
	var out strings.Builder
	if source := []byte(text); writer.Render(&out, source, reader.Parse(source)) != nil || strings.Count(out.String(), "<") > mostTags {
		return ""
	}
	return out.String()
}

func inOrder[T any](parsers ...T) (ranked []util.PrioritizedValue[T]) {
	for i, p := range parsers {
		ranked = append(ranked, util.Prioritized(p, 100*(i+1)))
	}
	return ranked
}
