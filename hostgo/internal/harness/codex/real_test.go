//go:build unix

package codex

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/process"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

// With a read-only sandbox every edit asks, and a command asks when it is escalated.
const config = `model = "mock-1"
model_provider = "mock"
sandbox_mode = "read-only"
check_for_update_on_startup = false
disable_paste_burst = true
thread_unload_delay_secs = 1
analytics.enabled = false
tui.animations = false
features = { default_mode_request_user_input = true, daemon_updates = false }
model_providers.mock = { name = "mock", base_url = "%s/v1", env_key = "MOCK_KEY", wire_api = "responses" }
projects.%q.trust_level = "trusted"
mcp_servers.mail = { command = "sh", args = [%q] }
`

const dialog = "Would you like to run the following command?"

// A realCodex is the pinned Codex, started as always, with the hooks that `agent-dial install` gave it.
type realCodex struct {
	*harnesstest.Agent
	program, folder string
}

func startCodex(t *testing.T, args ...string) realCodex {
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	releases, err := filepath.Glob(harnesstest.NeedPinned(t, "@openai/codex-"+platform+"/vendor") + "/*")
	require.NoError(t, err)

	c := realCodex{Agent: harnesstest.NewAgent(t), program: filepath.Join(releases[0], "bin", "codex")}
	c.folder = filepath.Join(c.Home, ".codex")
	c.Env = append(c.Env, "MOCK_KEY=made-up-key")
	harnesstest.WriteFile(t, filepath.Join(c.folder, "config.toml"), fmt.Sprintf(config, c.Model.URL, c.Project, harnesstest.MailServer()), 0o600)
	// Without this link, Codex first copies its 400 MB to run the server from.
	packages := filepath.Join(c.folder, "packages", "app-server-daemon")
	require.NoError(t, os.MkdirAll(packages, 0o700))
	require.NoError(t, os.Symlink(releases[0], filepath.Join(packages, "current")))
	c.Install(name)
	t.Cleanup(c.stopServer)

	c.open(args...)
	c.Await("Hooks need review")
	c.PressUntil("2", func() bool { return c.Shows("› 2. Trust all") || !c.Shows("Hooks need review") })
	c.PressUntil(harnesstest.Enter, func() bool { return !c.Shows("Hooks need review") })
	c.Await("mock-1 default")
	return c
}

func (c realCodex) open(args ...string) {
	cmd := exec.Command(c.program, args...)
	cmd.Env, cmd.Dir = c.Env, c.Project
	c.Terminal = harnesstest.OpenTerminal(c.T, cmd)
}

// stopServer ends the background server that this Codex started, with all below it.
func (c realCodex) stopServer() {
	var record struct{ PID int }
	data, _ := os.ReadFile(filepath.Join(c.folder, "app-server-daemon", "daemon.pid"))
	if json.Unmarshal(data, &record) != nil {
		return
	}
	if socket, err := os.Readlink(filepath.Join(c.folder, "app-server-control", "app-server-control.sock")); err == nil {
		defer os.Remove(socket) // It lies outside the scratch home.
	}
	server, _ := process.Find(record.PID)
	family := process.Family(server)
	for _, member := range family {
		_ = syscall.Kill(member.PID, syscall.SIGKILL)
	}
	c.eventually("the server's end", func() bool { return !slices.ContainsFunc(family, process.ID.Running) })
	c.eventually("the followers' end", func() bool {
		left, _ := os.ReadDir(c.Client.Home.Path(name))
		return len(left) == 0
	})
}

func (c realCodex) eventually(what string, condition func() bool) {
	c.T.Helper()
	require.Eventually(c.T, condition, dialtest.Patience, 20*time.Millisecond, "waited in vain for %s", what)
}

func (c realCodex) deny(text string) {
	c.T.Helper()
	c.Dial.WaitText(text)
	c.Dial.Tap("Deny")
}

func (c realCodex) always(text, confirmation string) {
	c.T.Helper()
	c.Dial.WaitText(text)
	c.ReadToAllow()
	c.Dial.Tap("Always")
	c.Dial.WaitText(confirmation)
	c.Dial.Tap("Yes")
}

// editFiles has the dial allow a patch that is applied in another folder than the session's.
func (c realCodex) editFiles() {
	for file, content := range map[string]string{"old": "a\nb\n", "gone": "x\n", "kept": "1\n2\n3\n"} {
		harnesstest.WriteFile(c.T, c.File("sub/"+file), content, 0o600)
	}
	c.Prompt("edit-files", patch("*** Add File: kept\n+4\n*** Update File: old\n*** Move to: new\n@@\n a\n-b\n+c\n*** Delete File: gone"))
	c.Dial.WaitText("Change 3 files")
	seen := c.ReadToAllow()
	for _, text := range []string{"Overwrite", "+1 -3", "Move", "+1 -1", "Delete", "+0 -1"} {
		assert.Contains(c.T, seen, text)
	}
	c.Dial.Tap("Allow")
	c.AwaitRecap("edit-files")
	assert.Equal(c.T, "a\nc\n", harnesstest.ReadFile(c.T, c.File("sub/new")))
	assert.Equal(c.T, "4\n", harnesstest.ReadFile(c.T, c.File("sub/kept")))
	assert.NoFileExists(c.T, c.File("sub/gone"))
}

func escalated(command string) modeltest.Reply {
	return modeltest.Use("exec_command", object{"cmd": command, "sandbox_permissions": "require_escalated", "justification": "Trust me"})
}

func patch(body string) modeltest.Reply {
	return modeltest.Use("exec_command", object{"cmd": "cd sub && apply_patch <<'END'\n*** Begin Patch\n" + body + "\n*** End Patch\nEND"})
}

var question = modeltest.Use("message_user."+questionTool, object{"questions": []object{{
	"id": "decision", "header": "Database", "question": "Which database?",
	"options": []object{{"label": "Postgres", "description": "A server"}, {"label": "SQLite", "description": "A file"}},
}}})

func TestRealApprovalsThroughTheServer(t *testing.T) {
	c := startCodex(t)
	assert.True(t, install.NeverFired(c.Client.Home, Harness))

	c.Prompt("two-files", escalated(`echo "it's" $HOME > allowed`), escalated("touch denied"))
	c.Await(dialog)
	tile := c.AwaitTile("asking")
	assert.Equal(t, "app", tile.Name)
	assert.Len(t, tile.Caps, 4)
	c.RestartHub()
	assert.NoFileExists(t, c.File("allowed"))
	c.Allow(`echo "it's" $HOME > allowed`)
	c.deny("touch denied")
	c.AwaitRecap("two-files")
	assert.FileExists(t, c.File("allowed"))
	assert.NoFileExists(t, c.File("denied"))
	assert.False(t, install.NeverFired(c.Client.Home, Harness))

	c.Prompt("make-twice", escalated("touch one"), escalated("touch one two"))
	c.always("touch one", "start with")
	c.AwaitRecap("make-twice")
	assert.FileExists(t, c.File("two"))
	assert.Contains(t, harnesstest.ReadFile(t, filepath.Join(c.folder, "rules", "default.rules")), `["touch", "one"]`)

	c.editFiles()
	c.Prompt("edit-twice", patch("*** Add File: notes\n+1"), patch("*** Update File: notes\n@@\n-1\n+2"), patch("*** Add File: other\n+1"))
	c.always("Create file", "Every change to")
	c.deny("other")
	c.AwaitRecap("edit-twice")
	assert.Equal(t, "2\n", harnesstest.ReadFile(t, c.File("sub/notes")))
	assert.NoFileExists(t, c.File("sub/other"))

	c.Prompt("send-mail", modeltest.Use("mcp__mail.send", object{"to": "nobody"}), modeltest.Use("mcp__mail.send", object{"to": "all"}))
	c.deny("to: nobody")
	c.Allow("to: all")
	c.AwaitRecap("send-mail")
	assert.Equal(t, 1, strings.Count(harnesstest.ReadFile(t, c.File("sent")), "\n"))
	assert.Contains(t, harnesstest.ReadFile(t, c.File("sent")), `"to":"all"`)

	c.open("--no-daemon")
	c.Await("mock-1 default")
	c.Prompt("beside-the-server", escalated("touch beside"))
	c.Allow("touch beside")
	harnesstest.AwaitFile(t, c.File("beside"))
	c.AwaitSessions(2)
}

func TestRealTurnsThroughTheServer(t *testing.T) {
	c := startCodex(t)

	c.Prompt("ask-me", question)
	c.Await("Which database?")
	c.Pick("SQLite")
	c.AwaitRecap("ask-me")
	assert.Contains(t, c.Model.Heard(), `{"answers":{"decision":{"answers":["SQLite"]}}}`)

	c.Prompt("run-long", escalated(harnesstest.LongCommand))
	c.Dial.WaitControl("Deny")
	c.AllowAtTerminal(dialog, "started")
	c.StopLongCommand()
	c.Await("interrupted")

	c.Prompt("ask-first", escalated("touch unwanted"))
	c.AwaitRequests(1)
	c.Await(dialog)
	c.Stop()
	c.AwaitGone(dialog)

	c.Script("spoken words")
	c.Dial.Say("spoken words")
	c.AwaitRecap("spoken words")
	c.Await("› spoken words")
	c.Dial.WaitScreen("agent")

	c.Prompt("go-wrong", modeltest.Fail(400, "out of order"))
	c.AwaitFailure("out of order")
	assert.NoFileExists(t, c.File("unwanted"))

	first := c.Terminal
	c.open()
	c.Await("mock-1 default")
	c.Script("sub-task", escalated("touch delegated"))
	c.Prompt("hand-over", modeltest.Use("multi_agent_v1.spawn_agent", object{"message": "sub-task"}))
	c.Await("Did hand-over")
	asker := c.AwaitRequests(1)[0].ID
	c.AwaitSessions(2)
	first.Kill()
	c.AwaitOne("is the second", func(s protocol.SessionStatus) bool { return s.ID == asker })
	c.AwaitRequests(1)
	c.Allow("(subagent)")
	c.AwaitRecap("hand-over")
	assert.FileExists(t, c.File("delegated"))
}

func TestRealHooksWithoutTheServer(t *testing.T) {
	c := startCodex(t, "--no-daemon")

	c.Prompt("two-files", escalated("touch allowed"), escalated("touch denied"))
	assert.Equal(t, []string{protocol.CapApprove}, c.AwaitTile("asking").Caps)
	c.Allow("touch allowed")
	c.Reply("touch denied", harnesstest.DenyWith("Not that one"))
	c.AwaitRecap("two-files")
	assert.FileExists(t, c.File("allowed"))
	assert.NoFileExists(t, c.File("denied"))
	assert.Contains(t, c.Model.Heard(), "The user says: Not that one")

	c.editFiles()

	c.Prompt("ask-me", question, escalated("touch unwanted"))
	c.AwaitWaiting(hasAQuestion)
	c.Await("enter to submit answer")
	c.PressUntil(harnesstest.Enter, func() bool { return !c.Shows("enter to submit answer") })
	c.Dial.WaitText("touch unwanted")
	c.Press(harnesstest.Escape)
	c.AwaitTile("idle")

	c.Kill()
	c.AwaitSessions(0)
}

func TestRealUntouchedHookHandsOverToTheTerminal(t *testing.T) {
	c := startCodex(t, "--no-daemon")
	began := time.Now()
	c.Prompt("wait-for-me", escalated("touch late; until test -e 'go on'; do sleep 0.1; done"))
	c.AwaitRequests(1)
	c.AwaitWaiting("touch late")
	c.AllowAtTerminal(dialog, "late")
	assert.GreaterOrEqual(t, time.Since(began), limits.Hold)
	c.AwaitTile("working")
	harnesstest.WriteFile(t, c.File("go on"), "", 0o600)
	c.AwaitRecap("wait-for-me")

	c.KillHub()
	c.Prompt("hub-dead", escalated("touch alone"))
	c.AllowAtTerminal(dialog, "alone")
}

func TestRealWithoutTheDial(t *testing.T) {
	c := startCodex(t)
	c.KillHub()
	c.Prompt("hub-dead", escalated("touch first"))
	c.AllowAtTerminal(dialog, "first")
	c.Await("Did hub-dead")

	c.DeleteBinary()
	c.Prompt("binary-gone", escalated("touch second"))
	c.AllowAtTerminal(dialog, "second")
	c.Await("Did binary-gone")
	assert.False(t, c.Shows("agent-dial") || c.Shows("failed"))
	assert.NotContains(t, c.Model.Heard(), "agent-dial")
}
