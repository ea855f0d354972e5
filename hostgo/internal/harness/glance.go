package harness

import (
	"os"
	"regexp"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/redact"
)

// glanceBytes is far more than a tile shows, so a credential that this cut spoils lies beyond what the hub keeps.
const glanceBytes = 4096

// Discreet reports whether the person asked, with AGENT_DIAL_DETAIL=0, that tiles and rows tell nothing of the work.
func Discreet() bool { return os.Getenv("AGENT_DIAL_DETAIL") == "0" }

// Glance makes text fit to be left on a tile: one redacted line. It returns the plain words instead if the text is
// blank or the person is Discreet.
func Glance(text, plain string) string {
	line := strings.Join(strings.Fields(redact.Text(protocol.Prefix(text, glanceBytes))), " ")
	if line == "" || Discreet() {
		return plain
	}
	return line
}

// Recap turns a model's last message, which is Markdown, into a line for a tile.
func Recap(markdown string) string {
	return Glance(plainText(protocol.Prefix(markdown, glanceBytes)), "Done")
}

// plainText drops Markdown's marks and keeps its words. Code is kept as it is written.
func plainText(markdown string) string {
	ruling := regexp.MustCompile(`^[-*_=|: ]*$`)
	blockMark := regexp.MustCompile(`^(?:> ?)*(#{1,6} +|[-*+] +(?:\[[ xX]\] +)?|\d+[.)] +)?`)
	inlineMark := regexp.MustCompile("``(.+?)``|`([^`]+)`" + `|\\([\\*_#|\[\]])|!?\[([^\]]*)\]\([^)]*\)|` +
		`\*{2,3}([^\s*](?:.*?[^\s*])??)\*{2,3}|\B\*([^\s*](?:[^*]*[^\s*])?)\*\B|~~(.+?)~~|\b_([^\s_](?:[^_]*[^\s_])?)_\b`)

	var lines []string
	inCode := false
	for line := range strings.Lines(markdown) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			inCode = !inCode
		case inCode:
			lines = append(lines, line)
		case !ruling.MatchString(line):
			mark := blockMark.FindStringSubmatch(line)
			line = stripInline(inlineMark, line[len(mark[0]):])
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
