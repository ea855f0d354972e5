package toolchain

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const (
	assetTools = "hostgo/toolchain/assettools"
	webFonts   = "hostgo/internal/svg/fonts"
)

// Layout features are dropped, because the board has neither kerning nor ligatures.
const subsetScript = `
const [, file, text] = process.argv;
require("subset-font")(fs.readFileSync(file), text, { targetFormat: "woff2", keepFeatures: [], noHinting: true })
  .then((font) => process.stdout.write(font));`

// Assets rewrites the advance tables, web fonts, icons and licences from the pinned npm packages.
func Assets(root string) error {
	tools := assetToolbox(filepath.Join(root, assetTools))
	if _, err := tools.run("npm", "ci"); err != nil {
		return fmt.Errorf("%w\nthe assets are made with Node.js and npm: https://nodejs.org", err)
	}
	files := map[string][]byte{}
	for _, add := range []func(map[string][]byte) error{tools.addSources, tools.addWebFonts, tools.addLicences} {
		if err := add(files); err != nil {
			return err
		}
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(root, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// An assetToolbox is the folder in which the npm packages are installed.
type assetToolbox string

func (t assetToolbox) run(program string, args ...string) ([]byte, error) {
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = string(t), os.Stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s in %s: %w", program, t, err)
	}
	return out, nil
}

func (t assetToolbox) read(name string) ([]byte, error) {
	return os.ReadFile(filepath.Join(string(t), "node_modules", name))
}

func (f typeface) source() string { return "node_modules/geist/dist/fonts/" + f.Path }

// WebFont returns the name of the typeface's subset.
func (f typeface) WebFont() string { return strings.TrimSuffix(path.Base(f.Path), ".ttf") + ".woff2" }

// converterArgs returns the command line that makes node convert a face, less the format and the output.
func (f face) converterArgs() []string {
	args := []string{
		"node_modules/lv_font_conv/lv_font_conv.js",
		"--size", strconv.Itoa(f.Size), "--bpp", "4", "--no-kerning", "--font", f.source(),
	}
	for _, codes := range f.Ranges {
		args = append(args, "--range", fmt.Sprintf("%d-%d", codes.First, codes.Last))
	}
	return args
}

// advances returns how far LVGL moves after each of a face's glyphs.
func (t assetToolbox) advances(f face) (map[rune]int, error) {
	dir, err := os.MkdirTemp("", "glyphs")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if _, err := t.run("node", append(f.converterArgs(), "--format", "dump", "--output", dir)...); err != nil {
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
		}
	}
	if err := json.Unmarshal(data, &font); err != nil {
		return nil, fmt.Errorf("lv_font_conv's dump of %s: %w", f.Name, err)
	}
	advances := map[rune]int{}
	for _, glyph := range font.Glyphs {
		// The converter rounds to sixteenths of a pixel, and LVGL rounds those to pixels.
		advances[glyph.Code] = (int(math.Round(glyph.AdvanceWidth*16)) + 8) / 16
	}
	return advances, nil
}

var lucideShape = regexp.MustCompile(`<(path|rect|circle|line|polyline|polygon|ellipse) [^>]*/>`)

func (t assetToolbox) addSources(files map[string][]byte) error {
	var measured []measuredFace
	for _, f := range faces {
		advances, err := t.advances(f)
		if err != nil {
			return err
		}
		measured = append(measured, measuredFace{f, advances})
	}
	var drawn []drawnIcon
	for _, i := range icons {
		picture, err := t.read("lucide-static/icons/" + i.Lucide + ".svg")
		if err != nil {
			return err
		}
		drawn = append(drawn, drawnIcon{i, strings.Join(lucideShape.FindAllString(string(picture), -1), "")})
	}
	return writeAssetSources(files, measured, drawn)
}

func (t assetToolbox) addWebFonts(files map[string][]byte) error {
	var text []rune
	for _, codes := range textRanges {
		for code := codes.First; code <= codes.Last; code++ {
			text = append(text, code)
		}
	}
	for _, f := range typefaces {
		font, err := t.run("node", "--eval", subsetScript, f.source(), string(text))
		if err != nil {
			return err
		}
		files[path.Join(webFonts, f.WebFont())] = font
	}
	return nil
}

func (t assetToolbox) addLicences(files map[string][]byte) error {
	for name, source := range map[string]string{
		"LICENSE-GEIST":  "geist/LICENSE.txt",
		"LICENSE-LUCIDE": "lucide-static/LICENSE",
	} {
		text, err := t.read(source)
		if err != nil {
			return err
		}
		files[path.Join(webFonts, name)] = text
	}
	return nil
}
