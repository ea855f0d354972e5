package dialview

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/prose"
	"agentdial/hostgo/internal/sys/redact"
)

// glance makes text fit for a tile: one redacted line. An excerpt is far more than any field shows, so a secret that
// its cut spoils lies beyond what is kept.
func glance(field protocol.Field, text string) string {
	return field.Cut(redact.Text(protocol.Prefix(text, limits.ExcerptBytes)))
}

// questionField is the room for a recap that ends in a question, which is about what a tile shows with nothing cut.
var questionField = protocol.Field{Chars: 120, Bytes: limits.RecapBytes}

// recap returns a turn's closing question, or else the adapter's own line for it, or else the start of its answer.
func recap(turn hub.Turn) string {
	start := turn.Recap
	if start == "" && turn.Answer != "" {
		start = cmp.Or(prose.Line(protocol.Prefix(turn.Answer, limits.ExcerptBytes)), "Done")
	}
	start = glance(link.Recap, start)
	closing := redact.Text(prose.Line(protocol.ClosingQuestion(cmp.Or(turn.Answer, turn.Recap))))
	asked := sentences(protocol.Field{Chars: limits.ExcerptBytes, Bytes: 2 * limits.ExcerptBytes}.Cut(closing))
	for len(asked) > 0 && !isQuestion(asked[len(asked)-1]) {
		asked = asked[:len(asked)-1]
	}
	if len(asked) == 0 {
		return start
	}
	return withQuestion(start, asked)
}

// withQuestion returns the last of some sentences, after as much as fits of those before it and of the answer's start.
func withQuestion(start string, asked []string) string {
	fits := func(text string) bool { return questionField.Cut(text) == text }
	for len(asked) > 1 && !fits(strings.TrimSpace(strings.Join(asked, ""))) {
		asked = asked[1:]
	}
	question := strings.TrimSpace(strings.Join(asked, ""))
	if !fits(question) {
		for !fits("…" + question) {
			_, size := utf8.DecodeRuneInString(question)
			if word := strings.IndexByte(question, ' '); word >= 0 && word < 20 {
				size = word + 1
			}
			question = question[size:]
		}
		return "…" + question
	}
	lead := append(sentences(start), "")[0]
	if before, _, whole := strings.Cut(start, question); whole && fits(before+question) {
		return before + question
	} else if both := strings.TrimSpace(lead) + " … " + question; fits(both) && !strings.Contains(question, strings.TrimSpace(lead)) {
		return both
	}
	return question
}

const sentenceClosers = `)"'”’」』）`

// sentences splits a line after each sentence and the space that follows it.
func sentences(line string) (all []string) {
	start := 0
	for i, r := range line {
		end := len(line) - len(strings.TrimLeft(line[i+utf8.RuneLen(r):], sentenceClosers))
		spaced := strings.HasPrefix(line[end:], " ")
		if i >= start && (strings.ContainsRune("。！？", r) || strings.ContainsRune(".!?؟", r) && spaced) {
			end = len(line) - len(strings.TrimPrefix(line[end:], " "))
			all, start = append(all, line[start:end]), end
		}
	}
	if start < len(line) {
		all = append(all, line[start:])
	}
	return all
}

func isQuestion(sentence string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(sentence, sentenceClosers+" "))
	return strings.ContainsRune("?？؟", last)
}
