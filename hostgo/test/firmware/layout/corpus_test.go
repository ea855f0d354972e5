//go:build cgo

package layout

import (
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
)

// corpus returns realistic requests by their kind.
func corpus(t testing.TB) map[string][]protocol.Question {
	archive, err := txtar.ParseFile("testdata/requests.txtar")
	require.NoError(t, err)
	all := map[string][]protocol.Question{}
	for _, file := range archive.Files {
		kind, name, _ := strings.Cut(file.Name, "/")
		text := strings.TrimSuffix(string(file.Data), "\n")
		lines := strings.Split(text, "\n")
		switch kind {
		case "commands":
			for _, line := range lines {
				all[kind] = append(all[kind], inRepository(strings.ReplaceAll(line, `\n`, "\n")))
			}
		case "edits":
			edit := protocol.FileEdit{Path: path.Join("~/src/storefront", name), Diff: text}
			all[kind] = append(all[kind], protocol.Question{Kind: protocol.RequestEdit, Title: "Edit file", Files: []protocol.FileEdit{edit}})
		case "plans":
			all[kind] = append(all[kind], protocol.Question{Kind: protocol.RequestPlan, Title: "Approve plan", Detail: text})
		default:
			item := protocol.Item{Q: lines[0]}
			for _, line := range lines[1:] {
				label, hint, _ := strings.Cut(line, " | ")
				item.Options, item.Hints = append(item.Options, label), append(item.Hints, hint)
			}
			all[kind] = append(all[kind], protocol.Question{Questions: []protocol.Item{item}})
		}
	}
	return all
}

func inRepository(command string) protocol.Question {
	return protocol.Question{
		Kind: protocol.RequestCommand, Title: "Run command", Detail: command, Folder: "~/src/storefront/packages/checkout",
		Reason: "Check that the change works before going on to the next step", TakesText: true, TakesStop: true,
	}
}

const branch = "feature/round-totals-once"

// settle reads a request and agrees to it, or picks its last option. It counts the pages, and the taps or presses.
func settle(t testing.TB, board scene.Board, question protocol.Question) (pages, taps int) {
	dial := devicetest.ConnectedAs(t, board)
	dial.Send(link.Agent{ID: session, Name: "storefront", Caps: everything})
	question.ID, question.RequestID = session, "r"
	dial.Offer(question, link.NewCardOn(question, branch))
	wait(dial)
	goal := "Allow"
	if !question.IsApproval() {
		goal = question.Questions[0].Options[len(question.Questions[0].Options)-1]
	}
	for pages = 1; ; taps++ {
		require.Less(t, taps, 100)
		screen := dial.Scene()
		offered := slices.Contains(screen.Labels(), goal)
		switch {
		case !board.Compact() && offered:
			dial.Tap(goal)
		case !board.Compact():
			dial.Tap("More")
		case screen.Highlight() == goal:
			press(dial)
		case offered && goal == "Allow" && board == scene.Cardputer:
			dial.Play(gesture.Press(gesture.KeyRight))
		default:
			down(dial)
		}
		if len(dial.Take("answer")) > 0 {
			return pages, taps + 1
		}
		wait(dial)
		if read := func(s scene.Scene) []string { return (scene.Scene{Nodes: pageNodes(s)}).Texts() }; !slices.Equal(read(screen), read(dial.Scene())) {
			pages++
		}
	}
}

// BenchmarkPagesAndTaps reports what it costs a person to settle a request. Its figures are counts, so one run is enough.
func BenchmarkPagesAndTaps(b *testing.B) {
	requests := corpus(b)
	for _, board := range allBoards {
		for _, kind := range []string{"commands", "edits", "plans", "questions"} {
			b.Run(string(board)+"/"+kind, func(b *testing.B) {
				var pages, taps, most, lone float64
				for b.Loop() {
					pages, taps, most, lone = 0, 0, 0, 0
					for _, question := range requests[kind] {
						p, t := settle(b, board, question)
						pages, taps, most, lone = pages+float64(p), taps+float64(t), max(most, float64(p)), lone+float64(1/p)
					}
				}
				count := float64(len(requests[kind]))
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(pages/count, "pages")
				b.ReportMetric(most, "most-pages")
				b.ReportMetric(100*lone/count, "%-on-one-page")
				b.ReportMetric(taps/count, "taps")
			})
		}
	}
}

func TestACommandOf180CharactersFitsOnePageWithItsFolderAndBranch(t *testing.T) {
	commands := corpus(t)["commands"]
	eachSeed(t, 100, func(t *testing.T, random *rand.Rand) {
		var chain string
		for len(chain) < 180 {
			if next := commands[random.IntN(len(commands))].Detail; !strings.Contains(next, "\n") {
				chain += next + " && "
			}
		}
		question := inRepository(chain[:180])
		question.ID, question.RequestID = session, "next"
		dial := asking(t, "storefront", command("ls"))
		dial.Offer(question, link.NewCardOn(question, branch))
		wait(dial)
		screen := look(t, dial)
		assert.Contains(t, screen.Labels(), "Allow")
		assert.True(t, screen.Shows(question.Folder+branch+question.Detail), screen)
	})
}

func TestASmallEditAndAShortPlanTakeThreePagesAtMost(t *testing.T) {
	requests := corpus(t)
	for _, question := range slices.Concat(requests["edits"], requests["plans"]) {
		if question.Kind == protocol.RequestPlan {
			require.GreaterOrEqual(t, len(strings.Fields(question.Detail)), 115)
		}
		pages, _ := settle(t, scene.Stopwatch, question)
		assert.LessOrEqual(t, pages, 3, question.Line())
	}
}
