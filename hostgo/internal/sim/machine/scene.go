package machine

// #include "port.h"
import "C"

import (
	"image"
	"runtime"
	"strings"
	"unsafe"

	"agentdial/hostgo/internal/sim/scene"
)

var kinds = [...]scene.Kind{
	C.SCENE_BOX: scene.Box, C.SCENE_TEXT: scene.Text, C.SCENE_ICON: scene.Icon, C.SCENE_GRID: scene.Grid, C.SCENE_BITMAP: scene.Bitmap, C.SCENE_RIM: scene.Rim,
}

var screens = [...]string{
	C.DIAL_OVERVIEW: "overview",
	C.DIAL_AGENT:    "agent",
	C.DIAL_QUESTION: "question",
	C.DIAL_INBOX:    "drawer",
	C.DIAL_CONFIRM:  "confirm",
	C.DIAL_VOICE:    "voice",
	C.DIAL_SETTINGS: "settings",
	C.DIAL_ANSWER:   "answer",
}

// Presented counts the scenes that the firmware has presented, so a caller can tell when Scene has changed.
func (d *Device) Presented() uint32 {
	defer runtime.KeepAlive(d)
	return uint32(d.port.presented)
}

// Scene returns a copy of the scene that the firmware last presented. A guest's pixels are as they are now.
func (d *Device) Scene() scene.Scene {
	defer runtime.KeepAlive(d)
	from := &d.port.machine.scene
	nodes := make([]scene.Node, from.count)
	for i := range nodes {
		nodes[i] = goNode(from, &from.nodes[i])
		nodes[i].Highlighted = i+1 == int(from.highlight)
	}
	return scene.Scene{
		Screen:     screens[d.port.machine.screen],
		Nodes:      nodes,
		Compact:    d.port.form != C.DIAL_FORM_ROUND,
		Surface:    goPixels(&from.surface),
		Background: scene.Color(from.background),
		Clip:       goRect(from.clip),
		Overflowed: bool(from.overflowed),
	}
}

func goNode(in *C.scene_t, from *C.scene_node_t) scene.Node {
	node := scene.Node{
		Rect:    goRect(from.rect),
		Kind:    kinds[from.kind],
		Color:   scene.Color(from.color),
		Edge:    scene.Color(from.edge),
		Style:   uint8(from.style),
		Clipped: bool(from.clipped),
	}
	text := C.GoString(C.scene_text(in, from))
	if node.Kind == scene.Text {
		node.Text = text
	}
	if node.Kind == scene.Grid {
		node.Text = goLetters(&in.surface)
	}
	if from.tap != C.DIAL_TAP_NONE {
		node.Tap = text
	}
	return node
}

func goRect(from C.scene_rect_t) scene.Rect {
	return scene.Rect{X: int(from.x), Y: int(from.y), W: int(from.w), H: int(from.h)}
}

func goPixels(surface *C.scene_surface_t) *image.RGBA {
	if surface.width == 0 {
		return nil
	}
	picture := image.NewRGBA(image.Rect(0, 0, int(surface.width), int(surface.height)))
	pixels := make([]uint16, picture.Rect.Dx()*picture.Rect.Dy())
	C.port_paint(surface, (*C.uint16_t)(unsafe.SliceData(pixels)))
	for i, pixel := range pixels {
		picture.SetRGBA(i%picture.Rect.Dx(), i/picture.Rect.Dx(), scene.RGB565(pixel))
	}
	return picture
}

func goLetters(grid *C.scene_surface_t) string {
	var text strings.Builder
	columns := int(grid.width / C.SCENE_CELL_W)
	for i, cell := range unsafe.Slice(grid.cells, columns*int(grid.height/C.SCENE_CELL_H)) {
		if text.WriteByte(byte(cell.letter)); i%columns == columns-1 {
			text.WriteByte('\n')
		}
	}
	return text.String()
}
