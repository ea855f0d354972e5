//go:build unix

package codex

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestRealRepliesFormsAndMeters(t *testing.T) {
	c := startCodex(t)

	limited := escalated("touch unwanted")
	limited.Header = http.Header{
		"X-Codex-Primary-Used-Percent": {"42"}, "X-Codex-Primary-Window-Minutes": {"300"}, "X-Codex-Primary-Reset-At": {"1900000000"},
	}
	c.Prompt("tidy-up", limited)
	c.Model.On("Use the other folder", modeltest.Say("Did tidy-up"))
	c.Reply("touch unwanted", harnesstest.DenyWith("Use the other folder"))
	c.AwaitRecap("tidy-up")
	assert.Contains(t, c.Model.Heard(), "The user says: Use the other folder")
	usage := c.AwaitTile("idle").Usage
	assert.Equal(t, []string{"mock-1", "on-request"}, []string{usage.Model, usage.Mode})
	assert.NotNil(t, usage.ContextPercent)
	assert.Equal(t, []protocol.Quota{{Name: "5 hours", Percent: 42, ResetsAt: time.Unix(1900000000, 0).UTC()}}, usage.Quotas)

	c.Prompt("ask-me", question)
	c.Reply("Which database?", harnesstest.OwnWords("DuckDB, please"))
	c.AwaitRecap("ask-me")
	assert.Contains(t, c.Model.Heard(), `{"answers":["DuckDB, please"]}`)

	c.Prompt("go-too-far", escalated("touch unwanted"), escalated("touch further"))
	c.Reply("touch unwanted", harnesstest.DenyAndStop())
	c.AwaitOutcome(protocol.OutcomeStopped)
	c.AwaitGone(dialog)
	assert.NoFileExists(t, c.File("unwanted"))

	c.Prompt("sign-it", modeltest.Use("mcp__mail.sign", object{}))
	c.Pick("Bob")
	c.Pick("No")
	c.AwaitRecap("sign-it")
	assert.Contains(t, harnesstest.ReadFile(t, c.File("filled")), `"content":{"as":"Bob","urgent":false}`)

	c.Prompt("count-them", modeltest.Use("mcp__mail.count", object{}), escalated("touch handed"))
	c.AwaitWaiting("mail: Before it goes")
	c.Dismiss("Before it goes", harnesstest.Escape)
	c.Reply("touch handed", protocol.Reply{Decision: protocol.DecideTerminal})
	c.AwaitWaiting("touch handed")
	c.AllowAtTerminal(dialog, "handed")
	c.AwaitRecap("count-them")

	// Codex's app runs threads like this one for its suggestions.
	socket, err := filepath.EvalSymlinks(filepath.Join(c.folder, "app-server-control", "app-server-control.sock"))
	require.NoError(t, err)
	app, err := connect(t.Context(), socket)
	require.NoError(t, err)
	var started struct{ Thread struct{ ID string } }
	require.NoError(t, app.call(t.Context(), "thread/start", object{"cwd": "/", "ephemeral": true, "approvalPolicy": "never"}, &started))
	require.NoError(t, app.call(t.Context(), "turn/start", object{"threadId": started.Thread.ID, "input": textInput("suggest-things")}, nil))
	c.AwaitHeard("suggest-things") // Its first hook has then run.
	status, err := c.Client.Status(t.Context())
	require.NoError(t, err)
	assert.Len(t, status.Sessions, 1)
}

func TestRealTheAutomaticReviewerIsLeftAlone(t *testing.T) {
	c := startCodex(t, "--no-daemon", "-c", `approvals_reviewer="auto_review"`)
	c.Model.On("Planned action JSON", modeltest.Hang(""))
	c.Prompt("review-it", escalated("touch reviewed"))
	c.eventually("the reviewer's request", func() bool {
		status, err := c.Client.Status(t.Context())
		assert.NoError(t, err)
		assert.Empty(t, status.Questions)
		return t.Failed() || strings.Contains(c.Model.Heard(), "Planned action JSON")
	})
	c.AwaitTile("working")
}
