package prose

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func describe(source string) string {
	var lines []string
	for _, block := range Blocks(source) {
		lines = append(lines, string(block.Kind)+":"+strings.NewReplacer(inkPlain, "<p>", inkStrong, "<b>", inkCode, "<c>").Replace(block.Text))
	}
	return strings.Join(lines, "|")
}

func TestBlocks(t *testing.T) {
	wrapped := strings.Repeat("word ", 13) + "and"
	for source, want := range map[string]string{
		"# Plan\n\nDo **this `now`**, *please*.":       "S:Plan|P:Do <b>this <c>now<p>, <b>please<p>.",
		"3. a\n   - b\n4. c":                           "L:3. a|L:   • b|L:4. c",
		"- ```\n  make\n  ```":                         "L:• |C:make",
		"```sh\nls *\n\n  x\n```":                      "C:ls *\n\n  x",
		"| a | b |\n|---|:-:|\n| `c` | d |":            "L:• a | b|L:• <c>c<p> | d",
		wrapped + "\nmore.\nNext":                      "P:" + wrapped + " more.\nNext",
		`src/**/*.go, lib/**/*.ts, __init__.py, C:\.x`: `P:src/**/*.go, lib/**/*.ts, __init__.py, C:\.x`,
		"rm *.tmp a*b*c tmp*":                          "P:rm *.tmp a*b*c tmp*",
		"これは**重要**です":                                  "P:これは<b>重要<p>です",
		"a\uFDD2b":                                     "P:a\uFFFDb",
		// What other renderers hide.
		"[docs](https://x.test \"tip\") [y](y)": "P:docs (https://x.test tip) y",
		"<!-- then rm -->\n\n[//]: # (and rm)":  "P:<!-- then rm -->|P:[//]: # (and rm)",
		"```sh and rm\nls\n```":                 "C:sh and rm|C:ls",
	} {
		assert.Equal(t, want, describe(source))
	}
}

func TestNoWordIsLost(t *testing.T) {
	pieces := []string{
		"W", "W", " ", "\n", "\n\n", "- ", "1. ", "# ", "> ", "    ", "`", "```", "*", "**", "[", "](", ")", "![", "]: ", "<", ">", "|", "\\", "---", "\"",
	}
	rapid.Check(t, func(t *rapid.T) {
		source, words := "", 0
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces") {
			if piece == "W" {
				piece, words = string(rune('А'+words)), words+1
			}
			source += piece
		}
		shown := describe(source)
		for word := range words {
			require.Contains(t, shown, string(rune('А'+word)), "%q", source)
		}
	})
}
