package link

import (
	"hash/crc32"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link/prose"
)

// mostSheets is as many as a dial counts.
const mostSheets = 255

// TextGet asks for one TextPart of a session's whole answer.
type TextGet struct {
	ID     string `json:"id"`
	Sheet  int    `json:"n"`
	Offset int    `json:"offset"`
}

// TextPart carries a sheet's bytes from Offset. With no Text, there is no such place in the answer any more.
type TextPart struct {
	ID     string `json:"id"`
	Sheet  int    `json:"n"`
	Sheets int    `json:"total"`
	Size   int    `json:"size"` // of the sheet
	CRC    uint32 `json:"crc"`
	Offset int    `json:"offset"`
	Text   string `json:"text"`
}

// Sheets is a whole answer as runs of prose records, each of which fits where a dial keeps its card.
type Sheets []string

// NewSheets lays out an answer. A block that is longer than a sheet is parted at a line, or else at a word.
func NewSheets(blocks []prose.Block) (sheets Sheets) {
	const room = limits.CardBytes - recordBytes
	var sheet strings.Builder
	for _, block := range blocks {
		for rest := block.Text; rest != ""; {
			piece := protocol.Prefix(rest, room)
			for _, gap := range []string{"\n", " "} {
				if end := strings.LastIndex(piece, gap) + 1; len(piece) < len(rest) && end > room/2 {
					piece = piece[:end]
					break
				}
			}
			if sheet.Len()+len(piece) > room {
				sheets = append(sheets, sheet.String())
				sheet.Reset()
			}
			sheet.WriteString(record(rune(block.Kind), piece))
			rest = rest[len(piece):]
		}
	}
	if sheet.Len() > 0 {
		sheets = append(sheets, sheet.String())
	}
	return sheets[:min(len(sheets), mostSheets)]
}

// Part answers a TextGet with as much as fits in one message.
func (s Sheets) Part(get TextGet) TextPart {
	part := TextPart{ID: get.ID, Sheet: get.Sheet, Sheets: len(s), Offset: get.Offset}
	if get.Sheet >= 0 && get.Sheet < len(s) {
		sheet := s[get.Sheet]
		part.Size, part.CRC = len(sheet), crc32.ChecksumIEEE([]byte(sheet))
		part.Text = nextPart(sheet, get.Offset, part)
	}
	return part
}
