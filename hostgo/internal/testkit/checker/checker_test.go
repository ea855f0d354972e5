//go:build cgo

package checker_test

import (
	"bytes"
	"flag"
	"io"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/testkit/checker"
	"agentdial/hostgo/internal/testkit/checker/checkertest"
	"agentdial/hostgo/internal/testkit/reference"
)

var (
	seed     = flag.Uint64("seed", 1, "seed of the random frames")
	frames   = flag.Int("frames", 1_000_000, "how many random frames to compare")
	sessions = flag.Int("sessions", 2, "how many sessions to explore every state of")
)

func TestScenarios(t *testing.T) {
	c := checker.New(checker.NewFirmware())
	checkertest.EachScenario(t, func(t *testing.T, scenario checker.Scenario) {
		require.NoError(t, c.Scenario(scenario))
	})
}

func TestEveryReachableState(t *testing.T) {
	t.Parallel()
	explored, err := checker.New(checker.NewFirmware()).Explore(*sessions)
	require.NoError(t, err)
	t.Logf("%+v", explored)
	assert.Equal(t, reachable(*sessions), explored.States)
}

// spoilt is the firmware with a reducer whose answer to one action is changed.
type spoilt struct {
	*checker.Firmware
	spoil func(*reference.Outline)
}

type spoiltCore struct {
	checker.Core
	spoil func(*reference.Outline)
}

func (s spoilt) Core(actions []reference.Action) checker.Core {
	return spoiltCore{s.Firmware.Core(actions), s.spoil}
}

func (s spoiltCore) Try(outlines []reference.Outline) {
	s.Core.Try(outlines)
	s.spoil(&outlines[len(outlines)-1])
}

func TestTheQuickSearchFindsADifferenceInOneRareState(t *testing.T) {
	t.Parallel()
	_, err := checker.New(spoilt{checker.NewFirmware(), func(o *reference.Outline) {
		if o.Screen == reference.Question && o.Sessions[0].Row == 2 && o.Sent[0].T != "" {
			o.Sent[0].ID = 'a'
		}
	}}).Explore(2)
	var difference *checker.Difference
	require.ErrorAs(t, err, &difference)
	require.Contains(t, difference.Trace.Steps[len(difference.Trace.Steps)-1].JSON, "open_row")
}

// reachable counts states from the rules, apart from the search, which might otherwise miss some unnoticed.
func reachable(most int) int {
	// With no hub, the Overview, the inbox or Settings is up, lit or dark. With no session there is also the empty
	// tile, and a routed recording in either phase.
	total := (3+4)*2 + 2
	type session struct {
		working bool
		row     string
	}
	var extend func(sessions []session, ways int)
	extend = func(sessions []session, ways int) {
		for _, focused := range sessions {
			// The Overview, the tile, the inbox and Settings, lit or dark, and four kinds of recording.
			screens := 4*2 + 4
			if focused.working {
				screens += 2 // the stop confirmation
			}
			if focused.row == "question" {
				screens += 1 + 2 // its card, which never sleeps, and may cover a routed recording or one for any session
				screens += len(sessions) - 1
			}
			total += ways * screens
		}
		if len(sessions) == most {
			return
		}
		for _, next := range []session{{false, ""}, {true, ""}, {false, "done"}, {false, "question"}, {true, "question"}} {
			// It may have stop and prompt, and its row may stand anywhere among the others of that kind.
			places := 1
			for _, other := range sessions {
				if next.row != "" && other.row == next.row {
					places++
				}
			}
			extend(append(slices.Clone(sessions), next), ways*2*2*places)
		}
	}
	extend(nil, 1)
	return total
}

func TestRandomFrames(t *testing.T) {
	t.Parallel()
	coverage, err := checker.New(checker.NewFirmware()).Random(*seed, *frames)
	require.NoError(t, err)
	t.Logf("%+v", coverage)
	assert.Equal(t, limits.Sessions, coverage.MostSessions)
	assert.Positive(t, coverage.Wraps)
	assert.Positive(t, coverage.Asleep)
	assert.Len(t, coverage.Screens, 7)
	for screen, count := range coverage.Screens {
		assert.Greater(t, count, coverage.Frames/200, "the run hardly sees the %s screen", screen)
	}
	assert.ElementsMatch(t, []string{
		"pong", "synced", "agents.list", "focus", "agent.open", "answer", "turn.stop",
		"voice.begin", "voice.end", "voice.send", "voice.abort",
	}, slices.Collect(maps.Keys(coverage.Sent)))
}

func TestRandomReading(t *testing.T) {
	t.Parallel()
	decided, err := checker.New(checker.NewFirmware()).Cards(*seed, *frames/200)
	require.NoError(t, err)
	t.Log(decided)
	assert.Greater(t, decided["allow"], *frames/20_000)
	assert.Greater(t, decided["deny"], *frames/20_000)
}

// board is a dial as a cable shows it: its clock runs by itself, and its bytes come a few at a time.
type board struct {
	firmware *checker.Firmware
	now      uint32
}

func (b *board) Write(p []byte) (int, error) {
	b.now += 7
	b.firmware.SetClock(b.now)
	return b.firmware.Write(p)
}

func (b *board) Read(p []byte) (int, error) { return b.firmware.Read(p[:min(len(p), 64)]) }

func TestDialWithItsOwnClock(t *testing.T) {
	t.Parallel()
	c := checker.New(&board{firmware: checker.NewFirmware()})
	for _, scenario := range checkertest.Contract(t) {
		require.NoError(t, c.Scenario(scenario))
	}
	coverage, err := c.Random(*seed, 5000)
	require.NoError(t, err)
	assert.Len(t, coverage.Screens, 7)
	explored, err := c.Explore(1)
	require.NoError(t, err)
	assert.Equal(t, reachable(1), explored.States)
}

// garbled is the firmware with one piece of its JSON replaced, under a good CRC.
type garbled struct {
	*checker.Firmware
	right, wrong string
	unread       bytes.Buffer
}

func (g *garbled) Read(p []byte) (int, error) {
	said, _ := io.ReadAll(g.Firmware)
	for _, f := range new(frame.Decoder).Feed(said) {
		encoded, err := frame.Encode(f.Type, bytes.ReplaceAll(f.Payload, []byte(g.right), []byte(g.wrong)))
		if err != nil {
			return 0, err
		}
		g.unread.Write(encoded)
	}
	return g.unread.Read(p)
}

func TestEveryPartOfAReplyIsCompared(t *testing.T) {
	for _, field := range []string{
		"connected", "voice_target", "awake", "badge", "emit", "sound", "toast", "digest", "rows", "working", "row",
		"caps", "requestId", "a_state", "c_stop", "reason", "decision", "crc", "lang", "sr", "why", "n", "revs", "waiting", "outcome",
	} {
		dial := &garbled{Firmware: checker.NewFirmware(), right: `"` + field + `":`, wrong: `"other":`}
		_, err := checker.New(dial).Random(1, 50_000)
		var difference *checker.Difference
		assert.ErrorAs(t, err, &difference, "a dial that leaves out %s passes", field)
	}
}

func TestSilentDialIsAnError(t *testing.T) {
	silent := struct {
		io.Reader
		io.Writer
	}{io.MultiReader(), io.Discard}
	_, err := checker.New(silent).Random(*seed, 1)
	require.ErrorContains(t, err, "waiting for the dial's diag.dump")
}
