//go:build cgo

package layout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
)

// down goes to the next option, row or page.
func down(dial *devicetest.Dial) {
	if dial.Board == scene.StickS3 {
		dial.Play(gesture.B())
	} else {
		dial.Play(gesture.Press(gesture.KeyDown))
	}
}

func press(dial *devicetest.Dial) {
	if dial.Board == scene.StickS3 {
		dial.Play(gesture.A())
	} else {
		dial.Play(gesture.Press(gesture.KeyEnter))
	}
}

func TestSeveralQuestionsAndSeveralPicks(t *testing.T) {
	eachBoard(t, compactBoards, func(t *testing.T, board scene.Board) {
		first := protocol.Item{Key: "a", Q: "Which?", Multi: true, Options: []string{"one", "two", "three", "four", "five", "six"}}
		dial := askingOn(t, board, "a", protocol.Question{Questions: []protocol.Item{first, {Key: "b", Q: "Sure?", Options: []string{"yes"}}}})
		for _, label := range []string{"two", "six"} {
			for look(t, dial).Highlight() != label {
				down(dial)
			}
			press(dial)
		}
		dial.Choose("Done")
		wait(dial)
		require.True(t, look(t, dial).Shows("Sure?"), "the next question starts on its first page")
		down(dial)
		press(dial)
		require.Equal(t, []any{[]any{1.0, 5.0}, []any{0.0}}, dial.Take("answer")[0]["picks"])
	})
}

func TestAShortCommandFitsOneCompactPage(t *testing.T) {
	question := command(`git commit -am "Round the total only once" && git push origin main`)
	question.Folder = "~/projects/storefront"
	assert.Equal(t, []string{"Close", "Allow", "Deny", "At terminal"}, look(t, askingOn(t, scene.Cardputer, "a", question)).Labels())
}

// requireApart checks that no two lines of text run into each other.
func requireApart(t *testing.T, screen scene.Scene) {
	t.Helper()
	lines := slices.DeleteFunc(screen.Nodes, func(n scene.Node) bool { return n.Kind != scene.Text })
	for i, line := range lines {
		for _, other := range lines[:i] {
			require.Zero(t, line.Intersect(other.Rect), "%q runs into %q", line.Text, other.Text)
		}
	}
}

func TestAwkwardTextFitsEveryCompactScreen(t *testing.T) {
	eachBoard(t, compactBoards, func(t *testing.T, board scene.Board) {
		eachSeed(t, 15, func(t *testing.T, random *rand.Rand) {
			compactTour(t, board, func(size int) string { return protocol.Prefix("x"+awkward(random, 4*size), min(size, 250)) })
		})
		compactTour(t, board, func(size int) string { return strings.Repeat("’", size/len("’")) })
	})
}

// compactTour looks at each screen that shows text from outside a card, with 16 sessions, with and without a toast.
func compactTour(t *testing.T, board scene.Board, text func(size int) string) {
	dial := devicetest.ConnectedAs(t, board)
	dial.Battery(100, true)
	check := func() {
		requireApart(t, look(t, dial))
		dial.Send(protocol.Toast{Text: text(limits.ToastBytes)})
		look(t, dial)
		dial.Advance(limits.Toast)
	}
	for i := range limits.Sessions {
		id := fmt.Sprint("pi:", i)
		dial.Send(link.Agent{ID: id, Name: text(limits.NameBytes), Harness: text(limits.HarnessBytes), Caps: everything, Details: detailed(text)},
			protocol.Summary{ID: id, Text: text(limits.RecapBytes), Outcome: protocol.Outcomes[i%len(protocol.Outcomes)]})
	}
	dial.Send(crowded(text))
	check()
	dial.Choose("Inbox 16")
	check()
	press(dial)
	dial.Send(link.Focus{ID: "pi:0"})
	check()
	dial.Send(link.AgentState{ID: "pi:0", Working: true, Elapsed: 1 << 30, Text: text(limits.ActivityBytes)})
	check()
	for _, label := range []string{"Stop", "No", "Voice", "Send"} {
		dial.Choose(label)
		check()
	}
	dial.Send(link.VoiceTranscript{ID: "pi:1", Text: text(limits.ToastBytes), Preview: true})
	check()
	dial.Send(link.VoiceError{Message: "no"})
	long := protocol.Item{Q: strings.Repeat("x\n", 400), Options: []string{"a"}}
	dial.Ask(protocol.Question{ID: "pi:1", RequestID: "r", Questions: []protocol.Item{long, long}, Preview: text(limits.PreviewBytes)})
	dial.Advance(limits.Toast)
	check()
	dial.Choose("Close")
	wait(dial)
	require.Equal(t, "Review", dial.Scene().Highlight())
	check()
}

func TestTheHighlightReachesEveryRow(t *testing.T) {
	eachBoard(t, compactBoards, func(t *testing.T, board scene.Board) {
		dial := devicetest.ConnectedAs(t, board)
		var want, reached []string
		for i := range limits.Sessions {
			want = slices.Insert(want, 0, fmt.Sprint("session-", i))
			dial.Send(link.Agent{ID: want[0], Name: want[0]}, protocol.Summary{ID: want[0], Text: "done"})
		}
		dial.Choose("Inbox 16")
		for range limits.Sessions + 1 {
			reached = append(reached, look(t, dial).Highlight())
			down(dial)
		}
		assert.Equal(t, append(want, "Close"), reached)
	})
}

func TestTheLongestDraftShowsItsEnd(t *testing.T) {
	for _, piece := range []string{"W", "i", "word ", "a     "} {
		dial := devicetest.ConnectedAs(t, scene.Cardputer)
		dial.Send(link.Agent{ID: session, Name: strings.Repeat("W", limits.NameChars), Caps: everything})
		dial.Choose("Open")
		dial.Play(gesture.Type(strings.Repeat(piece, limits.TypedBytes)[:limits.TypedBytes-3] + "END"))
		require.True(t, dial.Scene().Shows("END"), dial.Scene())
		requireApart(t, look(t, dial))
	}
}

func TestOnlyTheTimeChangesOnAWorkingCompactTile(t *testing.T) {
	dial := devicetest.ConnectedAs(t, scene.Cardputer)
	dial.Send(link.Agent{ID: session, Name: "api"}, link.AgentState{ID: session, Working: true})
	dial.Choose("Open")
	verb := line(t, dial.Scene(), "Working…")
	dial.Advance(7 * time.Second)
	assert.Equal(t, verb, line(t, dial.Scene(), "Working…"))
}
