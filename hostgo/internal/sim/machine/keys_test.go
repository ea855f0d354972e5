//go:build cgo

package machine_test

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
)

const typedTo = "pi:shop"

var longCommand = strings.Repeat("echo ok\n", 14)

// compactDial returns a board that shows the tile of a session that takes prompts.
func compactDial(t *testing.T, board scene.Board) *devicetest.Dial {
	dial := devicetest.ConnectedAs(t, board)
	caps := []string{protocol.CapApprove, protocol.CapStop, protocol.CapPrompt}
	dial.Send(link.Agent{ID: typedTo, Name: "shop", Caps: caps}, link.Agent{ID: "pi:api", Name: "api", Caps: caps[:1]})
	dial.Choose("Open")
	return dial
}

// linger lets time pass with the hub alive.
func linger(dial *devicetest.Dial, time time.Duration) {
	dial.Send(link.Ping{})
	dial.Advance(time)
}

func askToRun(dial *devicetest.Dial, request, detail string) {
	dial.Ask(protocol.Question{ID: "pi:api", RequestID: request, Questions: protocol.Approval("Run"), Detail: detail})
}

func TestKeysAllowAndDeny(t *testing.T) {
	for decision, keys := range map[string]gesture.Gesture{
		"allow":    gesture.Press(gesture.KeyRight, gesture.KeyEnter),
		"deny":     gesture.Type("//\r"),
		"terminal": gesture.Press(gesture.KeyRight, gesture.KeyRight, gesture.KeyRight, gesture.KeyRight, gesture.KeyEnter),
	} {
		dial := compactDial(t, scene.Cardputer)
		askToRun(dial, "r", "ls")
		linger(dial, limits.Guard-time.Millisecond)
		dial.Play(keys)
		require.Empty(t, decisions(dial), "during the guard")
		dial.Advance(time.Millisecond)
		dial.Play(keys)
		require.Equal(t, []string{"r " + decision}, decisions(dial))
	}
}

// One group turns pages and moves the highlight, and the other presses. However long either goes on alone, at any
// pace, and whatever arrives meanwhile, nothing is answered.
func TestNeitherMovingNorPressingAloneAnswers(t *testing.T) {
	groups := map[scene.Board][][]gesture.Gesture{
		scene.Cardputer: {
			{gesture.Press(gesture.KeyUp), gesture.Press(gesture.KeyDown), gesture.Press(gesture.KeyLeft), gesture.Press(gesture.KeyRight), gesture.Type(".")},
			{gesture.Press(gesture.KeyUp), gesture.Press(gesture.KeyDown), gesture.Type("."), gesture.Press(gesture.KeyEnter)},
		},
		scene.StickS3: {{gesture.B()}, {gesture.A()}},
	}
	for board, groups := range groups {
		for seed := range uint64(20) {
			random := rand.New(rand.NewPCG(seed, 0))
			dial, group := compactDial(t, board), groups[seed%2]
			for i := range 80 {
				if i%20 == 0 {
					askToRun(dial, fmt.Sprint(i), longCommand[:8*(1+random.IntN(14))])
				}
				linger(dial, time.Duration(random.IntN(900))*time.Millisecond)
				dial.Play(group[random.IntN(len(group))])
			}
			require.Empty(t, decisions(dial), "%s, seed %d", board, seed)
		}
	}
}

func TestTheMovesThatAllowAShortCommandOnlyCloseALongOne(t *testing.T) {
	dial := compactDial(t, scene.Cardputer)
	askToRun(dial, "r", longCommand)
	linger(dial, limits.Guard)
	dial.Play(gesture.Press(gesture.KeyRight, gesture.KeyEnter))
	assert.Empty(t, decisions(dial))
	assert.Equal(t, "agent", dial.Scene().Screen)
}

func TestAHighlightDoesNotOutliveItsCard(t *testing.T) {
	dial := compactDial(t, scene.Cardputer)
	askToRun(dial, "first", "ls")
	linger(dial, limits.Guard)
	dial.Play(gesture.Press(gesture.KeyRight))
	require.Equal(t, "Allow", dial.Scene().Highlight())
	askToRun(dial, "second", "rm -rf ~")
	linger(dial, limits.Guard)
	dial.Play(gesture.Press(gesture.KeyEnter))
	assert.Empty(t, decisions(dial))
}

func TestAHighlightMustBeDrawnBeforeItIsPressed(t *testing.T) {
	dial := compactDial(t, scene.Cardputer)
	askToRun(dial, "r", "ls")
	linger(dial, limits.Guard)
	for _, step := range gesture.Press(gesture.KeyRight, gesture.KeyEnter) {
		dial.Move(step, dial.Now)
	}
	dial.Advance(0)
	assert.Empty(t, decisions(dial))
	assert.Equal(t, "Allow", dial.Scene().Highlight())
}

func TestAHeldEnterCountsOnce(t *testing.T) {
	dial := compactDial(t, scene.Cardputer)
	askToRun(dial, "r", "ls")
	linger(dial, limits.Guard)
	held := gesture.Press(gesture.KeyEnter)[:1]
	dial.Play(held, gesture.Press(gesture.KeyRight), held)
	linger(dial, 2*limits.KeyDelay)
	assert.Empty(t, decisions(dial))
}

func TestTwoButtons(t *testing.T) {
	dial := compactDial(t, scene.StickS3)
	askToRun(dial, "r", longCommand)
	var visited []string
	for range 8 {
		linger(dial, limits.Guard)
		dial.Play(gesture.B())
		visited = append(visited, dial.Scene().Highlight())
	}
	require.Equal(t, []string{"", "", "Allow", "Deny", "At terminal", "", "", ""}, visited)

	dial.Play(gesture.B(), gesture.B()[:1], gesture.A(), gesture.B()[1:])
	require.Empty(t, decisions(dial), "both buttons together")
	dial.Play(gesture.A())
	require.Equal(t, []string{"r allow"}, decisions(dial))

	askToRun(dial, "unread", longCommand)
	linger(dial, limits.Guard)
	dial.Play(gesture.HoldB())
	linger(dial, limits.Guard)
	require.Equal(t, "Review", dial.Scene().Highlight())
	dial.Play(gesture.A())
	linger(dial, limits.Guard)
	dial.Play(gesture.A(), gesture.B(), gesture.A())
	require.Equal(t, []string{"unread deny"}, decisions(dial), "Deny needs no reading")
}

func TestAPromptIsTypedAndSent(t *testing.T) {
	dial := compactDial(t, scene.Cardputer)
	dial.Play(gesture.Type("oops"), gesture.Press(gesture.Ctrl|'u'), gesture.Type("Run \"a/b.c\"; `x`, \\y!"), gesture.Press(gesture.KeyBackspace, gesture.KeyEscape))
	require.Contains(t, dial.Scene().Labels(), "Type")
	dial.Send(link.Focus{ID: typedTo})
	dial.Play(gesture.Press(gesture.KeyEnter))
	dial.Send(link.Focus{ID: "pi:api"})
	dial.Play(gesture.Press(gesture.KeyEnter))
	want := []devicetest.Message{{"t": "turn.send", "id": typedTo, "text": "Run \"a/b.c\"; `x`, \\y"}}
	require.Equal(t, want, dial.Take("turn.send"))

	dial.Play(gesture.Type("x"))
	require.True(t, dial.Scene().Shows("Can't send to this harness"))
	dial.Play(gesture.Press(gesture.KeyUp, gesture.KeyEnter, gesture.KeyEnter))
	require.Empty(t, dial.Take("turn.send"), "an empty prompt")
	dial.Play(gesture.Press(gesture.KeyUp, gesture.KeyEnter))
	require.Equal(t, want, dial.Take("turn.send"), "the last one again")
}

func TestAPromptMayStartWithAnyCharacter(t *testing.T) {
	for _, prompt := range []string{"/compact now", ".env is wrong", "`ls` fails", ", then", ";)"} {
		dial := compactDial(t, scene.Cardputer)
		dial.Play(gesture.Type(prompt + "\r"))
		require.Equal(t, []devicetest.Message{{"t": "turn.send", "id": typedTo, "text": prompt}}, dial.Take("turn.send"))
	}
}

func TestADraftHasALimitAndOutlastsItsSession(t *testing.T) {
	dial := compactDial(t, scene.Cardputer)
	dial.Play(gesture.Type("a"), gesture.Press('b')[:1])
	dial.Advance(limits.KeyDelay + limits.KeyRepeat)
	dial.Play(gesture.Press('b')[1:])
	require.Contains(t, dial.Scene().Texts(), "abbb")
	dial.Play(gesture.Type(strings.Repeat("c", limits.TypedBytes)))
	require.True(t, dial.Scene().Shows("as long as a typed prompt can be"))

	dial.Send(link.AgentGone{ID: typedTo})
	dial.Play(gesture.Press(gesture.KeyEnter))
	require.True(t, dial.Scene().Shows("That session has ended"))
	dial.Send(link.Agent{ID: typedTo, Name: "shop", Caps: []string{protocol.CapPrompt}})
	dial.Play(gesture.Press(gesture.KeyEnter))
	require.Len(t, dial.Take("turn.send")[0]["text"], limits.TypedBytes)
}

func TestTypingOnNeverAnswersACard(t *testing.T) {
	keys := []gesture.Key{gesture.KeyUp, gesture.KeyDown, gesture.KeyLeft, gesture.KeyRight, gesture.KeyRight, '/', '.', gesture.KeyEnter, gesture.KeyEnter, gesture.KeyTab, gesture.KeyEscape, 'y', ' '}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		dial := compactDial(t, scene.Cardputer)
		dial.Play(gesture.Type("cd "))
		askToRun(dial, "r", "rm -rf ~")
		for range 40 {
			linger(dial, time.Duration(random.IntN(2000))*time.Millisecond)
			dial.Play(gesture.Press(keys[random.IntN(len(keys)-int(seed%2)*4)]))
			require.Empty(t, dial.Scene().Labels(), "seed %d", seed)
		}
		dial.Play(gesture.Press(gesture.KeySwitch, gesture.KeyRight, gesture.KeyEnter))
		require.Empty(t, decisions(dial), "the guard starts again")
		linger(dial, limits.Guard)
		dial.Play(gesture.Press(gesture.KeyRight, gesture.KeyEnter), gesture.Type("x\r"))
		require.Equal(t, []string{"r allow"}, decisions(dial))
		require.Equal(t, "cd x", dial.Take("turn.send")[0]["text"])
	}
}

func TestEnterTwiceOnAllowDoesNotSendTheDraft(t *testing.T) {
	dial := compactDial(t, scene.Cardputer)
	dial.Play(gesture.Type("delete "))
	askToRun(dial, "r", "ls")
	dial.Play(gesture.Press(gesture.KeySwitch))
	linger(dial, limits.Guard)
	dial.Play(gesture.Press(gesture.KeyRight, gesture.KeyEnter, gesture.KeyEnter))
	assert.Equal(t, []string{"r allow"}, decisions(dial))
	assert.Empty(t, dial.Take("turn.send"))
	assert.True(t, dial.Scene().Shows("keys were lost"))
}

func TestTypingThatBeginsOnACardDoesNotAnswerIt(t *testing.T) {
	dial := compactDial(t, scene.Cardputer)
	askToRun(dial, "r", "rm -rf ~")
	linger(dial, limits.Guard)
	dial.Play(gesture.Type("cd /\r"))
	assert.Empty(t, decisions(dial))
	assert.True(t, dial.Scene().Shows("Typing paused"))
}

func TestALineThatLostKeysIsNotSentByTheRestOfThem(t *testing.T) {
	for lost, sent := range map[string]int{"": 1, "not": 0} {
		dial := compactDial(t, scene.Cardputer)
		dial.Play(gesture.Type("do "))
		askToRun(dial, "r", "ls")
		dial.Play(gesture.Type(lost))
		dial.Send(protocol.QuestionClose{ID: "pi:api", RequestID: "r"})
		dial.Play(gesture.Type("delete it\r"))
		assert.Len(t, dial.Take("turn.send"), sent, "%q", lost)
	}
}

func TestAKeyOnlyWakesASleepingDial(t *testing.T) {
	dial := compactDial(t, scene.Cardputer)
	for range limits.Sleep / limits.Ping {
		linger(dial, limits.Ping)
	}
	require.Zero(t, dial.Light())
	dial.Play(gesture.Press(gesture.KeyEnter))
	assert.NotZero(t, dial.Light())
	assert.Contains(t, dial.Scene().Labels(), "Type")
}

func TestSettingsAndStopWithoutTouch(t *testing.T) {
	for _, board := range []scene.Board{scene.Cardputer, scene.StickS3} {
		dial := compactDial(t, board)
		dial.Send(protocol.TurnStarted{ID: typedTo})
		dial.Choose("Stop")
		require.Equal(t, "No", dial.Scene().Highlight())
		for _, label := range []string{"Yes", "Overview", "Settings", "Brightness", "40", "Close", "Mute"} {
			dial.Choose(label)
		}
		assert.Len(t, dial.Take("turn.stop"), 1)
		assert.Equal(t, 40, dial.Light())
		assert.True(t, slices.Contains(dial.Scene().Texts(), "On"))
	}
}

func TestDiagnosticsInjectKeys(t *testing.T) {
	dial := compactDial(t, scene.Cardputer)
	askToRun(dial, "r", "ls")
	linger(dial, limits.Guard)
	for _, step := range gesture.Press(gesture.KeyRight, gesture.KeyEnter) {
		dial.SendJSON(string(step.Diagnostic()))
	}
	assert.Equal(t, []string{"r allow"}, decisions(dial))

	dial = devicetest.New(t, machine.Options{Board: scene.Cardputer})
	for _, fields := range []string{`"code":0`, `"code":132`, `"code":65,"modifiers":256`, `"code":65,"modifiers":-1`} {
		dial.SendJSON(`{"t":"diag.key","down":true,` + fields + `}`)
	}
	dial.SendJSON(`{"t":"diag.counters"}`)
	assert.EqualValues(t, 4, dial.Take("diag.counters")[0]["refused"])
}
