//go:build cgo

package layout

import (
	"fmt"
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
	"agentdial/hostgo/internal/testkit/devicetest"
)

func questions(items ...protocol.Item) protocol.Question { return protocol.Question{Questions: items} }

// pick goes to an option as a person would, and picks it.
func pick(t *testing.T, dial *devicetest.Dial, start string) {
	t.Helper()
	for moves := 0; ; moves++ {
		require.Less(t, moves, 1000, dial.Scene())
		screen := look(t, dial)
		index := slices.IndexFunc(screen.Labels(), func(label string) bool { return strings.HasPrefix(label, start) })
		switch {
		case screen.Compact && strings.HasPrefix(screen.Highlight(), start):
			press(dial)
			return
		case screen.Compact:
			down(dial)
		case index >= 0:
			dial.Tap(screen.Labels()[index])
			return
		default:
			dial.Tap("More")
		}
	}
}

func TestAnOptionCanBePickedOnlyOnceAllOfItWasShown(t *testing.T) {
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		eachSeed(t, 10, func(t *testing.T, random *rand.Rand) {
			item := protocol.Item{Q: "Which?", Multi: random.IntN(4) == 0}
			question := protocol.Question{Detail: awkward(random, 150)}
			shownBy := []string{item.Q + question.Detail}
			for i := range 1 + random.IntN(limits.Options) {
				item.Options = append(item.Options, fmt.Sprint("#", i, awkward(random, 200)))
				item.Hints = append(item.Hints, awkward(random, 200))
				shownBy = append(shownBy, shownBy[i]+asProse(item.Options[i]+item.Hints[i]))
			}
			question.Questions = []protocol.Item{item}

			dial, got := askingOn(t, board, "a", question), ""
			for {
				screen := look(t, dial)
				got += read(t, pageNodes(screen))
				for _, label := range screen.Labels() {
					if label[0] == '#' {
						require.True(t, strings.HasPrefix(got, shownBy[label[1]-'0'+1]), "%q is offered unread", label)
					}
				}
				if !slices.Contains(screen.Labels(), "More") {
					break
				}
				dial.Choose("More")
			}
			require.Equal(t, shownBy[len(item.Options)], got)

			dial, wanted := askingOn(t, board, "a", question), random.IntN(len(item.Options))
			pick(t, dial, fmt.Sprint("#", wanted))
			if item.Multi {
				for slices.Contains(dial.Scene().Labels(), "More") {
					dial.Choose("More")
				}
				wait(dial)
				for board == scene.StickS3 && dial.Scene().Highlight() != "Done" {
					down(dial)
				}
				dial.Choose("Done")
			}
			require.Equal(t, []any{[]any{float64(wanted)}}, dial.Take("answer")[0]["picks"])
		})
	})
}

func TestTheDensestQuestionsFitOnEveryPage(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("a\x01a \n", 16), strings.Repeat("’", 400), strings.Repeat(`\`, 400), strings.Repeat("’", 29), "a\x01a ",
		strings.Repeat("`a` **b** ", 60),
	} {
		six := slices.Repeat([]string{protocol.Prefix(text, 500)}, limits.Options)
		item := protocol.Item{Q: text, Multi: true, Options: six, Hints: six}
		for _, board := range allBoards[:2] {
			dial := askingOn(t, board, strings.Repeat("’", limits.NameChars), questions(item, protocol.Item{Options: six[:1], Q: "b"}))
			require.False(t, dial.Scene().Shows("at the terminal"))
			for slices.Contains(look(t, dial).Labels(), "More") {
				dial.Choose("More")
			}
		}
	}
}

func TestALongQuestionSaysThatOptionsFollow(t *testing.T) {
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		for words := 5; words < 120; words += 5 {
			item := protocol.Item{Q: strings.Repeat("whether ", words), Options: []string{"Yes", "No"}}
			screen := look(t, askingOn(t, board, "a", questions(item)))
			assert.NotEqual(t, slices.Contains(screen.Labels(), "Yes"), screen.Shows("Options"), screen)
		}
	})
}

func TestAnEarlierQuestionCanBeAnsweredAgain(t *testing.T) {
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		backs := []func(*devicetest.Dial){func(dial *devicetest.Dial) { dial.Choose("Back") }}
		if board == scene.Stopwatch {
			backs = []func(*devicetest.Dial){
				func(dial *devicetest.Dial) { dial.Tap("Previous question") }, func(dial *devicetest.Dial) { dial.Play(gesture.Left()) },
			}
		}
		for _, back := range backs {
			dial := askingOn(t, board, "a", questions(
				protocol.Item{Key: "a", Q: "First?", Options: []string{"one", "two"}}, protocol.Item{Key: "b", Q: "Second?", Options: []string{"yes"}}))
			pick(t, dial, "one")
			wait(dial)
			back(dial)
			for _, label := range []string{"two", "yes"} {
				wait(dial)
				pick(t, dial, label)
			}
			require.Equal(t, []any{[]any{1.0}, []any{0.0}}, dial.Take("answer")[0]["picks"])
		}
	})
}

func TestATapTooManyOnMoreDoesNotFinishAMultipleChoice(t *testing.T) {
	options := []string{"one", "two", "three", "four", "five", "six"}
	dial := asking(t, "a", questions(protocol.Item{Q: "Which?", Multi: true, Options: options, Hints: options}))
	dial.Tap("one")
	more, _ := dial.Scene().Control("More")
	dial.Play(gesture.Tap(more.Center()), gesture.Tap(more.Center()))
	require.Empty(t, dial.Take("answer"))
	wait(dial)
	dial.Tap("Done")
	require.Len(t, dial.Take("answer"), 1)
}
