//go:build cgo

package layout

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
)

func TestScrollingShowsAQuestionWhole(t *testing.T) {
	const step = 180
	eachSeed(t, 60, func(t *testing.T, random *rand.Rand) {
		item := protocol.Item{Q: awkward(random, 400), Multi: random.IntN(2) == 0}
		question := protocol.Question{Detail: awkward(random, 150)}
		want := item.Q + question.Detail
		for i := range 1 + random.IntN(limits.Options-1) {
			item.Options = append(item.Options, "o"+awkward(random, 200))
			item.Hints = append(item.Hints, awkward(random, 200))
			want += item.Options[i] + item.Hints[i]
		}
		// The last option is so tall that no step before it is cut short by the column's end.
		item.Options = append(item.Options, "END"+strings.Repeat("\n", 12))
		question.Questions = []protocol.Item{item}
		dial := asking(t, "a", question)

		lines := map[int][]scene.Node{} // by the distance of a line's middle from the column's top
		for scroll, ended := 0, false; !ended; scroll += step {
			require.Less(t, scroll, 100_000)
			screen := look(t, dial)
			shown := map[int][]scene.Node{}
			for _, node := range screen.Nodes {
				if _, middle := node.Center(); node.Clipped && node.Kind != scene.Box && node.Intersect(screen.Clip) == node.Rect {
					shown[middle+scroll] = append(shown[middle+scroll], node)
					ended = ended || node.Text == "END"
				}
			}
			maps.Copy(lines, shown)
			dial.Play(gesture.Swipe(0, -step))
			wait(dial)
		}
		var got string
		for _, y := range slices.Sorted(maps.Keys(lines)) {
			got += read(t, lines[y])
		}
		require.Equal(t, want+"END", strings.TrimRight(got, "\n"))
	})
}

func TestTheDensestQuestionsFitAtEveryOffset(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("a\x01a \n", 16), strings.Repeat("’", 400), strings.Repeat(`\`, 400), strings.Repeat("’", 50), "a\x01a ",
	} {
		six := slices.Repeat([]string{protocol.Prefix(text, 600)}, limits.Options)
		item := protocol.Item{Q: text, Multi: true, Options: six, Hints: six}
		dial := asking(t, strings.Repeat("’", limits.NameChars), protocol.Question{Questions: []protocol.Item{item, {Options: six[:1], Q: "b"}}})
		require.NotZero(t, dial.Scene().Clip)
		for range 80 {
			dial.Play(gesture.Swipe(0, -37))
			wait(dial)
			look(t, dial)
		}
	}
}

func TestASliverOfAnOptionCannotBeTapped(t *testing.T) {
	item := protocol.Item{Q: "Which?", Options: []string{"one", "two", "three", "four", "five", "six"}}
	dial := asking(t, "a", protocol.Question{Questions: []protocol.Item{item}})
	assert.Equal(t, []string{"one", "two", "three", "four", "Close", "At terminal"}, look(t, dial).Labels())
	dial.Play(gesture.Swipe(0, -200))
	assert.Subset(t, look(t, dial).Labels(), []string{"five", "six"})
}
