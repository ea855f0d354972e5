package toolcall

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"agentdial/hostgo/internal/protocol/limits"
)

const (
	contextLines = 3
	// partBytes is the most that the library compares at once, since it takes ten times the memory of its input.
	partBytes = 256 << 10
	// anchorTries is at how many places a longer text is searched for a line at which to split it.
	anchorTries = 64
)

// LineDiff returns the diff of two texts, as a protocol.FileEdit has it. It stops once it is too large for a request.
// The library anchors on unique lines, so it is quick on huge files and exact on those with many changes.
func LineDiff(before, after string) string {
	var out strings.Builder
	writeDiff(&out, before, after, 0)
	return out.String()
}

// writeDiff compares two parts that follow a number of skipped lines.
func writeDiff(out *strings.Builder, before, after string, skipped int) {
	start, end := commonEnds(before, after, contextLines)
	skipped += strings.Count(before[:start], "\n")
	before, after = before[start:len(before)-end], after[start:len(after)-end]
	if len(before)+len(after) <= partBytes {
		out.WriteString(unifiedDiff(string(diff.Diff("", []byte(before), "", []byte(after))), skipped))
		return
	}
	start, end = commonEnds(before, after, 0)
	removed, added := before[start:len(before)-end], after[start:len(after)-end]
	if i, j := anchor(removed, added); i > 0 {
		writeDiff(out, before[:start+i], after[:start+j], skipped)
		writeDiff(out, before[start+i:], after[start+j:], skipped+strings.Count(before[:start+i], "\n"))
		return
	}
	out.Grow(min(len(before)+len(after)+strings.Count(before, "\n")+strings.Count(after, "\n"), limits.RequestBytes) + limits.ExcerptBytes)
	out.WriteString(hunkLine(skipped + 1))
	for i, part := range []string{before[:start], removed, added, before[len(before)-end:]} {
		for line := range strings.Lines(part) {
			if out.Len() <= limits.RequestBytes {
				out.WriteByte(" -+ "[i])
				out.WriteString(endLine(line))
			}
		}
	}
}

// commonEnds returns the lengths of the whole lines that both texts start and end with, less some lines of context.
func commonEnds(before, after string, context int) (start, end int) {
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for start+end < min(len(before), len(after)) && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	for range context + 1 {
		start = max(strings.LastIndexByte(before[:start], '\n'), 0)
		_, tail, _ := strings.Cut(before[len(before)-end:], "\n")
		end = len(tail)
	}
	if start > 0 {
		start++
	}
	return start, end
}

// anchor returns where a line starts that each text has once, or zeros. It looks from the middle onwards.
func anchor(before, after string) (inBefore, inAfter int) {
	for try := range anchorTries {
		place := len(before) * ((try + anchorTries/2) % anchorTries) / anchorTries
		line, _, _ := strings.Cut(before[strings.LastIndexByte(before[:place], '\n')+1:], "\n")
		if line = "\n" + line + "\n"; strings.Count(after, line) == 1 && strings.Count(before, line) == 1 {
			return strings.Index(before, line) + 1, strings.Index(after, line) + 1
		}
	}
	return 0, 0
}

// unifiedDiff returns the unified diff of one file in the form of LineDiff. Its line numbers leave out the skipped
// lines at the start.
func unifiedDiff(unified string, skipped int) string {
	var out strings.Builder
	out.Grow(len(unified))
	inHeader := true
	for line := range strings.Lines(unified) {
		if inHeader = inHeader && !strings.HasPrefix(line, "@@ -"); inHeader {
			continue
		}
		switch line[0] {
		case '\\':
			continue // It only says that the last line has no line break.
		case '@':
			var start int
			_, _ = fmt.Sscanf(line, "@@ -%d", &start)
			line = hunkLine(start + skipped)
		}
		out.WriteString(line)
	}
	return out.String()
}

// hunkLine returns what comes before a hunk, unless that is at the top of its file.
func hunkLine(number int) string {
	if number <= 1 {
		return ""
	}
	return fmt.Sprintf("@ line %d\n", number)
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
