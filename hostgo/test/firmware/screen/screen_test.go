//go:build cgo

package screen

import (
	"image/color"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func enter(rig *clawtest.Rig, line string) {
	rig.Play(gesture.Type(line + "\r"))
	time.Sleep(200 * time.Millisecond)
}

func inTerminal(t *testing.T, options claw.Options) *clawtest.Rig {
	rig := clawtest.StartAs(t, scene.Cardputer, options)
	rig.Play(gesture.Press(gesture.KeySwitch))
	return rig
}

// rows returns the terminal's rows, without the blanks at their ends and at the bottom.
func rows(t *testing.T, rig *clawtest.Rig) []string {
	t.Helper()
	grid := rig.Scene().Nodes[0]
	require.Equal(t, scene.Grid, grid.Kind, rig.Scene())
	lines := strings.Split(strings.TrimRight(grid.Text, " \n"), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}

func showsPicture(rig *clawtest.Rig) bool { return rig.Scene().Nodes[0].Kind == scene.Bitmap }

func askToRun(rig *clawtest.Rig) {
	rig.TellJSON(`{"t":"diag.act","act":"welcome"}`)
	rig.TellJSON(`{"t":"diag.act","act":"agent","id":"a"}`)
	rig.TellJSON(`{"t":"diag.act","act":"question","id":"a"}`)
}

func TestTheSwitchKeyOpensAShellAndKeepsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := inTerminal(t, claw.Options{})
		rig.Play(slices.Concat(gesture.Type("echo wrld"), gesture.Press(gesture.KeyLeft, gesture.KeyLeft, gesture.KeyLeft)))
		enter(rig, "o")
		want := []string{"~ $ echo world", "world", "~ $"}
		require.Equal(t, want, rows(t, rig)[1:])
		require.Len(t, rig.Scene().Nodes, 1)

		rig.Play(gesture.A())
		require.True(t, rig.Scene().Shows("Fn Tab: terminal"))
		rig.Play(gesture.Press(gesture.KeySwitch))
		require.Equal(t, want, rows(t, rig)[1:])
		enter(rig, "exit")
		require.Contains(t, rig.Scene().Labels(), "Settings")
	})
}

func TestACardTakesTheGlassButNotTheTyping(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := inTerminal(t, claw.Options{})
		rig.Play(gesture.Type("echo "))
		askToRun(rig)
		time.Sleep(time.Second)
		rig.Play(gesture.Press(gesture.KeyRight, gesture.KeyEnter))
		require.True(t, rig.Scene().Shows("make test"))
		require.Empty(t, rig.Scene().Labels())

		rig.Play(gesture.Press(gesture.KeySwitch))
		rig.WaitControl("Allow")
		rig.Play(gesture.Press(gesture.KeyRight, gesture.KeyEnter))
		enter(rig, "on")
		require.Equal(t, []string{"~ $ echo on", "on", "~ $"}, rows(t, rig)[1:])

		rig.TellJSON(`{"t":"diag.act","act":"summary","id":"a"}`)
		rig.Play(gesture.Press(gesture.KeySwitch))
		require.Contains(t, rig.Scene().Labels(), "Inbox 1", "a recap that came unseen")
	})
}

func TestAPromptIsTypedToClaw(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := clawtest.StartAs(t, scene.Cardputer, claw.Options{HTTP: modeltest.New(t, modeltest.Say("Quite well."))})
		rig.Set("key", modeltest.Key)
		rig.Play(gesture.Press(gesture.KeyDown))
		enter(rig, "How are you?")
		require.True(t, rig.Scene().Shows("Quite well."), rig.Scene())
		assert.Contains(t, strings.Join(slices.Collect(maps.Values(rig.Files.All())), ""), "How are you?")
	})
}

// cat puts bytes on a cleared terminal. The shell starts its prompt on a fresh row.
func cat(rig *clawtest.Rig, bytes string) {
	rig.Files.Put("/root/f", "\x1bc"+strings.ReplaceAll(bytes, "^", "\x1b"))
	enter(rig, "cat f")
}

func TestTheEmulatorObeysItsSequences(t *testing.T) {
	full := strings.Repeat("x", 40)
	synctest.Test(t, func(t *testing.T) {
		rig := inTerminal(t, claw.Options{})
		for bytes, want := range map[string]string{
			full + "\ny":                         full + "|y",
			full + "y":                           full + "|y",
			"a\tb\bc":                            "a       c",
			"é工\xffx":                            "\x7f\x7f\x7fx",
			"^[3;4Ha^[2A^[2Db^[2B^[9Gc":          "  b||   a    c",
			"^[99999;99999Ha^[H^[2Jb":            "b",
			"abcdef^[3D^[K":                      "abc",
			"abcdef^[3D^[1K":                     "    ef",
			"abcdef^[5D^[2P":                     "adef",
			"abcdef^[5D^[2@":                     "a  bcdef",
			"abcdef^[5D^[2X":                     "a  def",
			"a\nb\nc^[2;1H^[M":                   "a|c",
			"a\nb^[1;1H^[L^[3d":                  "|a|b",
			"a\nb\nc\nd^[2;3r^[3;1H^D^[r^[4d":    "a|c||d",
			"a^Mb^[2d":                           " b|a",
			"a^7\n^8b":                           "ab",
			"^]0;title\aa^]8;;url^\\b^(Bc^[>4md": "abcd",
			"^]never ended\na":                   "|a",
			"a^[?1049hb":                         "b",
			strings.Repeat("a\n", 30) + "b":      strings.Repeat("a|", 14) + "b",
		} {
			cat(rig, bytes+"\n")
			assert.Equal(t, want+"|~ $", strings.Join(rows(t, rig), "|"), "%q", bytes)
		}
	})
}

func TestTheEmulatorsColours(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := inTerminal(t, claw.Options{})
		cat(rig, "^[41m ^[48;5;1m ^[48;2;230;60;60m ^[m^[31;7m ^[0;101m ^[0;1;31;7m ^[m \n")
		paper := func(column int) color.RGBA { return rig.Scene().Surface.RGBAAt(6*column, 0) }
		red, brightRed := color.RGBA{0xE7, 0x49, 0x4A, 0xFF}, color.RGBA{0xFF, 0x71, 0x73, 0xFF}
		for column, want := range []color.RGBA{red, red, red, red, brightRed, brightRed, {A: 0xFF}} {
			assert.Equal(t, want, paper(column), column)
		}
	})
}

func TestTheTerminalSurvivesAnyBytes(t *testing.T) {
	pieces := strings.Split("^[|^[|^|;|0|1|17|40|99999|\n|\r|\b|\t|é|\xf0|\x00|?|@|A|B|C|D|H|J|K|L|M|P|X|d|m|r|s|u|38;5|48;2|]|word", "|")
	synctest.Test(t, func(t *testing.T) {
		rig := inTerminal(t, claw.Options{})
		random := rand.New(rand.NewPCG(1, 0))
		var noise strings.Builder
		for range 20_000 {
			noise.WriteString(pieces[random.IntN(len(pieces))])
		}
		cat(rig, noise.String())
		time.Sleep(time.Second)
		cat(rig, "well\n")
		require.Equal(t, []string{"well", "~ $"}, rows(t, rig))
	})
}

func TestAPictureMovesGivesWayToACardAndCanBeSentAway(t *testing.T) {
	for board, input := range map[scene.Board]gesture.Gesture{
		scene.Stopwatch: gesture.Tap(357, 340), scene.Cardputer: gesture.Press(gesture.KeyEnter), scene.StickS3: gesture.A(),
	} {
		synctest.Test(t, func(t *testing.T) {
			rig := clawtest.StartAs(t, board, claw.Options{})
			job := rig.Send(protocol.ClawCommand, "shell plasma")
			time.Sleep(100 * time.Millisecond)
			first := rig.Scene().Surface
			time.Sleep(100 * time.Millisecond)
			require.NotEqual(t, first.Pix, rig.Scene().Surface.Pix)

			askToRun(rig)
			require.True(t, rig.WaitControl("Allow").Shows("make test"))
			rig.TellJSON(`{"t":"diag.act","act":"answer"}`)
			require.True(t, showsPicture(rig))

			began := time.Now()
			rig.Play(input)
			require.Equal(t, "overview", rig.Scene().Screen, "what sent it away pressed nothing")
			require.Empty(t, job.Wait().Failure)
			require.Less(t, time.Since(began), time.Second)
			require.Contains(t, rig.Try("shell plasma").Text, "has just sent a picture away")
		})
	}
}

func TestTheTerminalsOwnPictureTakesItsKeys(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := inTerminal(t, claw.Options{})
		enter(rig, "testgfx")
		assert.Equal(t, color.RGBA{0xFF, 0, 0, 0xFF}, rig.Scene().Surface.RGBAAt(5, 82))
		for _, shown := range []bool{false, true} {
			rig.Play(gesture.Press(gesture.KeySwitch))
			require.Equal(t, shown, showsPicture(rig))
		}
		rig.Play(gesture.Press(gesture.Ctrl | 'c'))
		time.Sleep(limits.Guard)
		require.Equal(t, "~ $", rows(t, rig)[len(rows(t, rig))-1])
	})
}

func TestAPictureShrinksToTheArenaOrIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := inTerminal(t, claw.Options{ArenaBytes: 12 << 10})
		enter(rig, "testgfx 1")
		require.Equal(t, 120, rig.Scene().Surface.Rect.Dx())
		require.Equal(t, scene.Rect{W: 240, H: 134}, rig.Scene().Nodes[0].Rect)

		rig = clawtest.Start(t, claw.Options{ArenaBytes: 4 << 10})
		assert.Contains(t, rig.TryShell("plasma", "").Err, "not enough memory")
		assert.Contains(t, rig.TryShell("plasma soon", "").Err, "[SECONDS]")
	})
}

func TestTermbenchReports(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := inTerminal(t, claw.Options{})
		enter(rig, "termbench 20")
		time.Sleep(time.Second)
		assert.Regexp(t, `^20 frames of 40 x 16 in \d+ ms$`, rows(t, rig)[0])
	})
}
