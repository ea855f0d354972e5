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
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
)

func command(detail string) protocol.Question {
	return protocol.Question{Questions: protocol.Approval("Run command"), Detail: detail}
}

// pageNodes returns what lies between the heading and the controls.
func pageNodes(screen scene.Scene) []scene.Node {
	top, bottom := 80, 384
	if screen.Compact {
		top, bottom = 18, 114
	} else if slices.ContainsFunc(screen.Nodes, func(n scene.Node) bool { return n.Kind == scene.Box && n.Y == 336 && n.W == 100 }) {
		bottom = 335 // There is a second row of buttons.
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
		title := "T" + awkward(random, 80)
		question := protocol.Question{
			Questions: protocol.Approval(title), Folder: awkward(random, 150), Detail: "x" + awkward(random, 600),
			Notes: []string{awkward(random, 100), awkward(random, 10)}, Always: "rule" + awkward(random, 300),
		}
		if random.IntN(2) == 0 {
			question.Diff = "+x" + strings.ReplaceAll(awkward(random, 200), "\n", "\n-x")
		}
		dial := askingOn(t, board, protocol.Prefix(awkward(random, 100), limits.NameBytes), question)
		before, after := readPages(t, dial, "Allow", seen)
		require.Equal(t, asProse(title)+question.Folder+asProse(strings.Join(question.Notes, ""))+question.Detail+question.Diff, before)
		require.Empty(t, after)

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

func TestADiffThatIsCutOrAMissingSubjectOffersNoWayToAgree(t *testing.T) {
	write := protocol.Question{Kind: protocol.RequestEdit, Title: "Create file", Always: "Edit(*)"}
	write.Files = []protocol.FileEdit{{Path: "a.go", Diff: strings.Repeat("+\tfmt.Println(\"one more line\")\n", 400)}}
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		for says, question := range map[string]protocol.Question{
			"Read it at the terminal":   write,
			"Answer it at the terminal": {Kind: protocol.RequestCommand, Title: "Run command", Detail: " \n", Always: "*"},
		} {
			dial := askingOn(t, board, "a", question)
			require.True(t, dial.Scene().Shows(says), dial.Scene())
			for slices.Contains(look(t, dial).Labels(), "More") {
				dial.Choose("More")
			}
			wait(dial)
			assert.ElementsMatch(t, []string{"Close", "Deny", "At terminal"}, dial.Scene().Labels())
		}
	})
}

func TestTheDialItselfRefusesABlankApproval(t *testing.T) {
	dial := asking(t, "a", command("ls"))
	dial.Offer(protocol.Question{ID: session, RequestID: "blank"}, link.Card{Kind: protocol.KindApprove, Records: "T0:B1: A1:*"})
	wait(dial)
	assert.ElementsMatch(t, []string{"Close", "Deny", "At terminal"}, dial.Scene().Labels())
}

func TestOnlyADecisionWaitsForTheGuard(t *testing.T) {
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		dial := askingOn(t, board, "a", command("ls"))
		long := command(strings.Repeat("word ", 100) + "END")
		long.ID, long.RequestID = session, "long"
		dial.Ask(long)
		require.Equal(t, []string{"More"}, dial.Scene().Labels())
		for !dial.Scene().Shows("END") {
			dial.Choose("More")
		}
		require.Empty(t, dial.Scene().Labels())
		wait(dial)
		require.Contains(t, dial.Scene().Labels(), "Allow")
	})
}

func TestABusyHandDoesNotTurnAPageOfACardThatCutsIn(t *testing.T) {
	dial := onTile(t, "a", link.AgentState{})
	long := command("START " + strings.Repeat("word ", 100))
	long.ID, long.RequestID = session, "long"
	dial.Ask(long)
	dial.Play(gesture.Right())
	assert.True(t, dial.Scene().Shows("START"))
}

func TestADismissedCardResumesAtItsPage(t *testing.T) {
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		dial := askingOn(t, board, "a", command(strings.Repeat("word ", 300)))
		dial.Choose("More")
		second := look(t, dial)
		dial.Choose("Close")
		other := command("ls")
		other.ID, other.RequestID = "pi:b", "other"
		dial.Send(link.Agent{ID: other.ID, Name: "b", Caps: everything})
		dial.Ask(other)
		dial.Send(link.AgentGone{ID: other.ID})
		wait(dial)
		dial.Choose("Review")
		wait(dial)
		assert.Equal(t, second.Texts(), look(t, dial).Texts())
		assert.NotContains(t, dial.Scene().Labels(), "Allow")
	})
}

func TestTheAgentsReasonIsMarkedAndCostsNoPage(t *testing.T) {
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		question := command("make")
		question.Reason = "Build it. " + strings.Repeat("And more. ", 100)
		screen := look(t, askingOn(t, board, "a", question))
		assert.True(t, screen.Shows("Agent says: “Build it."), screen)
		assert.Contains(t, screen.Labels(), "Allow")
		reason := screen.Nodes[slices.IndexFunc(screen.Nodes, func(n scene.Node) bool { return strings.HasPrefix(n.Text, "Agent") })]
		for _, node := range pageNodes(screen) {
			assert.True(t, node.Kind != scene.Box || node.Intersect(reason.Rect) == scene.Rect{}, "it is no part of the command")
		}
	})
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

func TestAToastHidesNeitherTheTextOfACardNorItsCrossAndName(t *testing.T) {
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		dial := askingOn(t, board, "shop", command(strings.Repeat("word ", 20)))
		without := pageNodes(look(t, dial))
		dial.Send(protocol.Toast{Text: "Too late " + strings.Repeat("WWWW ", 22)})
		screen := look(t, dial)
		require.True(t, screen.Shows("Too late"))
		assert.Equal(t, without, pageNodes(screen))
		assert.Subset(t, screen.Labels(), []string{"Close", "Allow", "Deny"})
		line(t, screen, "shop")
		requireApart(t, screen)
	})
}

func TestACardThatHasNotArrivedCannotBeAllowed(t *testing.T) {
	dial := asking(t, "a", command("ls"))
	dial.Send(link.Header{ID: session, RequestID: "lost", Kind: protocol.KindApprove, Size: 10})
	wait(dial)
	screen := look(t, dial)
	assert.True(t, screen.Shows("Loading"))
	assert.False(t, screen.Shows("Allow"))
}
