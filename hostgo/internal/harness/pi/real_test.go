//go:build unix

package pi_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

type fields = map[string]any

const approve = "AGENT_DIAL_APPROVE=1"

// A realPi is the pinned pi with the extension that `agent-dial install` gave it.
type realPi struct {
	*harnesstest.Agent
	node, script string
}

func newRealPi(t *testing.T, env ...string) realPi {
	node, script := harnesstest.NeedNode(t), harnesstest.NeedPinned(t, "@earendil-works/pi-coding-agent/dist/bundle/cli.js")
	a := harnesstest.NewAgent(t)
	a.Env = append(append(a.Env, "PI_OFFLINE=1", "PI_TELEMETRY=0"), env...)
	harnesstest.WriteFile(t, filepath.Join(a.Home, ".pi", "agent", "models.json"), `{"providers": {"mock": {
		"baseUrl": "`+a.Model.URL+`/v1", "api": "openai-completions", "apiKey": "made-up", "models": [{"id": "mock-1"}]}}}`, 0o600)
	a.Install("pi")
	return realPi{a, node, script}
}

func (p realPi) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.node, append([]string{p.script, "--provider", "mock", "--model", "mock-1"}, args...)...)
	cmd.Env, cmd.Dir = p.Env, p.Project
	return cmd
}

func (p realPi) interact() realPi {
	p.Terminal = harnesstest.OpenTerminal(p.T, p.command())
	p.Await("agent-dial.ts")
	return p
}

// print runs one turn with no terminal, while the person does something.
func (p realPi) print(cue string, meanwhile func(), replies ...modeltest.Reply) {
	p.T.Helper()
	p.Script(cue, replies...)
	run := dialtest.StartProcess(p.T, p.command("-p", cue))
	meanwhile()
	require.Equal(p.T, 0, run.Wait())
	assert.Equal(p.T, "Did **"+cue+"**\n", run.Stdout.String())
	assert.Empty(p.T, run.Stderr.String())
}

func bash(command string) modeltest.Reply { return modeltest.Use("bash", fields{"command": command}) }

func TestRealStopPromptAndLifecycle(t *testing.T) {
	p := newRealPi(t).interact()
	first := p.AwaitTile("idle")
	assert.Equal(t, "app", first.Name)
	assert.ElementsMatch(t, []string{"stop", "prompt"}, first.Caps)

	p.Prompt("run-long", bash("API_KEY=abc "+harnesstest.LongCommand), bash("touch unwanted"))
	p.AwaitOne("hides the key", func(s protocol.SessionStatus) bool { return strings.HasPrefix(s.Activity, "$ API_KEY=*** sh") })
	p.StopLongCommand()
	p.Await("aborted")

	gate := make(chan struct{})
	p.Script("spoken words", modeltest.Reply{Text: "Thought it over", Gate: gate})
	p.Dial.Say("spoken words")
	p.AwaitOne("works on the words", func(s protocol.SessionStatus) bool { return s.Activity == "spoken words" })
	p.Script("and then this", bash("touch spoken"))
	p.Dial.Say("and then this")
	p.Await("and then this")
	close(gate)
	p.AwaitRecap("and then this")
	assert.FileExists(t, p.File("spoken"))
	assert.NoFileExists(t, p.File("unwanted"))

	p.Submit("/new")
	p.AwaitOne("is new", func(s protocol.SessionStatus) bool { return s.ID != first.ID })
	p.Submit("/name 工具")
	p.AwaitOne("has its name", func(s protocol.SessionStatus) bool { return s.Name == "工具" })
	p.Prompt("go-wrong", modeltest.Fail(400, "out of order"))
	p.AwaitFailure("out of")
	p.Kill()
	p.AwaitSessions(0)
}

func TestRealApprovalsRacePisDialog(t *testing.T) {
	p := newRealPi(t, approve).interact()
	assert.Contains(t, p.AwaitTile("idle").Caps, protocol.CapApprove)

	harnesstest.WriteFile(t, p.File("notes"), "one\ntwo\n", 0o600)
	edit := modeltest.Use("edit", fields{"path": "notes", "edits": []fields{{"oldText": "two", "newText": "2\n3"}}})
	p.Prompt("on-the-dial", modeltest.Use("read", fields{"path": "notes"}), edit, bash("touch denied"))
	p.Await("Allow edit?")
	p.RestartHub()
	p.Allow("+2 -1")
	p.Dial.WaitText("touch denied")
	p.Dial.Tap("Deny")
	p.AwaitRecap("on-the-dial")
	assert.Equal(t, "one\n2\n3\n", harnesstest.ReadFile(t, p.File("notes")))
	assert.Contains(t, p.Model.Heard(), "Denied on the dial")

	p.Prompt("at-the-terminal", bash(harnesstest.LongCommand))
	p.AwaitRequests(1)
	p.Dismiss("Allow bash?", harnesstest.Enter)
	p.StopLongCommand()
	p.Await("aborted")

	p.Prompt("hand-back", bash("touch handed"), bash("touch denied"))
	p.Dial.WaitText("touch handed")
	p.Dial.Tap("At terminal")
	p.AwaitWaiting("touch handed")
	p.KillHub()
	p.StartHub()
	p.AwaitWaiting("touch handed")
	assert.NoFileExists(t, p.File("handed"))
	p.Dismiss(`Allow bash? "touch handed"`, harnesstest.Enter)
	p.AwaitRequests(1)
	p.Dial.WaitText("touch denied")
	p.Stop()
	p.AwaitGone("Allow bash?")
	assert.FileExists(t, p.File("handed"))
	assert.NoFileExists(t, p.File("denied"))
}

func TestRealRepliesMetersAndOtherDialogs(t *testing.T) {
	p := newRealPi(t, approve)
	harnesstest.WriteFile(t, filepath.Join(p.Home, ".pi", "agent", "extensions", "a-guard.ts"), `export default (pi) =>
		pi.on("tool_call", async (call, ctx) => void (call.toolName === "read" && (await ctx.ui.confirm("Really read?", ""))))`, 0o600)
	p.interact()

	p.Prompt("tidy-up", bash("touch unwanted"))
	p.Reply("touch unwanted", harnesstest.DenyWith("Use the other folder"))
	p.AwaitRecap("tidy-up")
	assert.Contains(t, p.Model.Heard(), "The user says: Use the other folder")
	usage := p.AwaitTile("idle").Usage
	assert.Equal(t, "mock-1", usage.Model)
	assert.NotNil(t, usage.ContextPercent)

	p.Prompt("go-too-far", bash("touch unwanted"), bash("touch further"))
	p.Reply("touch unwanted", harnesstest.DenyAndStop())
	p.AwaitOutcome(protocol.OutcomeStopped)
	assert.NoFileExists(t, p.File("unwanted"))

	p.Prompt("read-it", modeltest.Use("read", fields{"path": "notes"}))
	p.AwaitWaiting("Really read?")
	p.Dismiss("Really read?", harnesstest.Enter)
	p.AwaitRecap("read-it")
}

func TestRealWithNoTerminalOnlyTheDialAllows(t *testing.T) {
	p := newRealPi(t, approve)
	p.print("two-files", func() {
		p.Allow("touch allowed")
		p.Dial.WaitText("touch unasked")
		p.Dial.Tap("At terminal")
	}, bash("touch allowed"), bash("touch unasked"))
	assert.FileExists(t, p.File("allowed"))
	p.KillHub()
	p.print("no-hub", func() {}, bash("touch unasked"))
	p.DeleteBinary()
	p.print("no-binary", func() {}, bash("touch unasked"))
	assert.NoFileExists(t, p.File("unasked"))
	assert.Contains(t, p.Model.Heard(), "no dial gave one")
}

func TestRealWorksAlone(t *testing.T) {
	p := newRealPi(t)
	p.KillHub()
	p.print("no-hub", func() {}, bash("touch first"))
	p.DeleteBinary()
	p.print("no-binary", func() {}, bash("touch second"))
	assert.FileExists(t, p.File("first"))
	assert.FileExists(t, p.File("second"))
}
