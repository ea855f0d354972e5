package device

// #include "port.h"
import "C"

import (
	"runtime"

	"agentdial/hostgo/internal/scene"
)

var kinds = [...]scene.Kind{C.SCENE_BOX: scene.Box, C.SCENE_TEXT: scene.Text, C.SCENE_ICON: scene.Icon}

var screens = [...]string{
	C.DIAL_OVERVIEW: "overview",
	C.DIAL_AGENT:    "agent",
	C.DIAL_QUESTION: "question",
	C.DIAL_DRAWER:   "drawer",
	C.DIAL_CONFIRM:  "confirm",
	C.DIAL_VOICE:    "voice",
	C.DIAL_SETTINGS: "settings",
}

// Presented counts the scenes that the firmware has presented, so a caller can tell when Scene has changed.
func (d *Device) Presented() uint32 {
	defer runtime.KeepAlive(d)
	return uint32(d.port.presented)
}

// Scene returns a copy of the scene that the firmware last presented.
func (d *Device) Scene() scene.Scene {
	defer runtime.KeepAlive(d)
	from := &d.port.machine.scene
	nodes := make([]scene.Node, from.count)
	for i := range nodes {
		nodes[i] = goNode(from, &from.nodes[i])
	}
	return scene.Scene{
		Screen:     screens[d.port.machine.screen],
		Nodes:      nodes,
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
	if from.tap != C.DIAL_TAP_NONE {
		node.Tap = text
	}
	return node
}

func goRect(from C.scene_rect_t) scene.Rect {
	return scene.Rect{X: int(from.x), Y: int(from.y), W: int(from.w), H: int(from.h)}
}
