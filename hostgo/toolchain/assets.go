package toolchain

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	assetTools = "hostgo/toolchain/assettools"
	webFonts   = "hostgo/internal/sim/svg/fonts"
)

// Layout features are dropped, because the board has neither kerning nor ligatures.
const subsetScript = `
const [, file, text, targetFormat] = process.argv;
require("subset-font")(fs.readFileSync(file), text, { targetFormat, keepFeatures: [], noHinting: true })
  .then((font) => process.stdout.write(font));`

// Assets rewrites the advance tables, LVGL's atlas, web fonts, icons and licences from the pinned npm packages.
func Assets(root string) error {
	tools := assetToolbox(filepath.Join(root, assetTools))
	if _, err := tools.run("npm", "ci"); err != nil {
		return fmt.Errorf("%w\nthe assets are made with Node.js and npm: https://nodejs.org", err)
	}
	files := map[string][]byte{}
	for _, add := range []func(map[string][]byte) error{tools.addSources, tools.addLicences} {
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

func (f notoFont) name() string { return f.Package + "-" + f.Subset }

func (f notoFont) source() string {
	return "node_modules/@fontsource/" + f.Package + "/files/" + f.name() + "-normal.woff"
}

func codesIn(ranges []codeRange) (codes []rune) {
	for _, r := range ranges {
		for code := r.First; code <= r.Last; code++ {
			codes = append(codes, code)
		}
	}
	return codes
}

// subset returns a font with only these characters, as woff2 or sfnt.
func (t assetToolbox) subset(source string, codes []rune, format string) ([]byte, error) {
	return t.run("node", "--eval", subsetScript, "--", source, string(codes), format)
}

var lucideShape = regexp.MustCompile(`<(path|rect|circle|line|polyline|polygon|ellipse) [^>]*/>`)

func (t assetToolbox) addSources(files map[string][]byte) error {
	sheets := [][]glyph{nil} // The icons' sheet is first.
	var measured []measuredFace
	for _, f := range faces {
		letters, err := t.letters(f)
		if err != nil {
			return err
		}
		advances := map[rune]int{}
		for _, letter := range letters {
			advances[letter.Code] = letter.Advance
		}
		measured = append(measured, measuredFace{f, advances})
		sheets = append(sheets, append(letters, f.placeholder()))
	}
	var drawn []drawnIcon
	for _, i := range icons {
		picture, err := t.read("lucide-static/icons/" + i.Lucide + ".svg")
		if err != nil {
			return err
		}
		drawn = append(drawn, drawnIcon{i, strings.Join(lucideShape.FindAllString(string(picture), -1), "")})
		rendered, err := t.renderIcon(string(picture), i.Size)
		if err != nil {
			return err
		}
		sheets[0] = append(sheets[0], rendered)
	}
	atlas, err := packAtlas(sheets)
	if err != nil {
		return err
	}
	files[atlasFile] = atlas
	squares, err := t.addSquares(files)
	if err != nil {
		return err
	}
	var fonts []webFont
	for _, f := range typefaces {
		fonts = append(fonts,
			webFont{f.source(), strings.TrimSuffix(path.Base(f.Path), ".ttf"), f.Family, f.Weight, codesIn(textRanges)},
			webFont{f.Greek.source(), f.Greek.name(), f.Family, f.Weight, codesIn(greekRanges)})
	}
	fonts = append(fonts, squares...)
	for _, f := range fonts {
		if files[path.Join(webFonts, f.Name+".woff2")], err = t.subset(f.source, f.codes, "woff2"); err != nil {
			return err
		}
	}
	return writeAssetSources(files, measured, drawn, fonts, squares)
}

// A webFont is the part of a font file that a browser gets.
type webFont struct {
	source       string
	Name, Family string
	Weight       int
	codes        []rune // in rising order
}

// Range returns the CSS unicode-range, without wide gaps, outside which a browser need not fetch the font.
func (f webFont) Range() string {
	var ranges []string
	for _, run := range glyphRuns(f.codes, 0x100) {
		ranges = append(ranges, fmt.Sprintf("U+%X-%X", run.First, run.Last))
	}
	return strings.Join(ranges, ", ")
}

func (t assetToolbox) addLicences(files map[string][]byte) error {
	for name, source := range map[string]string{
		"LICENSE-GEIST":  "geist/LICENSE.txt",
		"LICENSE-LUCIDE": "lucide-static/LICENSE",
		"LICENSE-NOTO":   "@fontsource/noto-sans-mono/LICENSE",
		// The other Noto fonts differ from these two only in the line of their notice.
		"LICENSE-NOTO-CJK": "@fontsource/noto-sans-sc/LICENSE",
	} {
		text, err := t.read(source)
		if err != nil {
			return err
		}
		files[path.Join(webFonts, name)] = text
	}
	return nil
}
