package toolchain

import (
	"encoding/binary"
	"fmt"
	"math"
)

// atlasFile holds the pictures that LVGL draws. As C arrays they would be six times the size. It has three parts, with
// little-endian numbers and offsets from its start:
//
//   - The offset (3 bytes) of each sheet, then that of the last sheet's end. The icons' sheet is first, then the faces'.
//   - The sheets, which are runs of records: code point (2), advance, width, height, x, y and picture's offset (3).
//     A face's records rise by code point, and end with the placeholder for what it lacks.
//   - The pictures: 4 bits of opacity a pixel, high bits first, in rows with no gap.
const atlasFile = "firmware/components/port/render_lvgl/atlas.bin"

const atlasOffsetBytes, atlasRecordBytes = 3, 10

// A glyph is a letter or an icon. X and Y place its picture from the top left corner of its cell.
type glyph struct {
	Code          rune
	Advance, X, Y int
	Opacity       [][]uint8 // in rows
}

// placeholder returns a hollow box as high as a capital, in a cell as wide as the scene allows a lacking glyph.
func (f face) placeholder() glyph {
	width, height, stroke := f.Size*3/5, f.Size*71/100, (f.Size+7)/14
	box := glyph{Code: math.MaxUint16, Advance: f.Size, X: (f.Size - width) / 2, Y: f.Baseline() - height}
	for y := range height {
		row := make([]uint8, width)
		for x := range row {
			if min(x, y, width-1-x, height-1-y) < stroke {
				row[x] = 160
			}
		}
		box.Opacity = append(box.Opacity, row)
	}
	return box
}

// picture returns a glyph's packed pixels and its width.
func (g glyph) picture() (packed []byte, width int) {
	for y, row := range g.Opacity {
		width = len(row)
		for x, opacity := range row {
			if level := byte((int(opacity) + 8) / 17); (y*width+x)%2 == 0 {
				packed = append(packed, level<<4)
			} else {
				packed[len(packed)-1] |= level
			}
		}
	}
	return packed, width
}

func appendOffset(to []byte, offset int) []byte {
	return append(to, byte(offset), byte(offset>>8), byte(offset>>16))
}

func packAtlas(sheets [][]glyph) ([]byte, error) {
	end := (len(sheets) + 1) * atlasOffsetBytes
	atlas := appendOffset(nil, end)
	for _, sheet := range sheets {
		end += len(sheet) * atlasRecordBytes
		atlas = appendOffset(atlas, end)
	}
	var pictures []byte
	offsets := map[string]int{} // Many Cyrillic letters are Latin ones over again.
	for _, sheet := range sheets {
		for _, g := range sheet {
			picture, width := g.picture()
			if g.Code > math.MaxUint16 || max(g.Advance, width, len(g.Opacity), g.X, -g.X, g.Y, -g.Y) > math.MaxInt8 {
				return nil, fmt.Errorf("%U does not fit the atlas, which ends at U+FFFF and at 127 pixels", g.Code)
			}
			if _, known := offsets[string(picture)]; !known {
				offsets[string(picture)] = end + len(pictures)
				pictures = append(pictures, picture...)
			}
			atlas = binary.LittleEndian.AppendUint16(atlas, uint16(g.Code))
			atlas = append(atlas, byte(g.Advance), byte(width), byte(len(g.Opacity)), byte(g.X), byte(g.Y))
			atlas = appendOffset(atlas, offsets[string(picture)])
		}
	}
	return append(atlas, pictures...), nil
}
