package link

import (
	"fmt"
	"strings"
)

// diffLine is a line of a diff, after its sign.
type diffLine struct {
	sign   byte // +, -, @, a space for context, or zero for a line that had none of those
	text   string
	number int // in the old file; zero if the diff does not say
}

func (l diffLine) changes() bool { return l.sign == '+' || l.sign == '-' }

// parseDiff folds each hunk's heading into the numbers of its lines, and leaves an empty @ line in its place.
func parseDiff(diff string) (lines []diffLine) {
	number := 0
	for line := range strings.Lines(diff) {
		parsed := diffLine{line[0], strings.TrimSuffix(line[1:], "\n"), number}
		switch parsed.sign {
		case '@':
			parsed.text, number = hunkStart(parsed.text)
		case ' ', '-':
			number += min(number, 1)
		case '+':
		default:
			parsed.sign, parsed.text = 0, strings.TrimSuffix(line, "\n")
		}
		lines = append(lines, parsed)
	}
	return lines
}

// hunkStart returns what a heading says besides its numbers, and the hunk's first line or zero.
func hunkStart(heading string) (rest string, number int) {
	if _, err := fmt.Sscanf(heading, " line %d", &number); err == nil && heading == fmt.Sprint(" line ", number) {
		return "", number
	}
	numbers, rest, closed := strings.Cut(heading, " @@")
	if _, err := fmt.Sscanf(numbers, "@ -%d", &number); err == nil && closed && strings.Trim(numbers, "@ -+,0123456789") == "" {
		return rest, number
	}
	return heading, 0
}

// tightDiff returns a diff with one line of context around each change, and without the indentation that all the lines
// of a hunk share.
func tightDiff(diff string) string {
	lines := parseDiff(diff)
	hasChanges := strings.Contains("\n"+diff, "\n+") || strings.Contains("\n"+diff, "\n-")
	var out []string
	var hunk []diffLine
	heading := ""
	finish := func() {
		if len(hunk) > 0 && hunk[0].number > 1 {
			heading = fmt.Sprint(" line ", hunk[0].number, heading)
		}
		if heading != "" || len(hunk) > 0 && len(out) > 0 && out[len(out)-1][0] != '@' {
			out = append(out, "@"+heading)
		}
		indent := sharedIndent(hunk)
		for _, line := range hunk {
			out = append(out, string(max(line.sign, ' '))+strings.TrimPrefix(line.text, indent))
		}
		hunk, heading = nil, ""
	}
	for i, line := range lines {
		near := i > 0 && lines[i-1].changes() || i+1 < len(lines) && lines[i+1].changes()
		switch {
		case line.sign == '@':
			finish()
			heading = line.text
		case line.sign != ' ' || near || !hasChanges:
			hunk = append(hunk, line)
		case len(hunk) > 0:
			finish()
		}
	}
	finish()
	return strings.Join(out, "\n")
}

// sharedIndent returns the indentation that a hunk can do without. One that only adds has nothing to be compared with,
// and a changed line of blanks keeps one of them, so that it differs from an empty line.
func sharedIndent(hunk []diffLine) (shared string) {
	first, compared := true, false
	for _, line := range hunk {
		indent := line.text[:len(line.text)-len(strings.TrimLeft(line.text, " \t"))]
		if indent == line.text {
			if indent == "" || !line.changes() {
				continue
			}
			indent = indent[:len(indent)-1]
		}
		if compared = compared || line.sign != '+'; first {
			shared, first = indent, false
		}
		for !strings.HasPrefix(indent, shared) {
			shared = shared[:len(shared)-1]
		}
	}
	if !compared {
		return ""
	}
	return shared
}
