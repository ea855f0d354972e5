//go:build unix && cgo

package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/testkit/gallery"
	"agentdial/hostgo/toolchain"
)

// painter adds a renderer's diagnostics to the linked firmware, which draws no pixels.
type painter struct {
	io.ReadWriter
	replies bytes.Buffer
	display display

	still, tick int  // pixels for an idle session's state, and for a working one's
	lossy       bool // it loses part of each screenshot
}

func newPainter() (*dial, *painter) {
	d, firmware := linkedDial(toolchain.DefaultBoard)
	p := &painter{ReadWriter: firmware, display: display{W: 40, H: 40, Pool: 1000, PoolPeak: 850}, tick: 48}
	d.Stream = p
	return d, p
}

func (p *painter) Write(data []byte) (int, error) {
	d := &p.display
	switch {
	case bytes.Contains(data, []byte(`"diag.shot"`)):
		// The top half is pure red, and the bottom half a grey.
		p.replies.Write(framed(frame.Shot, strings.Repeat("\x00\xF8", d.W*d.H/2)))
		if !p.lossy {
			p.replies.Write(framed(frame.Shot, strings.Repeat("\x10\x84", d.W*d.H/2)))
		}
		p.replies.Write(framed(frame.JSON, fmt.Sprintf(`{"t":"diag.shot.end","w":%d,"h":%d,"bytes":%d}`, d.W, d.H, 2*d.W*d.H)))
	case bytes.Contains(data, []byte(`"diag.display"`)):
		p.replies.Write(framed(frame.JSON, fmt.Sprintf(`{"t":"diag.display","w":%d,"h":%d,"updates":%d,"pixels":%d,"pool":%d,"pool_peak":%d}`,
			d.W, d.H, d.Updates, d.Pixels, d.Pool, d.PoolPeak)))
	case bytes.Contains(data, []byte(`"working":true`)):
		d.Updates, d.Pixels = d.Updates+1, d.Pixels+p.tick
	case bytes.Contains(data, []byte(`"agent.state"`)):
		d.Pixels += p.still
	}
	return p.ReadWriter.Write(data)
}

func (p *painter) Read(data []byte) (int, error) {
	return io.MultiReader(&p.replies, p.ReadWriter).Read(data)
}

func decodePNG(t *testing.T, data []byte) image.Image {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(data))
	require.NoError(t, err)
	return picture
}

func TestEveryScreenBecomesAPNG(t *testing.T) {
	w, _ := newWorkshop(t)
	d, p := newPainter()
	made, err := w.photograph(d)
	require.NoError(t, err)
	require.Len(t, made, len(gallery.Samples)+1)

	red, grey := color.RGBA{0xFF, 0, 0, 0xFF}, color.RGBA{0x84, 0x82, 0x84, 0xFF}
	approval := decodePNG(t, made["approval.png"])
	assert.Equal(t, image.Rect(0, 0, 40, 40), approval.Bounds())
	assert.Equal(t, []color.Color{red, grey}, []color.Color{approval.At(39, 19), approval.At(0, 20)})
	sheet := decodePNG(t, made["sheet.png"])
	assert.Equal(t, red, sheet.At(sheetMargin+20, sheetMargin+10))
	assert.NotEqual(t, red, sheet.At(sheetMargin, sheetMargin), "the glass is round")

	p.lossy = true
	_, err = w.photograph(d)
	require.ErrorContains(t, err, "1600 bytes arrived")
}

func TestAScreenThatDoesNotComeUpIsAnError(t *testing.T) {
	d, _ := linkedDial(toolchain.DefaultBoard)
	require.ErrorContains(t, d.show(gallery.Sample{Name: "sample", Shows: "absent"}), `sample: the dial does not show "absent"`)
}

func TestWithNoBoardAndNoIDFScreensAreSVG(t *testing.T) {
	w, said := newWorkshop(t)
	dir := filepath.Join(w.root, "build", "screens")
	require.NoError(t, os.MkdirAll(dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "sheet.png"), nil, 0o600))
	require.NoError(t, w.captureScreens(t.Context()))

	assert.Contains(t, said.String(), "Source: the scene, as SVG")
	approval, err := os.ReadFile(filepath.Join(dir, "approval.svg"))
	require.NoError(t, err)
	assert.True(t, bytes.Contains(approval, []byte("npm run migrate")))
	assert.FileExists(t, filepath.Join(dir, "sheet.html"))
	assert.NoFileExists(t, filepath.Join(dir, "sheet.png"))
	require.ErrorContains(t, w.checkDevice(t.Context()), "install ESP-IDF")
}

func TestDrawingIsHeldToItsBudgets(t *testing.T) {
	for says, change := range map[string]func(*painter){
		"":                          func(*painter) {},
		"3 % of the panel":          func(p *painter) { p.tick++ },
		"no pixels when nothing":    func(p *painter) { p.still++ },
		"never reached the panel":   func(p *painter) { p.tick = 0 },
		"use 85 %":                  func(p *painter) { p.display.PoolPeak++ },
		"LVGL may have 12288 bytes": func(p *painter) { p.display.Pool = poolBytes + 1 },
	} {
		w, _ := newWorkshop(t)
		d, p := newPainter()
		change(p)
		if err := w.checkDrawing(d); says == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, says)
		}
	}
}

func TestABoardIsCheckedAndHandedBack(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.checkDevice(t.Context()))
	assert.Contains(t, d.said.String(), "Source: the board on")
	assert.Contains(t, d.said.String(), "pixels and memory were not measured")
	require.ErrorContains(t, d.captureScreens(t.Context()), "does not draw with LVGL")
	d.waitForHub()
	d.dial.WaitText("No sessions")
}

func TestWithNoBoardTheLinuxBuildIsUsed(t *testing.T) {
	d := newDesk(t)
	d.rig.KillHub()
	pty, err := os.Readlink(d.Home.Path("port"))
	require.NoError(t, err)
	script := "#!/bin/sh\necho starting\necho " + pty + "\nexec /bin/sleep 600\n"
	require.NoError(t, os.WriteFile(filepath.Join(d.folder, "agent-dial.elf"), []byte(script), 0o700))
	d.Port = "none"
	require.NoError(t, d.withFirmware(t.Context(), func(dial *dial) error { return dial.show(timedTile(false)) }))
	assert.Contains(t, d.said.String(), "Source: the linux build on "+pty)
}
