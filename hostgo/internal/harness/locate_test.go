package harness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
)

func repository(t *testing.T) string {
	top := t.TempDir()
	for name, content := range map[string]string{
		"shop/.git/HEAD":               "ref: refs/heads/fix/cart\n",
		"shop/.git/worktrees/pay/HEAD": "ref: refs/heads/pay\r\n",
		"shop/.git/modules/lib/HEAD":   strings.Repeat("c22d768a", 5) + "\n",
		"shop/lib/.git":                "gitdir: ../.git/modules/lib\n",
		"shop/orphan/.git":             "gitdir: /no/such/folder\n",
		"pay/.git":                     "gitdir: " + filepath.Join(top, "shop/.git/worktrees/pay") + "\n",
		"tables/.git/HEAD":             "ref: refs/heads/.invalid\n",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(top, name), []byte(content), 0o600))
	}
	return top
}

func TestBranch(t *testing.T) {
	top := repository(t)
	for folder, want := range map[string]string{
		"shop": "fix/cart", "shop/src/deep": "fix/cart", "pay/src": "pay", "shop/lib": "c22d768", "shop/orphan": "", "tables": "",
	} {
		assert.Equal(t, want, Branch(filepath.Join(top, folder)), folder)
	}
	assert.Empty(t, Branch(""))
}

func TestTerminal(t *testing.T) {
	for environment, want := range map[string]protocol.Terminal{
		"": {},
		"TERM_PROGRAM=iTerm.app ITERM_SESSION_ID=w0t1 TERM_SESSION_ID=x": {Program: "iTerm.app", Window: "w0t1"},
		"TERM_PROGRAM=vscode ITERM_SESSION_ID=inherited":                 {Program: "vscode"},
		"TERM_PROGRAM=WezTerm TERM=xterm-kitty KITTY_WINDOW_ID=3":        {Program: "kitty", Window: "3"},
		"TERM_PROGRAM=WezTerm WEZTERM_PANE=1 TMUX=/t/s,9,0 TMUX_PANE=%4": {Program: "WezTerm", TmuxSocket: "/t/s", TmuxPane: "%4"},
	} {
		for _, entry := range strings.Fields("TERM= TERM_PROGRAM= TMUX= VSCODE_IPC_HOOK_CLI= " + environment) {
			name, value, _ := strings.Cut(entry, "=")
			t.Setenv(name, value)
		}
		assert.Equal(t, want, Locate("").Terminal, environment)
	}
}

func TestADiscreetSessionTellsNothingOfTheWork(t *testing.T) {
	shop := filepath.Join(repository(t), "shop")
	told := func() string {
		s := NewSession("pi", "1", shop)
		s.SetTitle("cart")
		return string(protocol.Lines(s.Refresh(), s.Prompted("cart"), s.Finished("cart"), s.Failed("cart")))
	}
	assert.Equal(t, 6, strings.Count(told(), "cart"))
	t.Setenv("AGENT_DIAL_DETAIL", "0")
	assert.NotContains(t, told(), "cart")
}

func TestAHeadlessRequestGoesBackAfterFiveMinutesAndThenWaitsNowhere(t *testing.T) {
	s := NewSession("pi", "1", "")
	assert.Zero(t, s.Asking("r", protocol.Question{}).Timeout)
	s.Hello.Headless = true
	q := s.Asking("r", protocol.Question{})
	assert.Equal(t, []any{int64(5 * 60 * 1000), true}, []any{q.Timeout, q.NoTerminal})
}
