package dialview

import (
	"cmp"
	"strings"

	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/prose"
	"agentdial/hostgo/internal/sys/redact"
)

// laidOutAnswer is the whole answer that a dial asked for last. Only that one is kept as sheets.
type laidOutAnswer struct {
	markdown string
	sheets   link.Sheets
}

func (v *View) sendTextPart(d *Dial, m link.TextGet) {
	markdown := ""
	if s := v.tiles[m.ID]; s != nil {
		markdown = cmp.Or(s.Failure, s.Answer, s.Turn.Recap, s.recap)
	}
	if v.reading.markdown != markdown {
		v.reading = laidOutAnswer{markdown, link.NewSheets(redactedBlocks(markdown))}
	}
	v.send(d, v.reading.sheets.Part(m))
}

// redactedBlocks redacts twice, since a key may span blocks, and marks may stand between a secret and its name.
func redactedBlocks(markdown string) []prose.Block {
	blocks := prose.Blocks(redact.Text(strings.ToValidUTF8(markdown, "\uFFFD")))
	for i, block := range blocks {
		if masked := redact.Text(block.Bare()); masked != block.Bare() {
			blocks[i].Text = masked
		}
	}
	return blocks
}
