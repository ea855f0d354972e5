package protocol

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// closingBytes is how far from an answer's end its closing question may start.
	closingBytes = 4096
	// afterthoughtChars is the longest last paragraph that does not count as an answer to a question before it.
	afterthoughtChars = 80
	questionMarks     = "?？؟"
	closers           = "*_)\"'”’」』）"
)

// ClosingQuestion returns the end of an answer in Markdown from the paragraph that asks the person something, or
// nothing if it ends otherwise. A list of choices, a block of code or one short paragraph may follow the question.
func ClosingQuestion(markdown string) string {
	lines := strings.Split(strings.ToValidUTF8(markdown[max(0, len(markdown)-closingBytes):], ""), "\n")
	inCode, laterChars, laterParagraphs, inParagraph := false, 0, 0, false
	for i, whole := range slices.Backward(lines) {
		switch line := strings.TrimSpace(whole); {
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			inCode = !inCode
		case inCode:
		case line == "":
			inParagraph = false
		case laterParagraphs > 0 && !inParagraph && (laterParagraphs > 1 || laterChars > afterthoughtChars),
			strings.HasPrefix(line, "#") && i < len(lines)-1 && laterChars > 0:
			return ""
		case asks(line):
			return strings.TrimSpace(strings.Join(lines[i:], "\n"))
		case !isListItem(whole):
			if laterChars += utf8.RuneCountInString(line); !inParagraph {
				laterParagraphs++
			}
			inParagraph = true
		}
	}
	return ""
}

// asks reports whether a sentence of a line ends in a question mark, outside code and quotation marks.
func asks(line string) bool {
	inCode, inQuote := false, false
	for i, r := range line {
		switch {
		case r == '`':
			inCode = !inCode
		case inCode:
		case r == '"' || r == '“' || r == '”':
			inQuote = !inQuote
		case !inQuote && strings.ContainsRune(questionMarks, r):
			next, size := utf8.DecodeRuneInString(strings.TrimLeft(line[i+utf8.RuneLen(r):], closers))
			if size == 0 || unicode.IsSpace(next) || r != '?' {
				return true
			}
		}
	}
	return false
}

func isListItem(line string) bool {
	mark, _, _ := strings.Cut(line, " ")
	return mark == "" || mark == "-" || mark == "*" || mark == "+" || strings.HasPrefix(mark, "|") ||
		slices.Contains([]string{".", ")"}, strings.TrimLeft(mark, "0123456789"))
}
