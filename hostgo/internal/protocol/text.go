package protocol

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"agentdial/hostgo/internal/protocol/limits"
)

// Field is the room that a dial has for one kind of display text.
type Field struct{ Chars, Bytes int }

// The fields.
var (
	Name      = Field{limits.NameChars, limits.NameBytes}
	Harness   = Field{limits.HarnessChars, limits.HarnessBytes}
	Activity  = Field{limits.ActivityChars, limits.ActivityBytes}
	Recap     = Field{limits.RecapChars, limits.RecapBytes}
	Preview   = Field{limits.PreviewChars, limits.PreviewBytes}
	ToastText = Field{limits.ToastChars, limits.ToastBytes}
)

const ellipsis = '…'

// Cut returns text as one line that fits the field and is safe in a terminal. Runs of white space become one space,
// control and invisible characters go, and an ellipsis ends a line that was too long.
func (f Field) Cut(text string) string {
	var line []rune
	size, gap := 0, false
	for _, r := range text {
		if unicode.IsSpace(r) {
			gap = len(line) > 0
			continue
		}
		if unicode.IsControl(r) || unicode.Is(unicode.Cf, r) {
			continue
		}
		if gap {
			line, size, gap = append(line, ' '), size+1, false
		}
		line, size = append(line, r), size+utf8.RuneLen(r)
		if len(line) > f.Chars || size > f.Bytes {
			kept := Prefix(string(line[:min(len(line), f.Chars-1)]), f.Bytes-utf8.RuneLen(ellipsis))
			return kept + string(ellipsis)
		}
	}
	return string(line)
}

// Prefix returns as much of text as fits in size bytes, cut between characters.
func Prefix(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// ValidID reports whether id is 1 to limits.IDBytes printable ASCII characters.
func ValidID(id string) bool {
	unprintable := func(r rune) bool { return r < ' ' || r > '~' }
	return id != "" && len(id) <= limits.IDBytes && !strings.ContainsFunc(id, unprintable)
}
