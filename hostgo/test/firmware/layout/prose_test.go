//go:build cgo

package layout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
)

func plan(markdown string) protocol.Question {
	return protocol.Question{Kind: protocol.RequestPlan, Title: "Plan", Detail: markdown}
}

// allLines turns every page, and returns the text of each line.
func allLines(t *testing.T, dial *devicetest.Dial) (lines []string) {
	t.Helper()
	for {
		screen, y := look(t, dial), -1
		for _, node := range pageNodes(screen) {
			if node.Kind == scene.Text && node.Y == y {
				lines[len(lines)-1] += node.Text
			} else if node.Kind == scene.Text {
				lines, y = append(lines, node.Text), node.Y
			}
		}
		if !slices.Contains(screen.Labels(), "More") {
			return lines
		}
		dial.Choose("More")
		dial.Send(link.Ping{})
	}
}

func TestAPlanIsSetAsProse(t *testing.T) {
	screen := look(t, asking(t, "a", plan("# Goal\n\n- Edit `a.go` **now**, and then go on with all the other files\n\n```\nmake\n```")))
	assert.NotRegexp(t, "[#*`]", strings.Join(screen.Texts(), ""))
	colours := []scene.Color{line(t, screen, "• Edit ").Color, line(t, screen, "a.go").Color, line(t, screen, "now").Color}
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(colours))), 3)
	assert.Equal(t, "Geist Mono", scene.Faces[line(t, screen, "make").Style].Family)
}

func TestAwkwardMarkdownFitsEveryPage(t *testing.T) {
	marks := []string{"\n\n", "\n- ", "\n      1. ", "\n# ", "`", "**", "\n```\n", "\n| a | b |", "\n> ", "\uFDD2", " "}
	eachBoard(t, allBoards[:2], func(t *testing.T, board scene.Board) {
		eachSeed(t, 15, func(t *testing.T, random *rand.Rand) {
			markdown := ""
			for range 60 {
				markdown += marks[random.IntN(len(marks))] + awkward(random, 1+random.IntN(12))
			}
			lines := allLines(t, askingOn(t, board, "a", plan("x"+markdown+"\n\nEND")))
			require.Contains(t, lines[len(lines)-1], "END")
		})
	})
}

func TestEveryScriptIsShownAsItself(t *testing.T) {
	for _, text := range []string{
		"どのデータベースを使いますか？", "应该使用哪个数据库？", "應該使用哪個資料庫？", "어떤 데이터베이스를 사용할까요?", "Ποια βάση δεδομένων;",
		"→ ⇒ ✓ ✗ ⚠ ≤ ≠ ★ ● ├─ └─",
	} {
		for _, board := range allBoards[:2] {
			screen := look(t, askingOn(t, board, "a", questions(protocol.Item{Q: text, Options: []string{text}})))
			assert.True(t, screen.Shows(text+text), screen)
		}
	}
}

func TestEmojiAreNeutralInProseAndSpelledInCommands(t *testing.T) {
	const text = "a🚀 ✅ ❌ ⚠️ 👩🏽‍💻 🇯🇵 1️⃣"
	assert.Equal(t, []string{"Plan", "a◇ ✓ ✗ ⚠ ◇ ◇ 1"}, allLines(t, asking(t, "a", plan(text))))
	before, _ := readPages(t, asking(t, "a", command(text+"\u3000\u3164")), "Allow", places{})
	assert.Equal(t, "Run command"+text+"\u3000\u3164", before)
	assert.Equal(t, orange, line(t, look(t, asking(t, "a", command("rm －rf"))), "－").Color)
}

func TestChineseAndJapaneseFillTheirLinesAndKeepPunctuationInPlace(t *testing.T) {
	eachBoard(t, allBoards[:2], func(t *testing.T, board scene.Board) {
		for shift := range 12 {
			text := "A " + strings.Repeat("字", shift) + strings.Repeat("まず「チェック」を実行し、npm の結果を見ます。", 8)
			lines := allLines(t, askingOn(t, board, "a", plan(text)))[1:]
			require.Equal(t, text, strings.Join(lines, ""))
			for _, line := range lines[:len(lines)-1] {
				assert.NotRegexp(t, `^[」、。ェッ]|「$|n$|np$`, line)
				assert.GreaterOrEqual(t, utf8.RuneCountInString(line), 12, line)
			}
		}
	})
}

func TestKoreanKeepsItsWordsWhole(t *testing.T) {
	for _, line := range allLines(t, asking(t, "a", plan(strings.Repeat("데이터베이스를 ", 30))))[1:] {
		assert.Regexp(t, `^(데이터베이스를 ?)+$`, line)
	}
}

func TestATapOnTheRecapOpensTheWholeAnswer(t *testing.T) {
	var steps []string
	for i := range 500 {
		steps = append(steps, fmt.Sprintf("Step %d is done and checked.", i))
	}
	eachBoard(t, allBoards, func(t *testing.T, board scene.Board) {
		dial := devicetest.ConnectedAs(t, board)
		dial.Send(link.Agent{ID: session, Name: "a", Caps: everything}, link.AgentState{ID: session, Recap: "Step 0"})
		if board.Compact() {
			dial.Choose("Open")
		} else {
			dial.Play(gesture.Right())
		}
		dial.Choose("Read")
		require.Equal(t, []string{"Step 0"}, allLines(t, dial), "a source that has no more leaves the recap")

		dial.Serve(session, strings.Join(steps, "\n\n"))
		wait(dial)
		wait(dial)
		require.True(t, dial.Scene().Shows("Part 1/2"), dial.Scene())
		require.Equal(t, steps, allLines(t, dial))
		if board == scene.Stopwatch {
			for !dial.Scene().Shows("Part 1/2") {
				dial.Play(gesture.Left())
			}
			assert.False(t, dial.Scene().Shows("Step 0 "), "going back lands on the part's last page")
		}
		dial.Choose("Close")
		assert.Equal(t, "agent", dial.Scene().Screen)
	})
}
