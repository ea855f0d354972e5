package toolchain

import (
	"encoding/binary"
	"fmt"
	"image"
	"maps"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// squaresFile holds Han, kana, Hangul and symbols at one size, which a board scales to each face. It is a run of
// records in rising order: a little-endian code point (2 bytes), then a square of pixels with 2 bits of opacity each,
// high bits first.
const squaresFile = "firmware/components/port/render_lvgl/squares.bin"

const (
	squareSize     = 24
	squareBaseline = 21
	squaresFirst   = 0x2000
)

// squareCodes returns the characters that should have a square glyph.
func squareCodes() []rune {
	codes := append([]rune(squareSymbols), codesIn(squareRanges)...)
	for _, standard := range commonCharacters {
		for pair := standard.First; pair <= standard.Last; pair++ {
			text, _ := standard.NewDecoder().Bytes([]byte{byte(pair >> 8), byte(pair)}) // A gap decodes to U+FFFD.
			if code, _ := utf8.DecodeRune(text); byte(pair) >= standard.LeastTrail && unicode.IsLetter(code) {
				codes = append(codes, code)
			}
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

// addSquares adds the board's file, and returns the same glyphs as web fonts.
func (t assetToolbox) addSquares(files map[string][]byte) ([]webFont, error) {
	var fonts []webFont
	pictures := map[rune][]byte{}
	wanted := squareCodes()
	for _, noto := range squareFonts {
		data, err := t.subset(noto.source(), wanted, "sfnt")
		if err != nil {
			return nil, err
		}
		parsed, err := opentype.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", noto.name(), err)
		}
		web := webFont{source: noto.source(), Name: noto.name(), Family: noto.name(), Weight: 400}
		wanted = slices.DeleteFunc(wanted, func(code rune) bool {
			picture := squarePicture(parsed, code)
			if picture != nil {
				pictures[code], web.codes = picture, append(web.codes, code)
			}
			return picture != nil
		})
		fonts = append(fonts, web)
	}
	if wanted = slices.DeleteFunc(wanted, func(code rune) bool { return unicode.Is(unicode.Han, code) }); len(wanted) > 0 {
		return nil, fmt.Errorf("no font has %q", string(wanted))
	}
	for _, code := range slices.Sorted(maps.Keys(pictures)) {
		files[squaresFile] = append(binary.LittleEndian.AppendUint16(files[squaresFile], uint16(code)), pictures[code]...)
	}
	return fonts, nil
}

// squarePicture returns a glyph's packed pixels, centred and shrunk if it is too wide, or nil if the font lacks it.
func squarePicture(from *opentype.Font, code rune) []byte {
	index, _ := from.GlyphIndex(nil, code)
	advance, err := from.GlyphAdvance(nil, index, fixed.I(squareSize), font.HintingNone)
	if index == 0 || err != nil {
		return nil
	}
	size := float64(squareSize*fixed.I(squareSize)) / float64(max(advance, fixed.I(squareSize)))
	face, _ := opentype.NewFace(from, &opentype.FaceOptions{Size: size, DPI: 72}) // It never fails.
	cell := image.NewAlpha(image.Rect(0, 0, squareSize, squareSize))
	dot := fixed.Point26_6{X: max(fixed.I(squareSize)-advance, 0) / 2, Y: fixed.I(squareBaseline)}
	(&font.Drawer{Dst: cell, Src: image.Opaque, Face: face, Dot: dot}).DrawString(string(code))
	packed := make([]byte, len(cell.Pix)/4)
	for i, opacity := range cell.Pix {
		packed[i/4] |= byte((int(opacity)+42)/85) << (6 - i%4*2)
	}
	return packed
}

// squareBits returns the rows of a C array that has a bit for each code point from squaresFirst.
func squareBits(fonts []webFont) string {
	words := make([]uint32, (0x10000-squaresFirst)/32)
	for _, f := range fonts {
		for _, code := range f.codes {
			words[(code-squaresFirst)/32] |= 1 << (code % 32)
		}
	}
	var cells []string
	for _, word := range words {
		cells = append(cells, fmt.Sprintf("%#x", word))
	}
	return arrayRows(cells, 9)
}
