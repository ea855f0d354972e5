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
		markdown = cmp.Or(s.Failure, s.Answer, s.Recap, s.recap)
	}
	if v.reading.markdown != markdown {
		v.reading = laidOutAnswer{markdown, link.NewSheets(redactedBlocks(markdown))}
	}
	v.send(d, v.reading.sheets.Part(m))
}

// redactedBlocks masks secrets once the marks are gone, which may stand between a secret and its name. A block that had
// one loses its inks, and if one spans blocks the whole answer becomes plain paragraphs.
func redactedBlocks(markdown string) []prose.Block {
	const gap = "\n\n"
	blocks := prose.Blocks(strings.ToValidUTF8(markdown, "\uFFFD"))
	var bare, masked []string
	for i, block := range blocks {
		bare = append(bare, block.Bare())
		if masked = append(masked, redact.Text(bare[i])); masked[i] != bare[i] {
			blocks[i].Text = masked[i]
		}
	}
	if whole := redact.Text(strings.Join(bare, gap)); whole != strings.Join(masked, gap) {
		blocks = nil
		for paragraph := range strings.SplitSeq(whole, gap) {
			blocks = append(blocks, prose.Block{Kind: prose.Paragraph, Text: redact.Text(paragraph)})
		}
	}
	return blocks
}
