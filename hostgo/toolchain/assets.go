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
const [, file, text] = process.argv;
require("subset-font")(fs.readFileSync(file), text, { targetFormat: "woff2", keepFeatures: [], noHinting: true })
  .then((font) => process.stdout.write(font));`

// Assets rewrites the advance tables, LVGL's atlas, web fonts, icons and licences from the pinned npm packages.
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
