//go:build cgo

package gallery_test

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/sim/svg"
	"agentdial/hostgo/internal/testkit/devicetest"
	"agentdial/hostgo/internal/testkit/gallery"
	"agentdial/hostgo/internal/testkit/testenv"
)

var update = flag.Bool("update", false, "redraw the pictures in docs/images, with Chromium")

func show(t *testing.T, sample gallery.Sample) scene.Scene {
	t.Helper()
	dial := devicetest.New(t, machine.Options{})
	dial.Battery(82, false)
	sample.Show(dial)
	dial.Audio(slices.Repeat([]int16{20000, -20000}, 256))
	dial.Advance(0)
	return dial.Scene()
}

func TestEverySampleReachesItsScreen(t *testing.T) {
	faces := map[string]string{}
	for _, sample := range gallery.Samples {
		require.NotContains(t, faces, sample.Name)
		shown := show(t, sample)
		assert.True(t, shown.Shows(sample.Shows), "%s: %v", sample.Name, shown)
		faces[sample.Name] = svg.Face(shown)
	}
	if !*update {
		return
	}
	for file, names := range pictures {
		figures := ""
		for _, name := range names {
			require.Contains(t, faces, name)
			figures += "<figure>" + faces[name] + "</figure>"
		}
		photograph(t, file, figures, image.Pt(len(names), 1), image.Pt(460, 460))
	}
}

// pictures lists the samples in each picture of the README and the walk-through.
var pictures = map[string][]string{
	"hero.png":            {"tile-working", "approval", "question"},
	"start-sessions.png":  {"overview", "tile-working", "tile-question"},
	"start-approving.png": {"approval-first-page", "approval-last-page", "approval-always"},
}

const page = `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="fonts.css"><style>
body { margin: 0; display: grid; grid-template-columns: repeat(%d, %dpx); grid-auto-rows: %dpx }
figure { margin: 3%% }
svg { display: block; box-sizing: border-box; aspect-ratio: 1; border: 8px solid #33353c;
  border-radius: 50%%; background: #000 }
</style>%s`

// photograph writes a grid of figures to docs/images.
func photograph(t *testing.T, name, figures string, grid, cell image.Point) {
	t.Helper()
	dir := t.TempDir()
	html, shot := filepath.Join(dir, "index.html"), filepath.Join(dir, name)
	require.NoError(t, os.CopyFS(dir, svg.Fonts))
	require.NoError(t, os.WriteFile(html, fmt.Appendf(nil, page, grid.X, cell.X, cell.Y, figures), 0o600))

	// The window is taller than the picture, because Chromium's own bars take part of it.
	bounds := image.Rect(0, 0, grid.X*cell.X, grid.Y*cell.Y)
	args := []string{
		"--headless", "--disable-gpu", "--disable-background-networking", "--disable-lcd-text", "--hide-scrollbars",
		"--default-background-color=00000000", "--user-data-dir=" + t.TempDir(), "--screenshot=" + shot,
		fmt.Sprintf("--window-size=%d,%d", bounds.Dx(), bounds.Dy()+200), html,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	output, err := exec.Command(testenv.NeedProgram(t, "chromium", "google-chrome"), args...).CombinedOutput()
	require.NoError(t, err, "%s", output)

	data, err := os.ReadFile(shot)
	require.NoError(t, err)
	picture, err := png.Decode(bytes.NewReader(data))
	require.NoError(t, err)
	var small bytes.Buffer
	require.NoError(t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&small, indexed(picture, bounds)))
	require.NoError(t, os.WriteFile(testenv.Path("docs", "images", name), small.Bytes(), 0o644))
}

// indexed keeps a picture's commonest colours, less those close to a commoner one, which makes its file far smaller.
func indexed(picture image.Image, bounds image.Rectangle) image.Image {
	counts := map[color.NRGBA]int{}
	for i := range bounds.Dx() * bounds.Dy() {
		counts[color.NRGBAModel.Convert(picture.At(i%bounds.Dx(), i/bounds.Dx())).(color.NRGBA)]++
	}
	var palette color.Palette
	taken := map[color.NRGBA]bool{}
	for _, c := range slices.SortedFunc(maps.Keys(counts), func(a, b color.NRGBA) int { return cmp.Compare(counts[b], counts[a]) }) {
		if near := (color.NRGBA{c.R / 20, c.G / 20, c.B / 20, c.A / 40}); len(palette) < 32 || (!taken[near] && len(palette) < 256) {
			palette, taken[near] = append(palette, c), true
		}
	}
	small := image.NewPaletted(bounds, palette)
	draw.Draw(small, bounds, picture, image.Point{}, draw.Src)
	return small
}
