package toolchain

import (
	_ "embed"
	"fmt"
	"strings"
)

// cellFont is the terminal's font, drawn for this project: the characters from the space to DEL, which stands for any
// other, in bands of sixteen. A letter is 5 by 8 pixels, and its cell has one more column.
//
//go:embed cell_font.txt
var cellFont string

// cellLetters returns each letter's rows as the inside of a C array. The highest bit is the leftmost pixel.
func cellLetters() []string {
	var letters []string
	for band := range strings.SplitSeq(cellFont, "\n\n") {
		rows := make([][]string, 16)
		for i, pixels := range strings.Fields(band) {
			var bits byte
			for x, pixel := range pixels {
				if pixel == '#' {
					bits |= 0x80 >> x
				}
			}
			rows[i%len(rows)] = append(rows[i%len(rows)], fmt.Sprintf("0x%02X", bits))
		}
		for _, letter := range rows {
			letters = append(letters, strings.Join(letter, ", "))
		}
	}
	return letters
}
