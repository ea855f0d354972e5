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
	"agentdial/hostgo/internal/protocol/link/prose"
)

const (
	// cutDiffBytes is how much shows of a diff that does not fit: enough to deny it by.
	cutDiffBytes = 1024
	// mostDiffBytes is the longest diff that might fit a card once its context and indentation are gone.
	mostDiffBytes = 8 * limits.CardBytes
	// recordBytes is the most that a record takes besides its text.
	recordBytes = len("D0000:")
)

var reasonField = protocol.Field{Chars: 240, Bytes: 480}

// Card is a request as a dial shows it.
type Card struct {
	Kind    protocol.Kind
	Records string
	Allows  bool // It offers Allow.
	Always  bool // It offers Always.
}

// NewCard lays out a request. What cannot be shown whole is never trimmed into something else: its card offers no
// way to agree.
func NewCard(q protocol.Question) Card { return NewCardOn(q, "") }

// NewCardOn lays out the request of a session that is on a branch.
func NewCardOn(q protocol.Question, branch string) Card {
	if q = q.Typed(); q.IsApproval() {
		return approvalCard(q, branch)
	}
	return askCard(q)
}

// TerminalCard returns a card that only says that a request waits at the terminal.
func TerminalCard(q protocol.Question) Card { return titleCard(protocol.KindTerminal, q) }

func titleCard(kind protocol.Kind, q protocol.Question) Card {
	return Card{Kind: kind, Records: record('T', Preview.Cut(q.Typed().Title))}
}

func oversizeCard(q protocol.Question) Card {
	card := titleCard(protocol.KindOversize, q)
	card.Records += takes(q, true)
	return card
}

// takes returns the record that says which replies go with a denial.
func takes(q protocol.Question, roomForWords bool) string {
	letters := ""
	if q.TakesText && roomForWords {
		letters = "t"
		if q.Kind == protocol.RequestPlan {
			letters = "tp"
		}
	}
	if q.TakesStop {
		letters += "s"
	}
	return optional('K', letters)
}

func approvalCard(q protocol.Question, branch string) Card {
	if q.TooLarge || len(q.Detail) > limits.DetailBytes {
		return oversizeCard(q)
	}
	var shown strings.Builder
	shown.WriteString(record('T', q.Title))
	for _, note := range q.Notes {
		shown.WriteString(optional('N', note))
	}
	subject, diff, whole := subjectOf(q)
	shown.WriteString(subject + optional('F', q.Folder))
	if q.Folder != "" {
		shown.WriteString(optional('G', Name.Cut(branch)))
	}

	elsewhere := map[bool]string{false: "at the terminal", true: "on the desk page"}[q.NoTerminal]
	withheld := ""
	switch {
	case !whole || diff != "" && shown.Len()+len(diff)+2*recordBytes > limits.CardBytes:
		withheld = "Too long to allow here. Read it " + elsewhere + "."
		diff = strings.TrimPrefix(strings.TrimSuffix(protocol.Prefix(diff, cutDiffBytes), "\n")+"\n@ The rest is not shown", "\n")
	case lacksSubject(q, subject+diff):
		withheld = "It does not say what it is for. Answer it " + elsewhere + "."
	}
	card := Card{Kind: protocol.KindApprove, Allows: withheld == ""}
	card.Records = shown.String() + optional('D', diff) + optional('X', withheld)
	if len(card.Records)+recordBytes > limits.CardBytes {
		return oversizeCard(q)
	}
	// What follows may be left out for want of room. The last record's place is kept for takes.
	add := func(more string) bool {
		fits := more != "" && len(card.Records)+len(more)+recordBytes <= limits.CardBytes
		if fits {
			card.Records += more
		}
		return fits
	}
	card.Always = card.Allows && add(optional('A', q.Always))
	add(optional('R', sayings(q.Reason)))
	card.Records += takes(q, len(card.Records)+recordBytes+limits.WordsBytes <= limits.CardBytes)
	return card
}

func sayings(reason string) string {
	if reason = reasonField.Cut(reason); reason == "" {
		return ""
	}
	return "Agent says: “" + reason + "”"
}

// lacksSubject reports whether an approval leaves out what it is for. A tool's title may be all there is to say.
func lacksSubject(q protocol.Question, subject string) bool {
	blank := func(s string) bool { return strings.TrimSpace(s) == "" }
	if q.Kind == protocol.RequestTool && q.Detail == "" && subject == "" {
		return blank(q.Title)
	}
	return subject == "" || len(q.Files) == 0 && blank(q.Detail)
}

// subjectOf returns the records of what is approved, and apart from them the diffs as one, or their start.
func subjectOf(q protocol.Question) (records, diff string, whole bool) {
	var lines, diffs []string
	if q.Kind == protocol.RequestPlan {
		records = proseRecords(prose.Blocks(q.Detail))
	} else if q.Detail != "" {
		lines = append(lines, q.Detail)
	}
	left := mostDiffBytes
	for _, file := range q.Files {
		name := file.Path
		if len(q.Files) > 1 {
			name = strings.TrimSpace(file.Action + " " + name)
		}
		if file.To != "" {
			name += "\nto " + file.To
		}
		if added, removed := file.Counts(); name != "" {
			lines = append(lines, fmt.Sprintf("+%d -%d  %s", added, removed, name))
		}
		if part := protocol.Prefix(file.Diff, max(left, 0)); part != "" && len(q.Files) > 1 {
			diffs = append(diffs, "@ "+strings.ReplaceAll(file.Path, "\n", " "), tightDiff(part))
		} else if part != "" {
			diffs = append(diffs, tightDiff(part))
		}
		left -= len(file.Diff)
	}
	return optional('B', strings.Join(lines, "\n")) + records, strings.Join(diffs, "\n"), left >= 0
}

func proseRecords(blocks []prose.Block) string {
	var records strings.Builder
	for _, block := range blocks {
		records.WriteString(record(rune(block.Kind), block.Text))
	}
	return records.String()
}

func askCard(q protocol.Question) Card {
	unshowable := func(item protocol.Item) bool {
		return len(item.Options) == 0 && !item.FreeText || len(item.Options) > limits.Options ||
			max(len(item.Key), len(item.Q)) > limits.CardBytes
	}
	if len(q.Questions) == 0 || len(q.Questions) > limits.Questions || slices.ContainsFunc(q.Questions, unshowable) ||
		len(q.Detail) > limits.DetailBytes {
		return TerminalCard(q)
	}
	// The dial keeps the person's words behind the card, so they are the first to give way.
	if records := questionRecords(q, true); len(records)+len(q.Questions)*limits.WordsBytes <= limits.CardBytes {
		return Card{Kind: protocol.KindAsk, Records: records}
	}
	records := questionRecords(q, false)
	if len(records) > limits.CardBytes || slices.ContainsFunc(q.Questions, func(item protocol.Item) bool { return len(item.Options) == 0 }) {
		return TerminalCard(q)
	}
	return Card{Kind: protocol.KindAsk, Records: records}
}

func questionRecords(q protocol.Question, withWords bool) string {
	body := slices.DeleteFunc(append(slices.Clone(q.Notes), q.Detail), func(s string) bool { return s == "" })
	records := optional('B', strings.Join(body, "\n"))
	for _, item := range q.Questions {
		tag := 'Q'
		if item.Multi {
			tag = 'M'
		}
		records += record(tag, prose.Joined(item.Q))
		for i, option := range item.Options {
			records += record('O', option)
			if i < len(item.Hints) {
				records += optional('H', item.Hints[i])
			}
		}
		if item.FreeText && withWords {
			records += record('W', "")
		}
	}
	return records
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
	part := CardPart{ID: get.ID, RequestID: get.RequestID, Offset: get.Offset}
	part.Text = nextPart(c.Records, get.Offset, part)
	return part, part.Text != ""
}

// nextPart returns as much from an offset as an empty message has room for, or nothing if no character starts there.
func nextPart(records string, offset int, empty protocol.Message) string {
	if offset < 0 || offset >= len(records) || !utf8.RuneStart(records[offset]) {
		return ""
	}
	room := limits.DeviceJSONBytes - len(protocol.Encode(empty))
	for i, r := range records[offset:] {
		if room -= escapedSize(r); room < 0 {
			return records[offset : offset+i]
		}
	}
	return records[offset:]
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
