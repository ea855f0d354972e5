package dialview

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/redact"
)

// glance makes text fit for a tile: one redacted line. An excerpt is far more than any field shows, so a secret that
// its cut spoils lies beyond what is kept.
func glance(field protocol.Field, text string) string {
	return field.Cut(redact.Text(protocol.Prefix(text, limits.ExcerptBytes)))
}

// recap returns the adapter's own line for a turn, or else makes one from the answer.
func recap(turn hub.Turn) string {
	if turn.Recap != "" || turn.Answer == "" {
		return glance(link.Recap, turn.Recap)
	}
	return cmp.Or(glance(link.Recap, plainText(protocol.Prefix(turn.Answer, limits.ExcerptBytes))), "Done")
}

// markdownMarks are compiled on first use, so that a hook does not pay for them.
var markdownMarks = sync.OnceValue(func() (marks struct{ ruling, block, inline *regexp.Regexp }) {
	marks.ruling = regexp.MustCompile(`^[-*_=|: ]*$`)
	marks.block = regexp.MustCompile(`^(?:> ?)*(#{1,6} +|[-*+] +(?:\[[ xX]\] +)?|\d+[.)] +)?`)
	marks.inline = regexp.MustCompile("``(.+?)``|`([^`]+)`" + `|\\([\\*_#|\[\]])|!?\[([^\]]*)\]\([^)]*\)|` +
		`\*{2,3}([^\s*](?:.*?[^\s*])??)\*{2,3}|\B\*([^\s*](?:[^*]*[^\s*])?)\*\B|~~(.+?)~~|\b_([^\s_](?:[^_]*[^\s_])?)_\b`)
	return marks
})

// plainText drops Markdown's marks and keeps its words. Code is kept as it is written.
func plainText(markdown string) string {
	marks := markdownMarks()
	var lines []string
	inCode := false
	for line := range strings.Lines(markdown) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			inCode = !inCode
		case inCode:
			lines = append(lines, line)
		case !marks.ruling.MatchString(line):
			mark := marks.block.FindStringSubmatch(line)
			line = stripInline(marks.inline, line[len(mark[0]):])
			isRow := strings.HasPrefix(line, "|")
			if isRow {
				line = strings.ReplaceAll(strings.Trim(line, "| "), " | ", ", ")
			}
			// Headings, items and rows end with their line, and would otherwise run into what follows.
			if (mark[1] != "" || isRow) && strings.TrimRight(line, ".:;,!?。") == line {
				line += "."
			}
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, " ")
}

// stripInline replaces each marked span with its inside. The pattern's first groups are literal: code and escapes.
func stripInline(mark *regexp.Regexp, line string) string {
	const literalGroups = 3
	return mark.ReplaceAllStringFunc(line, func(span string) string {
		groups := mark.FindStringSubmatch(span)[1:]
		return strings.Join(groups[:literalGroups], "") + stripInline(mark, strings.Join(groups[literalGroups:], ""))
	})
}
