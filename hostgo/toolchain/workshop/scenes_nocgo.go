//go:build !cgo

package main

import (
	"errors"

	"agentdial/hostgo/internal/sim/scene"
)

func drawScenes(scene.Board) (files, error) {
	return nil, errors.New("scenes come from the firmware's own C; install a C compiler")
}
