package portable

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/testkit/testenv"
)

func TestTheAtlasMatchesTheSceneAndNoChangeIsMissed(t *testing.T) {
	t.Parallel()
	plain, err := plainBuild()
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(testenv.Path("firmware", "components", "port", "render_lvgl"))))
	program := filepath.Join(dir, "ink.exe")
	inputs := []string{"driver/render/ink_test.c", filepath.Join(dir, "atlas.c"), filepath.Join(dir, "squares.c"), filepath.Join(dir, "ink.c")}
	inputs = append(inputs, plain.firmware()...)
	require.NoError(t, cc([]string{"-O1", "-I" + dir, "-Iscene"}, append(inputs, "-lm", "-o", program)...))
	_, err = run(program, filepath.Join(dir, "atlas.bin"), filepath.Join(dir, "squares.bin"))
	require.NoError(t, err)
}

func TestACardThatMissedThePanelCannotBeAllowed(t *testing.T) {
	t.Parallel()
	p := newPlayer(t, sanitized(t))
	tapAllow := func() {
		p.play("wait 1000")
		for _, node := range p.scene().Nodes {
			if node.Tap == "Allow" {
				const touch = `{"t":"diag.touch","x":%d,"y":%d,"down":%t}`
				p.play(fmt.Sprintf(touch, node.X+node.W/2, node.Y+node.H/2, true))
				p.play(fmt.Sprintf(touch, node.X+node.W/2, node.Y+node.H/2, false))
			}
		}
	}
	p.d.must(t, breakPanel, []byte{1})
	p.play(cards[0])
	tapAllow()
	require.Empty(t, p.decisions())

	p.d.must(t, breakPanel, []byte{0})
	tapAllow()
	assert.Equal(t, []string{"allow"}, p.decisions())
}

func TestAScreenshotArrivesWholeAndInOrder(t *testing.T) {
	t.Parallel()
	d := sanitized(t)
	for _, request := range []string{`{"t":"diag.shot"}`, `{"t":"diag.display"}`} {
		encoded, err := frame.Encode(frame.JSON, []byte(request))
		require.NoError(t, err)
		_, err = d.Write(encoded)
		require.NoError(t, err)
	}
	said, err := io.ReadAll(d)
	require.NoError(t, err)
	payloads := map[frame.Type][]byte{}
	for _, f := range new(frame.Decoder).Feed(said) {
		payloads[f.Type] = append(payloads[f.Type], f.Payload...)
	}
	var want []byte
	for pixel := range uint16(120 * 100) {
		want = binary.LittleEndian.AppendUint16(want, pixel)
	}
	assert.True(t, slices.Equal(want, payloads[frame.Shot]))
	assert.Contains(t, string(payloads[frame.JSON]), `{"t":"diag.shot.end","w":120,"h":100,"bytes":24000}`)
	assert.Contains(t, string(payloads[frame.JSON]), `{"t":"diag.display","w":120,"h":100,"updates":1,"pixels":2,"pool":4,"pool_peak":3}`)
}
