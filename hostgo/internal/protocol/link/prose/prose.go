// Package prose turns an agent's Markdown into the blocks that a dial can set. Only marks are dropped: addresses, HTML
// and link definitions stay as text, so that a plan cannot hold words that its card does not show.
package prose

import (
	"fmt"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// Kind is the tag of a block's record in a card.
type Kind rune

// The kinds of block.
const (
	Paragraph Kind = 'P'
	Heading   Kind = 'S'
	Item      Kind = 'L' // Its text starts with its indent, its bullet or number, and a space.
	Code      Kind = 'C' // Its text is verbatim.
)

// Block is a paragraph or the like. Outside Code, its text has ink marks.
type Block struct {
	Kind Kind
	Text string
}

const deepestIndent = 3

var markdown = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 900)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized[parser.InlineParser](stars{parser.NewEmphasisParser()}, 300)))
})

// stars parses emphasis, but leaves underscores alone, and the stars of a glob or a product: __init__.py, src/**/*.go.
type stars struct{ parser.InlineParser }

func (stars) Trigger() []byte { return []byte{'*'} }

func (s stars) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	line, segment := block.PeekLine()
	run := 0
	for run < len(line) && line[run] == '*' {
		run++
	}
	after := string(line[run:min(run+2, len(line))]) + "  "
	var before byte
	if segment.Start > 0 {
		before = block.Source()[segment.Start-1]
	}
	inWord := util.IsAlphaNumeric(before) && util.IsAlphaNumeric(after[0])
	if !inWord && before != '/' && after[0] != '/' && (after[0] != '.' || !util.IsAlphaNumeric(after[1])) {
		return s.InlineParser.Parse(parent, block, context)
	}
	block.Advance(run)
	return ast.NewText(text.NewSingleLineValueFromSegment(segment.WithStop(segment.Start+run), block.Decoder()))
}

// Blocks returns the blocks of a text.
func Blocks(source string) []Block { return convert(source, true) }

// Joined returns a text as one Paragraph's, with a line for each block.
func Joined(source string) string {
	var lines []string
	for _, block := range Blocks(source) {
		if block.Kind == Code {
			block.Text = inkCode + withoutInks(block.Text, "\uFFFD") + inkPlain
		}
		lines = append(lines, block.Text)
	}
	return strings.Join(lines, "\n")
}

// Line returns the words of a text as one line for a tile, without inks, bullets or the addresses of links.
func Line(source string) string {
	var parts []string
	for _, block := range convert(source, false) {
		part := strings.TrimSpace(block.Bare())
		if block.Kind == Item {
			_, part, _ = strings.Cut(part, " ")
		}
		// Headings and items end with their line, and would otherwise run into what follows.
		if (block.Kind == Heading || block.Kind == Item) && part != "" && !endsClause(part) {
			part += "."
		}
		parts = append(parts, part)
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func endsClause(s string) bool { return strings.TrimRight(s, ".:;,!?。！？：") != s }

type converter struct {
	source []byte
	whole  bool // Addresses are kept.
	blocks []Block
	bullet string // what the next block starts with
}

func convert(source string, whole bool) []Block {
	c := converter{source: []byte(source), whole: whole}
	c.children(markdown().Parse(c.source), 0)
	return c.blocks
}

func (c *converter) add(kind Kind, content string) {
	switch {
	case c.bullet != "" && kind != Code:
		kind, content = Item, c.bullet+content
	case c.bullet != "":
		c.blocks = append(c.blocks, Block{Item, c.bullet})
	}
	if c.bullet = ""; content != "" {
		c.blocks = append(c.blocks, Block{kind, content})
	}
}

func (c *converter) children(parent ast.Node, depth int) {
	for node := range parent.Children() {
		switch node := node.(type) {
		case *ast.Heading:
			c.add(Heading, c.inline(node))
		case *ast.Paragraph:
			c.paragraph(c.inline(node))
		case *ast.CodeBlock:
			if info := strings.TrimSpace(node.Info.Str(c.source)); c.whole && !isLanguage(info) {
				c.add(Code, info)
			}
			c.add(Code, strings.TrimRight(node.Value.Str(c.source), "\r\n"))
		case *ast.List:
			c.list(node, depth)
		default:
			c.children(node, depth)
		}
	}
}

// isLanguage reports whether what follows a code fence is too short to say more than that.
func isLanguage(info string) bool {
	return len(info) <= len("typescript") && !strings.ContainsFunc(info, func(r rune) bool { return r < 'a' || r > 'z' })
}

func (c *converter) list(list *ast.List, depth int) {
	number := list.Start
	for item := range list.Children() {
		c.add(Paragraph, "") // An item that starts with a list keeps its own bullet.
		c.bullet = strings.Repeat("   ", min(depth, deepestIndent))
		if list.Marker == '.' || list.Marker == ')' {
			c.bullet += fmt.Sprintf("%d. ", number)
		} else {
			c.bullet += "• "
		}
		c.children(item, depth+1)
		c.add(Paragraph, "")
		number++
	}
}

// paragraph makes each row of a table an item, as no dial is wide enough for columns.
func (c *converter) paragraph(content string) {
	start := strings.Index("\n"+content, "\n|")
	if start < 0 {
		c.add(Paragraph, content)
		return
	}
	c.add(Paragraph, strings.TrimSuffix(content[:start], "\n"))
	separator := map[bool]string{true: " | ", false: ", "}[c.whole]
	for row := range strings.Lines(content[start:]) {
		if !strings.HasPrefix(row, "|") {
			c.add(Paragraph, strings.TrimSpace(row))
		} else if strings.Trim(row, "|-: \n") != "" {
			cells := strings.Split(strings.Trim(row, "| \n"), " | ")
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			c.add(Item, "• "+strings.Join(cells, separator))
		}
	}
}
