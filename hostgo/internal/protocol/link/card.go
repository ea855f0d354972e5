package link

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// diffCut is the last line of a diff that did not fit.
const diffCut = "@ Cut here: the rest of this diff is not shown"

// Card is a request as a dial shows it.
type Card struct {
	Kind    protocol.Kind
	Records string
	Always  bool // It offers Always.
}

// NewCard lays out a request. What cannot be shown whole is never trimmed into something else: its card offers no
// way to agree.
func NewCard(q protocol.Question) Card {
	if q = q.Typed(); q.IsApproval() {
		return approvalCard(q)
	}
	return askCard(q)
}

// TerminalCard returns a card that only says that a request waits at the terminal.
func TerminalCard(q protocol.Question) Card { return titleCard(protocol.KindTerminal, q) }

func titleCard(kind protocol.Kind, q protocol.Question) Card {
	return Card{Kind: kind, Records: record('T', Preview.Cut(q.Typed().Title))}
}

func approvalCard(q protocol.Question) Card {
	records := []string{record('T', q.Title)}
	for _, note := range q.Notes {
		records = append(records, optional('N', note))
	}
	body, diff := editText(q)
	shown := strings.Join(records, "") + optional('B', body) + optional('F', q.Folder)
	room := limits.CardBytes - len(shown)
	if diff != "" {
		// The notice of a cut always has room, with a line break and the longest count.
		room -= len("D0000:\n" + diffCut)
	}
	if q.TooLarge || len(body) > limits.DetailBytes || room < 0 {
		return titleCard(protocol.KindOversize, q)
	}
	always := optional('A', q.Always)
	if len(always) > room {
		always = ""
	}
	return Card{protocol.KindApprove, shown + optional('D', fitDiff(diff, room-len(always))) + always, always != ""}
}

// editText returns an approval's body, which names each file with its counts, and the start of its diffs as one.
func editText(q protocol.Question) (body, diff string) {
	var lines, diffs strings.Builder
	lines.WriteString(q.Detail)
	for _, file := range q.Files {
		name := file.Path
		if len(q.Files) > 1 {
			name = strings.TrimSpace(file.Action + " " + name)
			diffs.WriteString("@ " + file.Path + "\n")
		}
		if file.To != "" {
			name += "\nto " + file.To
		}
		if lines.Len() > 0 && name != "" {
			lines.WriteByte('\n')
		}
		if added, removed := file.Counts(); name != "" {
			fmt.Fprintf(&lines, "%s\n+%d -%d lines", name, added, removed)
		}
		if part := protocol.Prefix(file.Diff, 2*limits.CardBytes); part != "" && diffs.Len() < 2*limits.CardBytes {
			diffs.WriteString(strings.TrimSuffix(part, "\n") + "\n")
		}
	}
	return lines.String(), diffs.String()
}

// fitDiff returns up to room bytes of a diff, and after them the notice if there was more.
func fitDiff(diff string, room int) string {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		if !strings.ContainsAny(line[:1], "+- @") {
			line = " " + line
		}
		if left := room - out.Len(); len(line) > left {
			out.WriteString(protocol.Prefix(line, left))
			return strings.TrimPrefix(strings.TrimSuffix(out.String(), "\n")+"\n"+diffCut, "\n")
		}
		out.WriteString(line)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func askCard(q protocol.Question) Card {
	unshowable := func(item protocol.Item) bool {
		return len(item.Options) == 0 || len(item.Options) > limits.Options || len(item.Key) > limits.CardBytes
	}
	if len(q.Questions) == 0 || len(q.Questions) > limits.Questions || slices.ContainsFunc(q.Questions, unshowable) ||
		len(q.Detail) > limits.DetailBytes {
		return TerminalCard(q)
	}
	body := slices.DeleteFunc(append(slices.Clone(q.Notes), q.Detail), func(s string) bool { return s == "" })
	records := optional('B', strings.Join(body, "\n"))
	for _, item := range q.Questions {
		tag := 'Q'
		if item.Multi {
			tag = 'M'
		}
		records += record(tag, item.Q)
		for i, option := range item.Options {
			records += record('O', option)
			if i < len(item.Hints) {
				records += optional('H', item.Hints[i])
			}
		}
	}
	if len(records) > limits.CardBytes {
		return TerminalCard(q)
	}
	return Card{Kind: protocol.KindAsk, Records: records}
}

func record(tag rune, text string) string { return string(tag) + strconv.Itoa(len(text)) + ":" + text }

func optional(tag rune, text string) string {
	if text == "" {
		return ""
	}
	return record(tag, text)
}

// CRC returns the checksum that a Header and a Choice carry.
func (c Card) CRC() uint32 { return crc32.ChecksumIEEE([]byte(c.Records)) }

// Header returns the message that announces the card of a question, with nothing queued behind it.
func (c Card) Header(q protocol.Question) Header {
	return Header{ID: q.ID, RequestID: q.RequestID, Text: q.Preview, Kind: c.Kind, Size: len(c.Records), CRC: c.CRC()}
}

// Part answers a CardGet with as much as fits in one message. It returns false if the offset is not the start of one
// of the card's characters.
func (c Card) Part(get CardGet) (CardPart, bool) {
	if get.Offset < 0 || get.Offset >= len(c.Records) || !utf8.RuneStart(c.Records[get.Offset]) {
		return CardPart{}, false
	}
	part := CardPart{ID: get.ID, RequestID: get.RequestID, Offset: get.Offset}
	room := limits.DeviceJSONBytes - len(protocol.Encode(part))
	part.Text = c.Records[get.Offset:]
	for i, r := range part.Text {
		if room -= escapedSize(r); room < 0 {
			part.Text = part.Text[:i]
			break
		}
	}
	return part, true
}

// escapedSize is the most that a character takes in a JSON string.
func escapedSize(r rune) int {
	switch {
	case r == '"' || r == '\\' || r == '\n' || r == '\t':
		return len(`\n`)
	case r < ' ' || r == '\u2028' || r == '\u2029':
		return len(`\u0000`)
	}
	return utf8.RuneLen(r)
}
