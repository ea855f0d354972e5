// Package scene holds what a dial's panel shows, as Go values. It needs no cgo.
//
// A Scene comes whole from the linked firmware (package device), or is decoded with encoding/json from a diag.scene
// reply, which carries no colours, styles or clip.
package scene

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
)

// The size in pixels of the round panel, and of the compact one.
const (
	Width         = 468
	Height        = 466
	CompactWidth  = 240
	CompactHeight = 135
)

// Kind says how a node is drawn.
type Kind string

// The kinds of node.
const (
	Box  Kind = "box"
	Text Kind = "text"
	Icon Kind = "icon"
	// Grid and Bitmap are a guest's, and a scene has at most one of them.
	Grid   Kind = "grid"
	Bitmap Kind = "bitmap"
	// Rim is a meter: a ring of RimWidth just inside its rectangle, filled clockwise from the top for Style percent.
	Rim Kind = "rim"
)

// RimWidth mirrors SCENE_RIM_W.
const RimWidth = 6

// Color is an opaque 0xRRGGBB.
type Color uint32

// String returns the colour as CSS writes it.
func (c Color) String() string { return fmt.Sprintf("#%06x", uint32(c)) }

// RGB565 returns the colour of a panel's pixel.
func RGB565(pixel uint16) color.RGBA {
	r, g, b := uint8(pixel>>11), uint8(pixel>>5&0x3F), uint8(pixel&0x1F)
	return color.RGBA{r<<3 | r>>2, g<<2 | g>>4, b<<3 | b>>2, 0xFF}
}

// Rect is a rectangle in panel pixels.
type Rect struct {
	X int `json:"x"`
	Y int `json:"y"`
	W int `json:"w"`
	H int `json:"h"`
}

// Center returns the rectangle's middle.
func (r Rect) Center() (x, y int) { return r.X + r.W/2, r.Y + r.H/2 }

// Intersect returns what two rectangles share, which is the zero Rect if they share nothing.
func (r Rect) Intersect(other Rect) Rect {
	x, y := max(r.X, other.X), max(r.Y, other.Y)
	w, h := min(r.X+r.W, other.X+other.W)-x, min(r.Y+r.H, other.Y+other.H)-y
	if w <= 0 || h <= 0 {
		return Rect{}
	}
	return Rect{x, y, w, h}
}

// Node is one box, line of text or icon. It mirrors scene_node_t.
type Node struct {
	Rect
	Kind Kind   `json:"kind"`
	Text string `json:"text,omitempty"` // of a line of text, or a grid's rows with a line break after each
	Tap  string `json:"tap,omitempty"`  // the label of an enabled control

	Highlighted bool `json:"highlighted,omitempty"` // It is the control that Enter would press.

	Color   Color `json:"-"`
	Edge    Color `json:"-"` // of a box's 1 px edge; the same as Color for none
	Style   uint8 `json:"-"` // a box's corner radius, a line's font or an icon's picture
	Clipped bool  `json:"-"` // drawn and touched only inside the scene's Clip
}

// Scene is a flat list of nodes, drawn in order over a background. It mirrors scene_t.
type Scene struct {
	Screen string `json:"screen"`
	Nodes  []Node `json:"nodes"`

	Compact    bool        `json:"-"`
	Surface    *image.RGBA `json:"-"` // the pixels of the grid or bitmap, before it is enlarged
	Background Color       `json:"-"`
	Clip       Rect        `json:"-"`
	Overflowed bool        `json:"-"` // something did not fit into the firmware's fixed buffers
}

// Texts returns the lines of text in drawing order.
func (s Scene) Texts() []string {
	var lines []string
	for _, node := range s.Nodes {
		if node.Kind == Text || node.Kind == Grid {
			lines = append(lines, node.Text)
		}
	}
	return lines
}

// Shows reports whether text is on screen. It ignores white space, because a line may break anywhere.
func (s Scene) Shows(text string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	return strings.Contains(squeeze(strings.Join(s.Texts(), "")), squeeze(text))
}

// Controls returns the enabled controls in drawing order, each cut down to the part that a finger can reach.
func (s Scene) Controls() []Node {
	var controls []Node
	for _, node := range s.Nodes {
		if node.Clipped {
			node.Rect = node.Intersect(s.Clip)
		}
		if node.Tap != "" && node.W > 0 {
			controls = append(controls, node)
		}
	}
	return controls
}

// Control returns the first enabled control with this label.
func (s Scene) Control(label string) (Node, bool) {
	controls := s.Controls()
	if i := slices.IndexFunc(controls, func(node Node) bool { return node.Tap == label }); i >= 0 {
		return controls[i], true
	}
	return Node{}, false
}

// Highlight returns the label of the highlighted control, or nothing.
func (s Scene) Highlight() string {
	if i := slices.IndexFunc(s.Nodes, func(node Node) bool { return node.Highlighted }); i >= 0 {
		return s.Nodes[i].Tap
	}
	return ""
}

// Labels returns the labels of the enabled controls.
func (s Scene) Labels() []string {
	var labels []string
	for _, control := range s.Controls() {
		labels = append(labels, control.Tap)
	}
	return labels
}

// String describes the scene for a test's failure message.
func (s Scene) String() string {
	return fmt.Sprintf("screen %q, text %q, controls %q", s.Screen, s.Texts(), s.Labels())
}
