package harnesstest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/dialtest"
)

// A Desk is a hub and a dial, with what a person does there.
type Desk struct {
	*dialtest.Rig
	T    *testing.T
	Dial *dialtest.Dial
}

// NewDesk marks the test as parallel, and starts its hub and dial.
func NewDesk(t *testing.T) Desk {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	return Desk{rig, t, dial}
}

// AwaitTile waits until there is one session, in this state.
func (d Desk) AwaitTile(state string) protocol.SessionStatus {
	d.T.Helper()
	return d.AwaitOne("is "+state, func(s protocol.SessionStatus) bool { return s.State == state })
}

// AwaitOne waits until there is one session, which is as wanted.
func (d Desk) AwaitOne(what string, wanted func(protocol.SessionStatus) bool) protocol.SessionStatus {
	d.T.Helper()
	return d.WaitStatus("one session that "+what, func(s protocol.Status) bool {
		return len(s.Sessions) == 1 && wanted(s.Sessions[0])
	}).Sessions[0]
}

// AwaitOutcome waits until there is one session, whose turn has ended so.
func (d Desk) AwaitOutcome(outcome protocol.Outcome) protocol.SessionStatus {
	d.T.Helper()
	return d.AwaitOne("has ended as "+string(outcome), func(s protocol.SessionStatus) bool { return s.State == "idle" && s.Outcome == outcome })
}

// AwaitFailure waits until there is one session, whose turn has failed for a cause with this text.
func (d Desk) AwaitFailure(text string) {
	d.T.Helper()
	assert.Contains(d.T, d.AwaitOutcome(protocol.OutcomeFailed).Recap, text)
}

// AwaitWaiting waits until there is one session, which waits at its terminal for something with this text.
func (d Desk) AwaitWaiting(text string) {
	d.T.Helper()
	d.AwaitOne("waits for "+text, func(s protocol.SessionStatus) bool { return s.State == "asking" && strings.Contains(s.Waiting, text) })
}

// AwaitSessions waits until there are that many.
func (d Desk) AwaitSessions(count int) []protocol.SessionStatus {
	d.T.Helper()
	return d.WaitStatus(fmt.Sprint(count, " sessions"), func(s protocol.Status) bool { return len(s.Sessions) == count }).Sessions
}

// AwaitRequests waits until that many are open.
func (d Desk) AwaitRequests(count int) []protocol.QuestionStatus {
	d.T.Helper()
	return d.WaitStatus(fmt.Sprint(count, " requests"), func(s protocol.Status) bool { return len(s.Questions) == count }).Questions
}

// Stop is PressStop, and then waits until the turn has ended.
func (d Desk) Stop() {
	d.T.Helper()
	d.PressStop()
	d.AwaitOutcome(protocol.OutcomeStopped)
}

// PressStop goes from the Overview or a card to the working tile, and asks it to stop.
func (d Desk) PressStop() {
	d.T.Helper()
	if status, _ := d.Client.Status(d.T.Context()); len(status.Questions) > 0 {
		d.Dial.WaitControl("Deny")
		d.Dial.Play(gesture.Back())
	} else if d.Dial.Scene().Screen == "overview" {
		d.Dial.Play(gesture.Right())
	}
	d.Dial.WaitScreen("agent")
	d.Dial.Play(gesture.Back())
	d.Dial.Tap("Yes")
}

// AwaitStopping waits until there is one session, which was asked to stop and has not yet.
func (d Desk) AwaitStopping() {
	d.T.Helper()
	d.AwaitOne("is stopping", func(s protocol.SessionStatus) bool { return s.State != "idle" && s.Activity == "Stopping…" })
}

// ReadToAllow turns a card's pages until it offers Allow, and returns all that they showed.
func (d Desk) ReadToAllow() (seen string) {
	d.T.Helper()
	for {
		shown := d.Dial.WaitFor("Allow or More", func(s scene.Scene) bool {
			return slices.Contains(s.Labels(), "Allow") || slices.Contains(s.Labels(), "More")
		})
		seen += strings.Join(shown.Texts(), "")
		if slices.Contains(shown.Labels(), "Allow") {
			return seen
		}
		d.Dial.Tap("More")
	}
}

// Allow waits for a card with this text, reads it and allows it.
func (d Desk) Allow(text string) {
	d.T.Helper()
	d.Dial.WaitText(text)
	d.ReadToAllow()
	d.Dial.Tap("Allow")
}

// Pick scrolls a question until an option shows, and taps it.
func (d Desk) Pick(prefix string) {
	d.T.Helper()
	for range 20 {
		labels := d.Dial.WaitControl("At terminal").Labels()
		if at := slices.IndexFunc(labels, func(label string) bool { return strings.HasPrefix(label, prefix) }); at >= 0 {
			d.Dial.Tap(labels[at])
			return
		}
		d.Dial.Play(gesture.Swipe(0, -100))
	}
	d.T.Fatalf("no option starts with %q; the dial shows %v", prefix, d.Dial.Scene())
}

// WriteFile also makes the file's folder.
func WriteFile(t testing.TB, path, content string, mode os.FileMode) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), mode))
}

// ReadFile returns the text of a file that must exist.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// AwaitFile waits until a file exists.
func AwaitFile(t testing.TB, path string) {
	t.Helper()
	require.EventuallyWithT(t, func(t *assert.CollectT) { assert.FileExists(t, path) }, dialtest.Patience, 20*time.Millisecond)
}
