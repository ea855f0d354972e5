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
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
	"agentdial/hostgo/internal/testkit/gallery"
)

func onTile(t *testing.T, name string, state link.AgentState) *devicetest.Dial {
	t.Helper()
	dial := devicetest.Connected(t)
	state.ID = session
	dial.Send(link.Agent{ID: session, Name: name, Harness: "claude", Caps: everything}, state)
	dial.Play(gesture.Right())
	return dial
}

// Whatever a scene will do by itself, it asks to be redrawn for in time.
func TestNoSampleChangesBeforeItSaysSo(t *testing.T) {
	eachBoard(t, allBoards, noSampleChangesBeforeItSaysSo)
}

func noSampleChangesBeforeItSaysSo(t *testing.T, board scene.Board) {
	for _, sample := range gallery.Of(board) {
		t.Run(sample.Name, func(t *testing.T) {
			dial := devicetest.New(t, machine.Options{Board: board, Version: strings.Repeat("W", 31)})
			dial.Battery(100, true)
			sample.Show(dial)
			dial.Advance(0)
			require.True(t, dial.Scene().Shows(sample.Shows), dial.Scene())
			for range 6 {
				screen := look(t, dial)
				dial.Now += dial.Tick(dial.Now) - 1
				dial.Tick(dial.Now)
				require.Equal(t, screen, dial.Scene())
				dial.Advance(time.Millisecond)
			}
		})
	}
}

func TestAwkwardTextFitsEveryScreen(t *testing.T) {
	eachSeed(t, 30, func(t *testing.T, random *rand.Rand) {
		tour(t, random, func(size int) string { return protocol.Prefix("x"+awkward(random, 4*size), min(size, 250)) })
	})
}

func TestTheNarrowestTextFitsEveryScreen(t *testing.T) {
	eachSeed(t, 5, func(t *testing.T, random *rand.Rand) {
		tour(t, random, func(size int) string { return strings.Repeat("’", size/len("’")) })
	})
}

func detailed(text func(size int) string) link.Details {
	return link.Details{
		Branch: text(limits.BranchBytes), Model: text(limits.ModelBytes), Mode: text(limits.ModeBytes),
		ContextPercent: new(100), Subagents: new(12), HasTerminal: true,
	}
}

func crowded(text func(size int) string) link.Overview {
	const each = 200
	return link.Overview{
		Hidden: 5 * each, HiddenWaiting: each, HiddenFailed: each, HiddenQuestions: each, HiddenFinished: each, HiddenWorking: each,
		Quota: text(limits.QuotaBytes), QuotaPercent: 89, QuotaResets: 1_000_000, Time: 1,
		Replies: text(limits.ReplyBytes) + "\n" + text(limits.ReplyBytes),
	}
}

// tour looks at each screen that shows text from outside a card, with 16 sessions and a toast.
func tour(t *testing.T, random *rand.Rand, text func(size int) string) {
	dial := devicetest.Connected(t)
	check := func() {
		dial.Send(protocol.Toast{Text: text(limits.ToastBytes)})
		look(t, dial)
	}
	name := text(limits.NameBytes)
	for i := range limits.Sessions {
		id := fmt.Sprint("pi:", i)
		dial.Send(link.Agent{ID: id, Name: name, Harness: text(limits.HarnessBytes), Caps: everything, Details: detailed(text)},
			protocol.Summary{ID: id, Text: text(1 + random.IntN(limits.RecapBytes)), Outcome: protocol.Outcomes[random.IntN(len(protocol.Outcomes))]})
	}
	dial.Send(crowded(text))
	check()
	dial.Tap("Inbox")
	for range 20 {
		dial.Advance(30 * time.Millisecond)
		check()
		dial.Play(gesture.Swipe(0, -71))
		dial.Send(link.Ping{})
	}
	dial.Tap("Close")
	check()
	dial.Send(link.AgentState{ID: "pi:0", Working: true, Elapsed: random.Int64N(1 << 31), Text: text(limits.ActivityBytes)})
	check()
	for _, label := range []string{"Stop", "No", "Voice"} {
		dial.Tap(label)
		check()
	}
	dial.Play(gesture.Enter())
	dial.Send(link.VoiceTranscript{ID: "pi:1", Text: text(limits.ToastBytes), Preview: true})
	check()
	dial.Send(link.VoiceError{Message: "no"})
	dial.Ask(protocol.Question{ID: "pi:1", RequestID: "r", Questions: []protocol.Item{{Q: text(200)}}, Preview: text(limits.PreviewBytes)})
	check()
	wait(dial)
	dial.Play(gesture.Back())
	wait(dial)
	require.Contains(t, dial.Scene().Labels(), "Review")
	check()
}

func TestTheInboxScrollsToEveryRow(t *testing.T) {
	dial := devicetest.Connected(t)
	var names, reached []string
	for i := range limits.Sessions {
		names = append(names, fmt.Sprint("session-", i))
		dial.Send(link.Agent{ID: names[i], Name: names[i]}, protocol.Summary{ID: names[i], Text: strings.Repeat("done ", i*2)})
	}
	dial.Tap("Inbox")
	for range 20 {
		wait(dial)
		reached = append(reached, look(t, dial).Labels()...)
		dial.Play(gesture.Swipe(0, -150))
	}
	assert.Subset(t, reached, names)
}

func TestATickChangesOnlyTheTime(t *testing.T) {
	for _, began := range []time.Duration{0, 54 * time.Second, 594 * time.Second} {
		dial := onTile(t, "a", link.AgentState{Working: true, Elapsed: began.Milliseconds(), Text: "make"})
		for second := 1; second <= 14; second++ {
			before := dial.Scene().Nodes
			dial.Send(link.Ping{})
			dial.Advance(time.Second)
			changed := slices.DeleteFunc(dial.Scene().Nodes, func(n scene.Node) bool { return slices.Contains(before, n) })
			if second%6 == 0 {
				require.Len(t, changed, 2, "the verb and the time")
				continue
			}
			require.Len(t, changed, 1)
			assert.Less(t, changed[0].W*changed[0].H, scene.Width*scene.Height*3/100)
		}
	}
}

func TestATickCostsASmallBoardLittleToo(t *testing.T) {
	dial := devicetest.ConnectedAs(t, scene.StickS3)
	dial.Send(link.Agent{ID: session}, link.AgentState{ID: session, Working: true, Elapsed: (48 * time.Minute).Milliseconds()})
	dial.Choose("Open")
	before := dial.Scene().Nodes
	dial.Advance(time.Second)
	changed := slices.DeleteFunc(dial.Scene().Nodes, func(n scene.Node) bool { return slices.Contains(before, n) })
	require.Len(t, changed, 1)
	assert.Less(t, changed[0].W*changed[0].H, scene.CompactWidth*scene.CompactHeight*3/100)
}

func TestElapsedTimeReadsInTwoUnits(t *testing.T) {
	for elapsed, want := range map[int64]string{34_000: "34s", 65_000: "1m 05s", 3_599_000: "59m 59s", 7_500_000: "2h 05m"} {
		line(t, look(t, onTile(t, "a", link.AgentState{Working: true, Elapsed: elapsed})), want)
	}
}

func TestARestingTileIsNeverRedrawn(t *testing.T) {
	dial := onTile(t, "a", link.AgentState{Recap: "Done."})
	wait(dial)
	presented := dial.Presented()
	dial.Advance(10 * time.Second)
	assert.Equal(t, presented, dial.Presented())
}

func TestADoubleTapOnStopCancelsNothing(t *testing.T) {
	dial := onTile(t, "a", link.AgentState{Working: true})
	stop, _ := dial.Scene().Control("Stop")
	dial.Tap("Stop")
	yes, ok := dial.Scene().Control("Yes")
	require.True(t, ok)
	assert.Zero(t, stop.Intersect(yes.Rect))
}

func TestNamesKeepWhatTellsThemApart(t *testing.T) {
	assert.Equal(t, 2*38, line(t, look(t, onTile(t, "工具", link.AgentState{})), "工具").W)
	assert.True(t, look(t, onTile(t, "a-folder-with-a-very-long-name-indeed 2", link.AgentState{})).Shows("…ed 2"))
	for name, end := range map[string]string{"shop · feature/checko…-redesign-phase-one": "…-one", "Please look at the tests that keep fail…": "…"} {
		text := strings.Join(look(t, onTile(t, name, link.AgentState{})).Texts(), "\n")
		assert.Equal(t, 1, strings.Count(text, "…"), text)
		assert.Contains(t, text, end+"\n")
	}
}

func TestTheFontsCoverTheirAlphabets(t *testing.T) {
	letters := []rune("ÀÉÑÖßøŁłĄęŻčŘšůŐűĞİıŞȘțĀēĢķĖįŵƏəĂăĐđĨĩŨũƠơƯưЁёЄєІіЇїҐґЎўЂђЉљЊњЋћЏџ")
	for _, span := range [][2]rune{{'А', 'я'}, {'Ạ', 'ỹ'}} {
		for letter := span[0]; letter <= span[1]; letter++ {
			letters = append(letters, letter)
		}
	}
	// A card spells out what its face lacks, and these records use each face that a card has.
	for some := range slices.Chunk(letters, 12) {
		text := string(some)
		item := protocol.Item{Q: text, Options: []string{text}, Hints: []string{text}}
		screen := look(t, asking(t, "a", protocol.Question{Questions: []protocol.Item{item}, Detail: text}))
		assert.True(t, screen.Shows(strings.Repeat(text, 4)), "%v", screen)
	}
}

func TestTheBarsGrowWithTheVoice(t *testing.T) {
	dial := onTile(t, "a", link.AgentState{})
	dial.Tap("Voice")
	height := func(sample int16) (sum int) {
		dial.Audio(slices.Repeat([]int16{sample, -sample}, 256))
		dial.Advance(0)
		for _, node := range look(t, dial).Nodes {
			sum += node.H
		}
		return sum
	}
	assert.Less(t, height(0)+100, height(30000))
}
