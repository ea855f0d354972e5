package portable

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/checker"
	"agentdial/hostgo/internal/testkit/checker/checkertest"
)

// fault is a slip in the firmware: in this source, right becomes wrong.
type fault struct {
	name, source, right, wrong string
}

// Faults in a rule show in a scenario.
var ruleFaults = []fault{
	{"paging does not clear a done row", "dial/navigate.c", "DIAL_AGENT);\n    row_visit(&dial->sessions[dial->focus]);", "DIAL_AGENT);"},
	{"any session can be stopped", "dial/navigate.c", "session->caps & DIAL_CAN_STOP", "session->caps"},
	{"a stopped session works on", "dial/navigate.c", "turn_end(dial, index, DIAL_OUTCOME_STOPPING);", ""},
	{"the focus keeps its index", "dial/sessions.c", "(index < dial->focus)", "0"},
	{"a quiet summary files a row", "dial/turns.c", "!message->quiet", "true"},
	{"a dark tile counts as watched", "dial/turns.c", "dial->awake && ", ""},
	{"a done row displaces a question", "dial/turns.c", " && session->row != DIAL_ROW_QUESTION", ""},
	{"a question interrupts a recording", "dial/request.c", "busy = speaking || ", "busy = "},
	{"any close closes the card", "dial/request.c", "screen_move_buttons(dial);\n    if (dial->screen == DIAL_QUESTION && dial->focus == index)", "if (dial->screen == DIAL_QUESTION)"},
	{"an asking session records", "dial/voice.c", "!routed && dial_is_waiting(session)", "false"},
	{"a recording beeps", "dial/effects.c", "dial->voice.phase != DIAL_VOICE_RECORDING", "true"},
	{"the waking input counts", "dial/input.c", "return was_awake;", "return true;"},
	{"any tile holds the dial awake", "dial/clock.c", " && session->working", ""},
}

// Other faults need the hub's own messages, a full dial, the pushers or the clock.
var subtleFaults = []fault{
	{"the clock does not wrap", "dial/clock.c", "dial->now - since;", "dial->now < since ? 0 : dial->now - since;"},
	{"silence comes late", "dial/clock.c", "LIMIT_HUB_SILENCE_MS", "LIMIT_HUB_SILENCE_MS + 1"},
	{"sleep comes early", "dial/clock.c", "LIMIT_SLEEP_MS", "LIMIT_SLEEP_MS - 1"},
	{"a recording runs late", "dial/clock.c", "LIMIT_RECORDING_MS", "LIMIT_RECORDING_MS + 1"},
	{"routing is timed from the recording", "dial/voice.c", "dial->voice.since = dial->now;", ""},
	{"the guard after a card is short", "dial/clock.c", "guarded_at, LIMIT_GUARD_MS", "guarded_at, LIMIT_GUARD_MS - 80"},
	{"words go early", "dial/voice.c", "= LIMIT_TRANSCRIPT_MS +", "= LIMIT_TRANSCRIPT_MS - 1 +"},
	{"the inbox has the newest request first", "dial/rows.c", "a->row_order < b->row_order", "a->row_order > b->row_order"},
	{"a gesture outlasts its card", "dial/input.c", " && origin->view == dial->view", ""},
	{"a chord joins too soon", "dial/pushers.c", "<= LIMIT_CHORD_JOIN_MS", "< LIMIT_CHORD_JOIN_MS"},
	{"a hold clicks", "dial/pushers.c", "<= LIMIT_CLICK_MS", "<= LIMIT_CLICK_MS + 1"},
	{"there is room for fifteen", "dial/sessions.c", "count == LIMIT_SESSIONS", "count == LIMIT_SESSIONS - 1"},
	{"a short roster is trusted", "dial/sessions.c", "from->listed == total", "from->listed <= total"},
	{"a stale close closes", "dial/receive.c", "message->request_id.size == 0", "true"},
	{"an id may be too long", "dial/receive.c", "<= LIMIT_ID_BYTES", "<= LIMIT_ID_BYTES + 1"},
	{"a repeated request beeps", "dial/request.c", "if (span_is(message->request_id, request->id))", "if (false)"},
	{"a resync shuffles the rows", "dial/rows.c", "session->row == DIAL_ROW_NONE", "session->row != DIAL_ROW_QUESTION"},
	{"the digest leaves out the recap", "dial/state.c", "session->recap,", `"",`},
	{"an answer has the wrong CRC", "dial/effects.c", "session->request.crc", "0"},
}

// Faults in paging, and in the guard on a decision, show against the reference's card.
var cardFaults = []fault{
	{"the guard is short", "dial/clock.c", "LIMIT_GUARD_MS + card", "LIMIT_GUARD_MS - 1 + card"},
	{"Allow comes a page early", "dial/approval.c", "page + 1 < extent.pages) {", "page + 2 < extent.pages) {"},
	{"Allow comes unguarded", "dial/approval.c", "keep_place(dial);\n        guard_decisions(dial);", "keep_place(dial);"},
	{"a new request counts as read", "dial/request.c", "request->place = (dial_place_t){0};", ""},
}

// plant returns a checker of the firmware with one fault in it.
func plant(t *testing.T, f fault) *checker.Checker {
	t.Helper()
	plain, err := plainBuild()
	require.NoError(t, err)
	source := filepath.FromSlash(f.source)
	code, err := os.ReadFile(filepath.Join(scratch, source))
	require.NoError(t, err)
	require.Equal(t, 1, strings.Count(string(code), f.right), "%s must have %q once; update the fault", source, f.right)

	dir := t.TempDir()
	altered, program := filepath.Join(dir, "altered.c"), filepath.Join(dir, "driver.exe")
	require.NoError(t, os.WriteFile(altered, []byte(strings.Replace(string(code), f.right, f.wrong, 1)), 0o600))
	args := []string{"-I" + filepath.Dir(source), "-o", program, altered}
	for other, object := range plain.objects {
		if other != source {
			args = append(args, object)
		}
	}
	require.NoError(t, cc(nil, append(args, "-lm")...))
	return checker.New(start(t, program))
}

// requireMinimal checks that a difference shows again in its steps, and in none of them with one left out.
func requireMinimal(t *testing.T, c *checker.Checker, err error) {
	t.Helper()
	var difference, again *checker.Difference
	require.ErrorAs(t, err, &difference, "the fault went unnoticed")
	trace := difference.Trace
	t.Log(len(trace.Steps), "steps")
	require.ErrorAs(t, c.Replay(trace), &again)
	for i := range trace.Steps {
		fewer := checker.Trace{Start: trace.Start, Steps: slices.Concat(trace.Steps[:i], trace.Steps[i+1:])}
		require.NoError(t, c.Replay(fewer), "step %d is not needed in\n%s", i+1, trace)
	}
}

func TestScenariosFindPlantedFaults(t *testing.T) {
	t.Parallel()
	scenarios := checkertest.Contract(t)
	for _, f := range ruleFaults {
		t.Run(f.name, func(t *testing.T) {
			c := plant(t, f)
			var err error
			for i := 0; i < len(scenarios) && err == nil; i++ {
				err = c.Scenario(scenarios[i])
			}
			requireMinimal(t, c, err)
		})
	}
}

func TestRandomFramesFindPlantedFaults(t *testing.T) {
	t.Parallel()
	for _, f := range subtleFaults {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			c := plant(t, f)
			coverage, err := c.Random(1, 200_000)
			t.Log("found after", coverage.Frames, "frames")
			requireMinimal(t, c, err)
		})
	}
}

func TestRandomReadingFindsPlantedFaults(t *testing.T) {
	t.Parallel()
	for _, f := range cardFaults {
		t.Run(f.name, func(t *testing.T) {
			_, err := plant(t, f).Cards(1, 5000)
			var difference *checker.Difference
			require.ErrorAs(t, err, &difference, "the fault went unnoticed")
		})
	}
}

func TestExplorationPrintsTheShortestSteps(t *testing.T) {
	t.Parallel()
	_, err := plant(t, ruleFaults[0]).Explore(2)
	require.ErrorContains(t, err, `the dial and the reference differ after:
	reset with the clock at 0
	{"act":{"type":"welcome"},"t":"diag.act"}
	{"act":{"type":"agent","id":"a"},"t":"diag.act"}
	{"act":{"type":"summary","id":"a"},"t":"diag.act"}
	{"act":{"type":"left"},"t":"diag.act"}
(-reference +dial):`)
	assert.Regexp(t, `\+.*Row:.*"done"`, err.Error())
}
