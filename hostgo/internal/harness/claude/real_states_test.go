//go:build unix

package claude_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

const proceed = "Do you want to proceed?"

func TestRealWaitsAtTheTerminal(t *testing.T) {
	c := newRealClaude(t).interact()

	c.Prompt("hand-back", bash("touch started; until test -e go; do sleep 0.1; done"), bash("touch refused"))
	c.Dial.Tap("At terminal")
	c.AwaitWaiting("touch started")
	c.AllowAtTerminal(proceed, "started")
	c.AwaitTile("working")

	c.KillHub() // The next request is made while there is none.
	harnesstest.WriteFile(t, c.File("go"), "", 0o600)
	c.RefuseAdaptersUntil("touch refused") // The bridge says so once the hook has given up.
	c.StartHub()
	c.AwaitWaiting("touch refused")
	c.Dismiss(proceed, harnesstest.Escape)
	c.AwaitOutcome(protocol.OutcomeStopped)

	c.Model.On("sub-task", bash("touch sub"))
	c.Prompt("hand-over", delegate())
	c.Await("Did hand-over")
	c.Reply("touch sub", protocol.Reply{Decision: protocol.DecideTerminal})
	c.AwaitWaiting("touch sub")
	tile := c.AwaitTile("asking")
	assert.Equal(t, []any{1, "", protocol.Outcome("")}, []any{*tile.Usage.Subagents, tile.Recap, tile.Outcome}, "the work has not ended")
	c.AllowAtTerminal(proceed, "sub")
	assert.Zero(t, *c.AwaitOutcome(protocol.OutcomeDone).Usage.Subagents)
}

func TestRealForms(t *testing.T) {
	config := fmt.Sprintf(`{"mcpServers": {"mail": {"command": "sh", "args": [%q]}}}`, harnesstest.MailServer())
	c := newRealClaude(t).interact("--mcp-config", config, "--allowedTools", "mcp__mail")

	c.Prompt("sign-it", modeltest.Use("mcp__mail__sign", fields{}))
	c.Pick("Bob")
	assert.Never(t, func() bool { return c.AwaitTile("asking").Waiting != "" }, time.Second, 200*time.Millisecond, "it is on the dial")
	c.Pick("No")
	c.AwaitRecap("sign-it")
	assert.Contains(t, harnesstest.ReadFile(t, c.File("filled")), `{"action":"accept","content":{"as":"Bob","urgent":false}}`)

	c.Prompt("count-them", modeltest.Use("mcp__mail__count", fields{}))
	c.AwaitWaiting("mail: Before it goes")
	c.Dismiss("copies", harnesstest.Escape)
	c.AwaitRecap("count-them")
}

func TestRealReplies(t *testing.T) {
	c := newRealClaude(t).interact()

	c.Prompt("tidy-up", bash("touch unwanted"))
	c.Reply("touch unwanted", harnesstest.DenyWith("Use the other folder"))
	c.AwaitRecap("tidy-up")
	assert.Contains(t, c.Model.Heard(), "The user says: Use the other folder")

	options := []fields{{"label": "Postgres", "description": "A"}, {"label": "SQLite", "description": "B"}}
	c.Prompt("ask-me", modeltest.Use("AskUserQuestion", fields{"questions": []fields{
		{"question": "Which database?", "header": "Database", "multiSelect": false, "options": options},
	}}))
	c.Reply("Which database?", harnesstest.OwnWords("DuckDB, please"))
	c.AwaitRecap("ask-me")
	assert.Contains(t, c.Model.Heard(), `"Which database?"="DuckDB, please"`)

	c.Prompt("go-too-far", bash("touch unwanted"), bash("touch further"))
	c.Reply("touch unwanted", harnesstest.DenyAndStop())
	c.Await("Interrupted")
	c.AwaitOutcome(protocol.OutcomeStopped)
	assert.NoFileExists(t, c.File("unwanted"))
}

func TestRealDetails(t *testing.T) {
	c := newRealClaude(t)
	harnesstest.WriteFile(t, c.File(".git/HEAD"), "ref: refs/heads/fix-cart\n", 0o600)
	c.Env = append(c.Env, "TMUX=/tmp/made-up,1,0", "TMUX_PANE=%7")
	c.interact()
	fresh := c.AwaitTile("idle")
	assert.Equal(t, []any{"fix-cart", "%7", c.Project}, []any{fresh.Branch, fresh.Terminal.TmuxPane, fresh.Folder})
	assert.Nil(t, fresh.Usage.ContextPercent)

	c.Prompt("say-hello")
	measured := c.AwaitOne("has its context", func(s protocol.SessionStatus) bool { return s.Usage.ContextPercent != nil })
	assert.Contains(t, measured.Usage.Model, "claude-")
	assert.Empty(t, measured.Usage.Quotas, "an API key has none")
	c.AwaitRecap("say-hello")
	c.Press("\x1b[Z") // Shift+Tab
	c.AwaitOne("has another mode", func(s protocol.SessionStatus) bool { return s.Usage.Mode == "acceptEdits" })
	c.Submit("/rename cart work")
	c.AwaitOne("has its name", func(s protocol.SessionStatus) bool { return s.Name == "cart work" })
	c.Submit("/clear")
	cleared := c.AwaitOne("is new", func(s protocol.SessionStatus) bool { return s.ID != fresh.ID })
	assert.Equal(t, "cart work", cleared.Name)
	assert.Nil(t, cleared.Usage.ContextPercent)
}

func TestRealASecondProcessLeavesTheFirstAlone(t *testing.T) {
	c := newRealClaude(t).interact()
	c.Prompt("first-one", bash("touch first"))
	asking := c.AwaitTile("asking")
	c.Script("second-one")
	run := dialtest.StartProcess(t, c.command("-p", "--resume", strings.TrimPrefix(asking.ID, "claude:"), "second-one"))
	require.Contains(t, printed(t, run), "second-one")

	assert.Equal(t, asking.PID, c.AwaitTile("asking").PID)
	c.Allow("touch first")
	c.AwaitRecap("first-one")
}
