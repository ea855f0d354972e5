//go:build cgo

package layout

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
)

const (
	session    = "claude:a"
	safeRadius = 226
	orange     = scene.Color(0xFF8A4C)
)

var (
	allBoards     = []scene.Board{scene.Stopwatch, scene.Cardputer, scene.StickS3}
	compactBoards = allBoards[1:]
)

var everything = []string{protocol.CapAnswer, protocol.CapApprove, protocol.CapStop, protocol.CapPrompt}

// Each piece strains something: wrapping, the node count, the text buffer, JSON escaping or spelling.
var pieces = []string{
	"a", "W", " ", "  ", "\n", "\t", "\r\n", "rm -rf ", "/usr/lib", "-", `\`, `"`, "'", "i ", "ị", "’", "é", "p\u0430y",
	"Привет ", "工", "🚀", "\x00", "\x1b[2J", "\u202e", "\u200b", "\u0301", "\u00a0", "\u2028", "\U0010FFFF", "‹U+0041›",
	"⇥", "a\x01", "a\x01a \n", "aéa  ", "…",
}

// awkward returns at most size bytes, made of long runs and of mixtures of a few pieces.
func awkward(random *rand.Rand, size int) string {
	few := make([]string, 1+random.IntN(5))
	for i := range few {
		few[i] = pieces[random.IntN(len(pieces))]
	}
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(strings.Repeat(few[random.IntN(len(few))], 1+random.IntN(1+random.IntN(20))))
	}
	return protocol.Prefix(text.String(), random.IntN(size+1))
}

// eachSeed runs a property. A failure names its seed, which -run selects.
func eachSeed(t *testing.T, seeds uint64, property func(*testing.T, *rand.Rand)) {
	for seed := range seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { property(t, rand.New(rand.NewPCG(seed, 0))) })
	}
}

// eachBoard runs a test on some boards.
func eachBoard(t *testing.T, boards []scene.Board, test func(*testing.T, scene.Board)) {
	for _, board := range boards {
		t.Run(string(board), func(t *testing.T) { test(t, board) })
	}
}

// asking returns a round dial that shows a request whose controls work.
func asking(t *testing.T, name string, question protocol.Question) *devicetest.Dial {
	t.Helper()
	return askingOn(t, scene.Stopwatch, name, question)
}

func askingOn(t *testing.T, board scene.Board, name string, question protocol.Question) *devicetest.Dial {
	t.Helper()
	dial := devicetest.ConnectedAs(t, board)
	dial.Send(link.Agent{ID: session, Name: name, Harness: "claude", Caps: everything})
	question.ID, question.RequestID = session, "r"
	dial.Ask(question)
	wait(dial)
	return dial
}

// wait lets the guard run out, and keeps the hub alive.
func wait(dial *devicetest.Dial) {
	dial.Send(link.Ping{})
	dial.Advance(limits.Guard)
}

func isSafe(screen scene.Scene, r scene.Rect, inset int) bool {
	if screen.Compact {
		return r.Intersect(scene.Rect{W: scene.CompactWidth, H: scene.CompactHeight}) == r
	}
	dx := max(scene.Width/2-r.X, r.X+r.W-scene.Width/2) - inset
	dy := max(scene.Height/2-r.Y, r.Y+r.H-scene.Height/2) - inset
	return math.Hypot(float64(dx), float64(dy)) <= safeRadius
}

// look returns the scene, having checked the rules that hold for every one.
func look(t *testing.T, dial *devicetest.Dial) scene.Scene {
	t.Helper()
	screen := dial.Scene()
	require.False(t, screen.Overflowed, "%v", screen)
	for _, node := range screen.Nodes {
		if node.Clipped {
			require.True(t, node.X >= screen.Clip.X && node.X+node.W <= screen.Clip.X+screen.Clip.W, "cut at the side: %+v", node)
			node.Rect = node.Intersect(screen.Clip)
		}
		require.True(t, (node.Kind == scene.Box || node.Kind == scene.Rim) && !screen.Compact || isSafe(screen, node.Rect, 0), "off the glass: %+v", node)
	}
	controls := screen.Controls()
	for i, control := range controls {
		require.True(t, isSafe(screen, control.Rect, 3), "off the glass: %+v", control)
		for _, other := range controls[:i] {
			require.Zero(t, control.Intersect(other.Rect), "%q overlaps %q", control.Tap, other.Tap)
		}
	}
	dial.SendJSON(`{"t":"diag.scene"}`)
	replies := dial.Take("diag.scene")
	require.Len(t, replies, 1, "the scene must fit one frame")
	require.Len(t, replies[0]["nodes"], len(screen.Nodes))
	return screen
}

var spelled = regexp.MustCompile(`‹U\+([0-9A-F]{4,6})›`)

// read returns the text that a person can tell from a card's nodes, and checks that nothing in them is disguised.
func read(t *testing.T, nodes []scene.Node) string {
	t.Helper()
	var text strings.Builder
	for _, node := range nodes {
		if isLineBreak(node) {
			text.WriteString("\n")
		}
		require.NotRegexp(t, `[\pC\pM\x{A0}\x{2028}‹›🚀]`, spelled.ReplaceAllString(node.Text, ""))
		if spelled.MatchString(node.Text) {
			require.Equal(t, orange, node.Color, "%q", node.Text)
		}
		text.WriteString(spelled.ReplaceAllStringFunc(strings.ReplaceAll(node.Text, "⇥", "\t"), func(code string) string {
			number, err := strconv.ParseInt(spelled.FindStringSubmatch(code)[1], 16, 32)
			require.NoError(t, err)
			return string(rune(number))
		}))
	}
	return text.String()
}

// asProse returns awkward text as a card shows it outside a command.
func asProse(text string) string { return strings.ReplaceAll(text, "🚀", "◇") }

func isLineBreak(node scene.Node) bool {
	return node.Kind == scene.Icon && scene.Pictures[node.Style].Name == "line_break"
}

func line(t *testing.T, screen scene.Scene, text string) scene.Node {
	t.Helper()
	for _, node := range screen.Nodes {
		if node.Text == text {
			return node
		}
	}
	require.FailNow(t, "no such line", "%q in %v", text, screen)
	return scene.Node{}
}
