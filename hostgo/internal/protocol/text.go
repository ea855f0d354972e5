package protocol

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"agentdial/hostgo/internal/protocol/limits"
)

// Field is the room for one line of display text.
type Field struct{ Chars, Bytes int }

// Quoted is the room for a piece of someone's input inside an error message.
var Quoted = Field{Chars: 48, Bytes: 96}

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

// CutMiddle is Cut for a name, whose end often tells it from another: the ellipsis goes in the middle.
func (f Field) CutMiddle(text string) string {
	whole := Field{Chars: len(text), Bytes: len(text)}.Cut(text)
	if f.Cut(whole) == whole {
		return whole
	}
	runes := []rune(whole)
	end := runes[len(runes)-min(len(runes), f.Chars/2, f.Bytes/6):]
	return Field{Chars: f.Chars - len(end), Bytes: f.Bytes - len(string(end))}.Cut(whole) + string(end)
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

// Excerpt returns text if it fits in size bytes, and otherwise its start and its end with a mark between them.
func Excerpt(text string, size int) string {
	const gap = "\n\n[…]\n\n"
	if len(text) <= size {
		return text
	}
	half := (size - len(gap)) / 2
	return Prefix(text, half) + gap + strings.ToValidUTF8(text[len(text)-half:], "")
}

// Bounded returns a message that the hub takes, however much text this one has.
func Bounded(message Message) Message {
	switch m := message.(type) {
	case Question:
		return m.Bounded()
	case TurnStarted:
		m.Text, m.Prompt = Prefix(m.Text, limits.ExcerptBytes), Excerpt(m.Prompt, limits.AnswerBytes)
		return m
	case TurnError:
		m.Message = Prefix(m.Message, limits.ExcerptBytes)
		return m
	case Summary:
		m.Text, m.Answer = Excerpt(m.Text, limits.AnswerBytes), Excerpt(m.Answer, limits.AnswerBytes)
		return m
	}
	return message
}
