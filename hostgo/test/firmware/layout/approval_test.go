//go:build cgo

package layout

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
)

func command(detail string) protocol.Question {
	return protocol.Question{Questions: protocol.Approval("Run command"), Detail: detail}
}

// pageNodes returns what lies between the heading and the controls.
func pageNodes(screen scene.Scene) []scene.Node {
	top, bottom := 80, 320
	if screen.Compact {
		top, bottom = 18, 114
	}
	return slices.DeleteFunc(slices.Clone(screen.Nodes), func(n scene.Node) bool { return n.Y < top || n.Y+n.H > bottom })
}

// places holds where each control has been.
type places map[string][]scene.Rect

// readPages turns every page. It returns the text up to the first page that offers agree, and the text after it.
func readPages(t *testing.T, dial *devicetest.Dial, agree string, seen places) (before, after string) {
	t.Helper()
	offered := false
	for {
		screen := look(t, dial)
		if text := read(t, pageNodes(screen)); offered {
			after += text
		} else {
			before += text
		}
		for _, control := range screen.Controls() {
			if !slices.Contains(seen[control.Tap], control.Rect) {
				seen[control.Tap] = append(seen[control.Tap], control.Rect)
			}
		}
		require.True(t, !offered || slices.Contains(screen.Labels(), agree), "%s went away", agree)
		offered = slices.Contains(screen.Labels(), agree)
		if !slices.Contains(screen.Labels(), "More") {
			require.True(t, offered, "the last page has no %s: %v", agree, screen)
			return before, after
		}
		dial.Choose("More")
		wait(dial)
	}
}

func TestAllowComesOnlyAfterEveryByte(t *testing.T) {
	eachBoard(t, allBoards, allowComesOnlyAfterEveryByte)
}

func allowComesOnlyAfterEveryByte(t *testing.T, board scene.Board) {
	seen := places{}
	seeds := uint64(60)
	if board.Compact() {
		seeds = 20 // Each takes far more pages.
	}
	eachSeed(t, seeds, func(t *testing.T, random *rand.Rand) {
		title := awkward(random, 80)
		question := protocol.Question{
			Questions: protocol.Approval(title), Folder: awkward(random, 150), Detail: awkward(random, 600),
			Notes: []string{awkward(random, 100), awkward(random, 10)}, Always: "rule" + awkward(random, 300),
		}
		if random.IntN(2) == 0 {
			question.Diff = "+" + strings.ReplaceAll(awkward(random, 200), "\n", "\n-")
		}
		dial := askingOn(t, board, protocol.Prefix(awkward(random, 100), limits.NameBytes), question)
		before, after := readPages(t, dial, "Allow", seen)
		require.Equal(t, title+question.Folder+strings.Join(question.Notes, "")+question.Detail, before)
		require.Equal(t, question.Diff, after)

		dial.Choose("Always")
		wait(dial)
		before, after = readPages(t, dial, "Yes", seen)
		require.Equal(t, "Always allow this?"+question.Always, before)
		require.Empty(t, after)
	})
	require.Len(t, seen["Deny"], 1, "Deny moved")
	agreeing := slices.Concat(seen["Allow"], seen["Yes"])
	for _, label := range []string{"More", "Always", "Deny", "No", "At terminal"} {
		require.NotEmpty(t, seen[label], label)
		for _, place := range seen[label] {
			for _, agree := range agreeing {
				assert.Zero(t, place.Intersect(agree), label)
			}
		}
	}
}

func TestTheLongestCommandIsShownWhole(t *testing.T) {
	for _, piece := range []string{"echo ok; ", "ị", "a\x01a \n"} {
		detail := protocol.Prefix(strings.Repeat(piece, limits.DetailBytes), limits.DetailBytes)
		for _, board := range allBoards[:2] {
			before, _ := readPages(t, askingOn(t, board, "a", command(detail)), "Allow", places{})
			require.Equal(t, "Run command"+detail, before)
		}
	}
}

func TestManyRecordsDoNotOverflowAPage(t *testing.T) {
	question := command("ls")
	question.Notes = slices.Repeat([]string{"a\x01a  "}, 40)
	question.Folder = strings.Repeat("aéa \n", 20)
	for _, board := range allBoards {
		before, _ := readPages(t, askingOn(t, board, "a", question), "Allow", places{})
		require.Equal(t, "Run command"+question.Folder+strings.Join(question.Notes, "")+"ls", before)
	}
}

func TestAShortCommandAndItsFolderFitOnePage(t *testing.T) {
	question := command(`git commit -am "Round the total only once" && git push origin main`)
	question.Folder = "/home/someone/projects/storefront/packages/checkout"
	assert.ElementsMatch(t, []string{"Close", "Deny", "Allow", "At terminal"}, look(t, asking(t, "a", question)).Labels())
}

func TestAnEditOffersAllowAndMoreOnItsFirstPage(t *testing.T) {
	question := command("src/cart/total.go\n+900 -0 lines")
	question.Diff = strings.Repeat("+line\n", 900)
	assert.Subset(t, look(t, asking(t, "a", question)).Labels(), []string{"Allow", "More", "Deny"})
}

func TestBlanksAtTheEndOfALineAreMarked(t *testing.T) {
	marks := func(detail string) int {
		isNoMark := func(n scene.Node) bool { return n.Kind != scene.Box || n.H > 8 }
		return len(slices.DeleteFunc(pageNodes(look(t, asking(t, "a", command(detail)))), isNoMark))
	}
	assert.Equal(t, 0, marks("rm -rf /var/tmp/builds/cache"))
	assert.Equal(t, 1, marks("rm -rf /var/tmp/builds/ cache"), "a space at a wrap")
	assert.Equal(t, 1, marks("ls   "))

	nodes := pageNodes(look(t, asking(t, "a", command("a \\\nb \\ \nc"))))
	breaks := slices.DeleteFunc(nodes, func(n scene.Node) bool { return !isLineBreak(n) })
	require.Len(t, breaks, 2)
	assert.NotEqual(t, orange, breaks[0].Color)
	assert.Equal(t, orange, breaks[1].Color, "a space before a line break")
}

func TestALookAlikeLetterStandsOut(t *testing.T) {
	screen := look(t, asking(t, "a", command("curl p\u0430ypal.com")))
	assert.Equal(t, orange, line(t, screen, "\u0430").Color)
	assert.NotEqual(t, orange, line(t, screen, "curl p").Color)
}

func TestControlsAreDrawnButDeadDuringTheGuard(t *testing.T) {
	dial := asking(t, "a", command("ls"))
	live := line(t, look(t, dial), "Allow")
	next := command("rm -rf build")
	next.ID, next.RequestID = session, "next"
	dial.Ask(next)
	screen := look(t, dial)
	assert.Empty(t, screen.Labels())
	assert.Less(t, line(t, screen, "Allow").Color, live.Color)
}

func TestAToastCoversNothingOfACard(t *testing.T) {
	dial := asking(t, "a", command(strings.Repeat("word ", 25)))
	below := func(screen scene.Scene) []scene.Node {
		return slices.DeleteFunc(screen.Nodes, func(n scene.Node) bool { return n.Y+n.H <= 80 })
	}
	without := below(look(t, dial))
	dial.Send(protocol.Toast{Text: "Too late " + strings.Repeat("WWWW ", 22)})
	require.True(t, dial.Scene().Shows("Too late"))
	assert.Equal(t, without, below(look(t, dial)))
}

func TestACardThatHasNotArrivedCannotBeAllowed(t *testing.T) {
	dial := asking(t, "a", command("ls"))
	dial.Send(link.Header{ID: session, RequestID: "lost", Kind: protocol.KindApprove, Size: 10})
	wait(dial)
	screen := look(t, dial)
	assert.True(t, screen.Shows("Loading"))
	assert.False(t, screen.Shows("Allow"))
}
