package toolchain

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// letters has lv_font_conv draw a face's glyphs, which rise by code point.
func (t assetToolbox) letters(f face) ([]glyph, error) {
	dir, err := os.MkdirTemp("", "glyphs")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	args := []string{
		"node_modules/lv_font_conv/lv_font_conv.js", "--size", strconv.Itoa(f.Size), "--bpp", "4", "--no-kerning",
		"--format", "dump", "--full-info", "--output", dir, "--font", f.source(),
	}
	args = append(args, "--symbols", string(codesIn(f.Ranges)))
	if slices.Equal(f.Ranges, textRanges) {
		args = append(args, "--font", f.Greek.source(), "--symbols", string(codesIn(greekRanges)))
	}
	if _, err := t.run("node", args...); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, "font_info.json"))
	if err != nil {
		return nil, err
	}
	var font struct {
		Glyphs []struct {
			Code         rune
			AdvanceWidth float64
			Bbox         struct{ X, Y, Height int } // Y rises from the baseline to the picture's bottom.
			Pixels       [][]uint8
		}
	}
	if err := json.Unmarshal(data, &font); err != nil {
		return nil, fmt.Errorf("lv_font_conv's dump: %w", err)
	}
	var glyphs []glyph
	for _, g := range font.Glyphs {
		// The converter rounds to sixteenths of a pixel, and LVGL rounds those to pixels.
		advance := (int(math.Round(g.AdvanceWidth*16)) + 8) / 16
		glyphs = append(glyphs, glyph{g.Code, advance, g.Bbox.X, f.Baseline() - g.Bbox.Y - g.Bbox.Height, g.Pixels})
	}
	return glyphs, nil
}

const iconScript = `
const [, svg, size] = process.argv;
const { initWasm, Resvg } = require("@resvg/resvg-wasm");
initWasm(fs.readFileSync(require.resolve("@resvg/resvg-wasm/index_bg.wasm"))).then(() => {
  const { pixels } = new Resvg(svg, { fitTo: { mode: "width", value: Number(size) } }).render();
  process.stdout.write(pixels.filter((_, at) => at % 4 === 3));
});`

// renderIcon draws the same SVG that the browser gets.
func (t assetToolbox) renderIcon(svg string, size int) (glyph, error) {
	opacity, err := t.run("node", "--eval", iconScript, "--", svg, strconv.Itoa(size))
	return glyph{Advance: size, Opacity: slices.Collect(slices.Chunk(opacity, size))}, err
}
