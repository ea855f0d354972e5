package speech

import (
	"regexp"
	"strings"
	"unicode"
)

// These are compiled when they are used, since every hook would otherwise pay for them as it starts.
const (
	colours = `\x1b\[[0-9;?]*[A-Za-z]`
	// markers are whisper's timestamps, and its tokens such as [BLANK_AUDIO] and [_EOT_].
	markers = `\[[0-9:.,]+ --> [0-9:.,]+\]|\B\[[A-Z_][A-Z_0-9 ]{3,}\]`
	// noises are how a model describes a take without speech: [ Silence ], (wind blowing), *cough*.
	noises = `\[[^\]]*\]|\([^)]*\)|\*[^*]*\*|（[^）]*）`
)

// words returns what was said, as one line, or nothing if the output only describes sounds.
func words(output string) string {
	text := oneLine(regexp.MustCompile(markers).ReplaceAllString(oneLine(output), " "))
	spoken := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
	if !strings.ContainsFunc(regexp.MustCompile(noises).ReplaceAllString(text, ""), spoken) {
		return ""
	}
	return text
}

// oneLine leaves nothing that a terminal would act on.
func oneLine(output string) string {
	output = regexp.MustCompile(colours).ReplaceAllString(strings.ToValidUTF8(output, ""), "")
	apart := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' }
	return strings.Join(strings.FieldsFunc(output, apart), " ")
}
