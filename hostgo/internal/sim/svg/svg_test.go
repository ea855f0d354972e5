package svg_test

import (
	"encoding/xml"
	"io/fs"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/sim/svg"
)

func TestTextStaysText(t *testing.T) {
	const text = `  </text><script>alert("&amp;")</script> ' `
	face := svg.Face(scene.Scene{Nodes: []scene.Node{
		{Kind: scene.Text, Rect: scene.Rect{W: 123}, Text: text},
		{Kind: scene.Box, Tap: text},
	}})
	var parsed struct {
		Line struct {
			Text  string `xml:",chardata"`
			Width int    `xml:"textLength,attr"`
		} `xml:"g>text"`
		Box struct {
			Tap string `xml:"data-tap,attr"`
		} `xml:"g>rect"`
	}
	require.NoError(t, xml.Unmarshal([]byte(face), &parsed))
	assert.Equal(t, text, parsed.Line.Text)
	assert.Equal(t, 123, parsed.Line.Width)
	assert.Equal(t, text, parsed.Box.Tap)
}

func TestOnlyClippedNodesAreClipped(t *testing.T) {
	screen := scene.Scene{Clip: scene.Rect{X: 1, Y: 2, W: 3, H: 4}, Nodes: []scene.Node{
		{Kind: scene.Text, Text: "inside", Clipped: true},
		{Kind: scene.Text, Text: "outside"},
	}}
	face := svg.Face(screen)
	assert.Contains(t, face, `<clipPath id="clip-1-2-3-4"><rect x="1" y="2" width="3" height="4"/>`)
	assert.Regexp(t, `url\(#clip-1-2-3-4\)"><text[^>]*>inside</text></g><text[^>]*>outside`, face)
}

func TestADocumentCarriesEveryFontAndAFaceNone(t *testing.T) {
	var screen scene.Scene
	for style := range scene.Pictures {
		screen.Nodes = append(screen.Nodes, scene.Node{Kind: scene.Icon, Style: uint8(style)})
	}
	assert.NotRegexp(t, `style|data:`, svg.Face(screen))

	assert.Less(t, len(svg.Document(screen)), 100_000, "Noto is left out until it is needed")

	screen.Nodes = append(screen.Nodes, scene.Node{Kind: scene.Text, Text: "工具"})
	document := svg.Document(screen)
	require.NoError(t, xml.Unmarshal([]byte(document), new(struct{})))
	fonts, err := fs.Glob(svg.Fonts, "*.woff2")
	require.NoError(t, err)
	require.NotEmpty(t, fonts)
	assert.Len(t, regexp.MustCompile(`url\(data:font/woff2;base64,d09GMg`).FindAllString(document, -1), len(fonts))
	assert.NotContains(t, document, ".woff2")
}
