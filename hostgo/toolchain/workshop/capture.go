package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"

	"agentdial/hostgo/internal/board"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/gallery"
	"agentdial/hostgo/toolchain"
)

// files holds what a capture made, by name.
type files map[string][]byte

func (w *workshop) captureScreens(ctx context.Context) error {
	shape, err := scene.ParseBoard(w.boardName)
	if err != nil {
		return err
	}
	var made files
	err = w.withFirmware(ctx, func(d *dial) (err error) {
		made, err = w.photograph(d)
		return err
	})
	if errors.Is(err, toolchain.ErrNoIDF) {
		w.Say("Source: the scene, as SVG. LVGL's own frames need a board or ESP-IDF.")
		made, err = drawScenes(shape)
	}
	if err != nil {
		return err
	}
	// No picture of an earlier run may pass for one of this.
	dir := filepath.Join(w.root, "build", "screens")
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	for name, data := range made {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			return err
		}
	}
	w.Say("Wrote %d screens and a contact sheet to %s.", len(made)-1, dir)
	return nil
}

func (w *workshop) photograph(d *dial) (files, error) {
	shape := scene.Board(w.boardName)
	switch panel, err := d.measure(); {
	case errors.Is(err, board.ErrNoReply):
		return nil, errors.New("this dial does not draw with LVGL; with AGENT_DIAL_PORT=none another source is used")
	case err == nil && shape.Compact() != (panel.W == scene.CompactWidth):
		return nil, fmt.Errorf("this dial is no %s; name its board with -board, or set AGENT_DIAL_PORT=none", shape)
	}
	samples := slices.Concat(gallery.Of(shape), gallery.OfShell(shape))
	made := files{}
	var shots []shot
	for i, sample := range samples {
		w.Say("%2d/%d %s", i+1, len(samples), sample.Name)
		if err := d.show(sample); err != nil {
			return nil, err
		}
		frame, err := d.shoot()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", sample.Name, err)
		}
		made[sample.Name+".png"] = encodePNG(frame)
		shots = append(shots, shot{sample.Name, frame})
	}
	made["sheet.png"] = encodePNG(contactSheet(shots))
	return made, w.checkMemory(d)
}

func (d *dial) shoot() (*image.RGBA, error) {
	d.Pixels = nil
	var end struct{ W, H, Bytes int }
	if err := d.Ask("shot", "shot.end", &end); err != nil {
		return nil, err
	}
	if end.W <= 0 || end.Bytes != 2*end.W*end.H || len(d.Pixels) != end.Bytes {
		return nil, fmt.Errorf("%d bytes arrived of a screenshot of %d x %d; try again", len(d.Pixels), end.W, end.H)
	}
	frame := image.NewRGBA(image.Rect(0, 0, end.W, end.H))
	for i := range end.W * end.H {
		frame.SetRGBA(i%end.W, i/end.W, scene.RGB565(binary.LittleEndian.Uint16(d.Pixels[2*i:])))
	}
	return frame, nil
}
