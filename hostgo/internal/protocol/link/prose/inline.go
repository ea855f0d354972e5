package prose

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// An ink mark sets the colour of what follows it in its block. These code points are reserved for such private use.
const (
	inkPlain  = "\uFDD0"
	inkStrong = "\uFDD1"
	inkCode   = "\uFDD2"
)

// wrappedColumn is the length from which a source line that ends in mid-sentence is taken to have been wrapped.
const wrappedColumn = 60

// Bare returns a block's text without its ink marks.
func (b Block) Bare() string { return withoutInks(b.Text, "") }

func withoutInks(s, instead string) string {
	for _, ink := range []string{inkPlain, inkStrong, inkCode} {
		s = strings.ReplaceAll(s, ink, instead)
	}
	return s
}

type pen struct {
	*converter
	out       strings.Builder
	ink       string
	lineStart int
}

func (c *converter) inline(block ast.Node) string {
	p := pen{converter: c, ink: inkPlain}
	p.spans(block, inkPlain)
	return p.out.String()
}

func (p *pen) write(s, ink string) {
	if s != "" && ink != p.ink {
		p.out.WriteString(ink)
		p.ink = ink
	}
	p.out.WriteString(withoutInks(s, "\uFFFD"))
}

func (p *pen) spans(parent ast.Node, ink string) {
	for node := range parent.Children() {
		switch node := node.(type) {
		case *ast.Text:
			p.write(unescape(node.Value.Str(p.source)), ink)
			if node.SoftLineBreak() || node.HardLineBreak() {
				p.endLine(node)
			}
		case *ast.CodeSpan:
			p.write(strings.ReplaceAll(node.Value.Str(p.source), "\n", " "), inkCode)
		case *ast.Link:
			p.link(node, node.Destination.Str(p.source), node.Title.Str(p.source), ink)
		case *ast.Image:
			p.link(node, node.Destination.Str(p.source), node.Title.Str(p.source), ink)
		default:
			p.spans(node, inkStrong)
		}
	}
}

func (p *pen) link(node ast.Node, address, title, ink string) {
	start := p.out.Len()
	p.spans(node, ink)
	if target := strings.TrimSpace(address + " " + title); p.whole && target != "" && withoutInks(p.out.String()[start:], "") != target {
		p.write(" ("+target+")", ink)
	}
}

// endLine keeps a line break unless it only wrapped a sentence, which the dial wraps in its own places.
func (p *pen) endLine(last *ast.Text) {
	line := p.out.String()[p.lineStart:]
	next, _ := last.NextSibling().(*ast.Text)
	inTable := strings.HasSuffix(line, "|") || next != nil && strings.HasPrefix(next.Value.Str(p.source), "|")
	if len(line) >= wrappedColumn && !endsClause(strings.TrimSuffix(line, ",")) && !inTable && !last.HardLineBreak() {
		p.out.WriteByte(' ')
	} else {
		p.out.WriteByte('\n')
	}
	p.lineStart = p.out.Len()
}

// unescape drops the backslash only before Markdown's own marks, so that a path or a pattern keeps its others.
func unescape(s string) string {
	for _, mark := range "*_`#|[]" {
		s = strings.ReplaceAll(s, `\`+string(mark), string(mark))
	}
	return s
}
