package dialview

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
)

// remote connects a session from a host, and returns the id that dials know it by.
func (w *world) remote(host string, hello protocol.Hello) (*fakeAdapter, string) {
	scope := w.Scope(host, host)
	if hello.Caps == nil {
		hello.Caps = append([]string{protocol.CapPrompt}, allCaps...)
	}
	a := w.connectFrom(scope, hello)
	return a, slices.MaxFunc(slices.Collect(maps.Values(w.tiles)), func(a, b *tile) int { return cmp.Compare(a.Active, b.Active) }).ID
}

func TestARemoteAdapterHearsOnlyItsOwnIDs(t *testing.T) {
	w, dial := start(t)
	a, id := w.remote("build", protocol.Hello{ID: "claude:1", Cwd: "/src/工具"})
	require.Equal(t, "claude:1", a.mailbox.ID)
	shown := w.shows(id)
	require.Equal(t, []string{"build: 工具", "claude", "build"}, []string{shown.Name, shown.Harness, shown.Host})

	a.ask("make")
	dial.decide(id, protocol.DecideAllow)
	a.wantDecision("make", protocol.Allow)
	a.say(protocol.TurnStarted{ID: a.id})
	dial.say(protocol.TurnStop{ID: id})
	dial.speak(id)
	w.hear("go")
	dial.say(link.VoiceSend{})
	require.Equal(t, []protocol.Message{protocol.TurnStop{ID: a.id}, protocol.TurnSend{ID: a.id, Text: "go"}}, a.take())
	a.ask("rm").say(protocol.Bye{ID: a.id}).wantHandedBack("rm", protocol.ReasonClosed)
	a.ask("after").wantHandedBack("after", protocol.ReasonClosed)
	a.say(protocol.Question{ID: "cli:none", RequestID: "r", Questions: protocol.Approval("Run")})
	require.Equal(t, []protocol.Message{protocol.Error{Message: `no session "cli:none": send hello first`, ID: "cli:none", RequestID: "r"}}, a.take())
}

// It goes through the vocabulary, so a message that is added later is held to the same rule.
func TestNoMessageFromAHostTouchesAnotherSession(t *testing.T) {
	w, dial := start(t)
	local := w.connect(protocol.Hello{ID: "claude:1", Caps: allCaps, Notes: map[string]string{"k": "private"}}).ask("r")
	neighbour, neighbourID := w.remote("other", protocol.Hello{ID: "claude:1"})
	neighbour.ask("r")
	before := w.Status().Sessions
	a, _ := w.remote("box", protocol.Hello{ID: "cli:own"})
	dial.take()
	for _, id := range []string{"claude:1", neighbourID} {
		for _, kind := range protocol.FromAdapter {
			m := reflect.New(reflect.TypeOf(kind)).Elem()
			m.FieldByName("ID").SetString(id)
			if field := m.FieldByName("RequestID"); field.IsValid() {
				field.SetString("r")
			}
			a.say(m.Interface().(protocol.Message))
		}
	}
	require.Equal(t, before, w.Status().Sessions[:2])
	require.Empty(t, append(local.take(), neighbour.take()...))
	require.NotContains(t, fmt.Sprint(a.take()), "private")
}

func TestARemoteProcessOrFileIsNeverLookedFor(t *testing.T) {
	w, _ := start(t)
	w.noProcesses = true
	w.idle = true
	a, id := w.remote("box", protocol.Hello{ID: "claude:1", PID: 1, Caps: allCaps, Watch: &protocol.Watch{File: "/state.json"}})
	a.say(protocol.TurnStarted{ID: a.id}).leave()
	w.pass(unseenLife - time.Second)
	require.Equal(t, "working", w.shows(id).State)
	require.Zero(t, w.looks)
	w.pass(time.Second)
	require.Empty(t, w.Status().Sessions)
}

func TestTilesGoSoonAfterTheirTunnel(t *testing.T) {
	w, _ := start(t)
	a, _ := w.remote("box", protocol.Hello{ID: "claude:1", PID: 1})
	w.pass(unseenLife)
	w.Unreachable(w.Scope("box", "box"))
	a.leave()
	w.pass(scopeLinger - time.Second)
	require.Len(t, w.Status().Sessions, 1)
	w.pass(time.Second)
	require.Empty(t, w.Status().Sessions)
}

func TestAStopThatCannotReachItsHostIsRefusedAloud(t *testing.T) {
	w, dial := start(t)
	a, id := w.remote("box", protocol.Hello{ID: "claude:1", PID: 1})
	a.say(protocol.TurnStarted{ID: a.id, Text: "$ make"}).leave()
	dial.take()
	dial.say(protocol.TurnStop{ID: id})
	require.Contains(t, dial.take(), protocol.Toast{Text: "Not stopped: its host is out of reach"})
	require.Equal(t, "$ make", w.shows(id).Activity)

	a, _ = w.remote("box", protocol.Hello{ID: "claude:1", PID: 1})
	dial.say(protocol.TurnStop{ID: id})
	require.Equal(t, []protocol.Message{protocol.TurnStop{ID: a.id}}, a.take())
}

func TestAHostsClockMayBeWrong(t *testing.T) {
	for _, behind := range []time.Duration{time.Hour, -time.Hour} {
		w := newWorld(t)
		dial := w.dial()
		a, id := w.remote("box", protocol.Hello{ID: "claude:1", At: w.ago(behind)})
		a.say(protocol.TurnStarted{ID: a.id, At: w.ago(behind)})
		dial.say(protocol.TurnStop{ID: id})
		w.pass(2 * time.Second)
		a.say(protocol.TurnStarted{ID: a.id, Fresh: true, At: w.ago(behind)}, protocol.TurnDone{ID: a.id, At: w.ago(behind + time.Second)})
		require.Equal(t, "working", w.shows(id).State, "a new turn counts, and the late end of the old one does not")
	}
}

func TestAHostCannotFillTheHub(t *testing.T) {
	w, _ := start(t)
	a, _ := w.remote("box", protocol.Hello{ID: "cli:0"})
	fill := func() {
		for i := range scopeSessions + 1 {
			a.say(protocol.Hello{ID: fmt.Sprint("cli:", i)}).ask(fmt.Sprint(i))
		}
		require.Len(t, w.Status().Sessions, scopeSessions)
		require.Len(t, w.Status().Questions, scopeRequests)
	}
	fill()
	a.leave()
	a, _ = w.remote("box", protocol.Hello{ID: "cli:0"})
	fill()
	require.Empty(t, w.session("claude:1").ask("r").take())
}
