package link

import (
	"strconv"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link/prose"
)

// NeedsBasicCards reports whether the dial refuses a card with a record that it does not know, as firmware 0.1 does.
func (g Greeting) NeedsBasicCards() bool { return strings.HasPrefix(g.Firmware, "0.1.") }

// Basic returns the card without the records that are only for comfort. If it has any other that firmware 0.1 lacks,
// or a diff, which that would let a person allow unread, it returns a card that says to update.
func (c Card) Basic() Card {
	rest := c.Records
	for c.Records = ""; rest != ""; {
		digits, after, _ := strings.Cut(rest[1:], ":")
		size, _ := strconv.Atoi(digits) // This package wrote it.
		switch tag, text := rune(rest[0]), after[:size]; tag {
		case 'T', 'N', 'B', 'F', 'A', 'O', 'H':
			c.Records += record(tag, text)
		case 'Q', 'M':
			c.Records += record(tag, prose.Block{Text: text}.Bare())
		case 'G', 'R', 'K', 'W':
		default:
			return Card{Kind: protocol.KindTerminal, Records: record('T', "Update this dial: run agent-dial doctor")}
		}
		rest = after[size:]
	}
	return c
}
