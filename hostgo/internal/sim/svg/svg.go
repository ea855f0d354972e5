// Package svg draws a scene as SVG, for the virtual dial's page and for pictures. It decides nothing: every position,
// colour and line break comes from the firmware.
package svg

import (
	"bytes"
	"embed"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"regexp"
	"strings"
	"unicode"

	"agentdial/hostgo/internal/sim/scene"
)

//go:embed fonts
var embedded embed.FS

// Fonts holds fonts.css, the web fonts that it names by relative URL, and the licences of the fonts and icons.
var Fonts = must(fs.Sub(embedded, "fonts"))

// Face returns the panel as one svg element, for a page that links fonts.css. It has only presentation
// attributes, so a strict content security policy admits it. An enabled control has its label in data-tap.
func Face(s scene.Scene) string { return draw(s, "") }

// Document returns the panel as a file that needs no other. It carries Noto's fonts only if its text needs any.
func Document(s scene.Scene) string {
	beyondGeist := func(r rune) bool { return unicode.Is(unicode.Greek, r) || r > '↓' && r != '⇥' }
	return draw(s, "<style>"+inlinedFonts(strings.ContainsFunc(strings.Join(s.Texts(), ""), beyondGeist))+"</style>")
}

func inlinedFonts(withNoto bool) string {
	var css strings.Builder
	file := regexp.MustCompile(`[\w-]+\.woff2`)
	for rule := range strings.SplitAfterSeq(string(must(fs.ReadFile(Fonts, "fonts.css"))), "}") {
		if withNoto || !strings.Contains(rule, "url(noto-") {
			css.WriteString(file.ReplaceAllStringFunc(rule, func(name string) string {
				return "data:font/woff2;base64," + base64.StdEncoding.EncodeToString(must(fs.ReadFile(Fonts, name)))
			}))
		}
	}
	return css.String()
}

// must is for reading embedded files, which fails only if the build is broken.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// outline returns the panel's size, and the element of its panel without its end.
func outline(s scene.Scene) (width, height int, glass string) {
	if s.Compact {
		return scene.CompactWidth, scene.CompactHeight, fmt.Sprintf(`<rect width="%d" height="%d"`, scene.CompactWidth, scene.CompactHeight)
	}
	return scene.Width, scene.Height, fmt.Sprintf(`<circle cx="%d" cy="%d" r="%[2]d"`, scene.Width/2, scene.Height/2)
}

func draw(s scene.Scene, head string) string {
	out := &strings.Builder{}
	width, height, glass := outline(s)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" text-rendering="geometricPrecision">%s`,
		width, height, head)
	fmt.Fprintf(out, `<clipPath id="glass">%s/></clipPath>`, glass)
	// The id names the rectangle, so that several faces can share a page.
	clip := fmt.Sprintf("clip-%d-%d-%d-%d", s.Clip.X, s.Clip.Y, s.Clip.W, s.Clip.H)
	fmt.Fprintf(out, `<clipPath id="%s"><rect %s/></clipPath>`, clip, place(s.Clip, 0))
	fmt.Fprintf(out, `%s fill="%s"/><g clip-path="url(#glass)">`, glass, s.Background)
	for _, node := range s.Nodes {
		if node.Clipped {
			fmt.Fprintf(out, `<g clip-path="url(#%s)">%s</g>`, clip, element(s, node))
		} else {
			out.WriteString(element(s, node))
		}
	}
	out.WriteString("</g></svg>")
	return out.String()
}

func element(s scene.Scene, node scene.Node) string {
	switch node.Kind {
	case scene.Text:
		return line(node)
	case scene.Icon:
		return icon(node)
	case scene.Grid, scene.Bitmap:
		return surface(node, s.Surface)
	case scene.Rim:
		return rim(node)
	default:
		return box(node)
	}
}

// surface gives a grid's letters as a description too, for those who cannot see the picture.
func surface(node scene.Node, pixels *image.RGBA) string {
	// Strokes of one pixel come out uneven at a page's odd sizes, unless they are enlarged first and then smoothed.
	rendering := "pixelated"
	if node.Kind == scene.Grid {
		rendering, pixels = "auto", enlarge(pixels, 3)
	}
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, pixels) // A buffer takes every write.
	return fmt.Sprintf(`<image %s image-rendering="%s" href="data:image/png;base64,%s"><desc>%s</desc></image>`,
		place(node.Rect, 0), rendering, base64.StdEncoding.EncodeToString(file.Bytes()), escape(node.Text))
}

func enlarge(from *image.RGBA, scale int) *image.RGBA {
	to := image.NewRGBA(image.Rectangle{Max: from.Rect.Max.Mul(scale)})
	for y := range to.Rect.Dy() {
		for x := range to.Rect.Dx() {
			to.SetRGBA(x, y, from.RGBAAt(x/scale, y/scale))
		}
	}
	return to
}

func rim(node scene.Node) string {
	x, y := node.Center()
	ring := fmt.Sprintf(`<circle cx="%d" cy="%d" r="%d" fill="none" stroke-width="%d"`, x, y, (node.W-scene.RimWidth)/2, scene.RimWidth)
	return fmt.Sprintf(`%s stroke="%s"/>%[1]s stroke="%[3]s" pathLength="100" stroke-dasharray="%d 100" transform="rotate(-90 %d %d)"/>`,
		ring, node.Edge, node.Color, node.Style, x, y)
}

func box(node scene.Node) string {
	// A stroke straddles its path, and the board draws an edge inside the box.
	inset, extra := 0.0, ""
	if node.Edge != node.Color {
		inset, extra = 0.5, fmt.Sprintf(` stroke="%s"`, node.Edge)
	}
	if node.Tap != "" {
		extra += ` data-tap="` + escape(node.Tap) + `"`
	}
	radius := min(float64(node.Style), float64(min(node.W, node.H))/2-inset)
	return fmt.Sprintf(`<rect %s rx="%g" fill="%s"%s/>`, place(node.Rect, inset), radius, node.Color, extra)
}

// line pins the text to the width that the firmware measured, since a browser does not round advances as the board does.
func line(node scene.Node) string {
	face := scene.Faces[node.Style]
	return fmt.Sprintf(`<text x="%d" y="%d" textLength="%d" font-family="%s, %s, sans-serif" font-weight="%d" font-size="%d" `+
		`fill="%s" xml:space="preserve">%s</text>`,
		node.X, node.Y+face.Baseline, node.W, face.Family, scene.SquareFamilies, face.Weight, face.Size, node.Color, escape(node.Text))
}

func icon(node scene.Node) string {
	return fmt.Sprintf(`<g transform="translate(%d %d) scale(%.4g)" fill="none" stroke="%s" stroke-width="2" `+
		`stroke-linecap="round" stroke-linejoin="round">%s</g>`,
		node.X, node.Y, float64(node.W)/24, node.Color, scene.Pictures[node.Style].Shapes)
}

func place(r scene.Rect, inset float64) string {
	return fmt.Sprintf(`x="%g" y="%g" width="%g" height="%g"`,
		float64(r.X)+inset, float64(r.Y)+inset, float64(r.W)-2*inset, float64(r.H)-2*inset)
}

func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // A Builder takes every write.
	return out.String()
}
