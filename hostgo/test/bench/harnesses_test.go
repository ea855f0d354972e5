//go:build cgo && unix

package bench

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/all"
	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

const toolsInTurn = 50

// A reader says how a harness runs one prompt with no terminal, and how it reads a file.
type reader struct {
	harness, args  string
	tool, argument string
	command        string // before the path, if the tool is a shell
}

// BenchmarkEveryHarness times a turn from the model's first request to its last, with and without the dial. That leaves
// out the harness's start, which varies by more than the dial adds. BenchmarkTurn has Claude Code.
func BenchmarkEveryHarness(b *testing.B) {
	const enough = 12 * time.Second // No round starts after that, so a slow harness gets only one.
	rig, _ := dialtest.Start(b)
	var rows []func()
	for _, r := range []reader{
		{"codex", "exec --skip-git-repo-check --dangerously-bypass-hook-trust", "exec_command", "cmd", "cat "},
		{"opencode", "run", "read", "filePath", ""},
		{"pi", "-p", "read", "path", ""},
		{"gemini", "-p", "read_file", "file_path", ""},
		{"copilot", "-p", "view", "path", ""},
		{"kilo", "run", "read", "filePath", ""},
		{"qwen", "-p", "read_file", "file_path", ""},
		{"kimi", "-p", "Read", "path", ""},
		{"goose", "run -t", "shell", "command", "cat "},
	} {
		b.Run(r.harness, func(b *testing.B) {
			runs := [2]func() time.Duration{r.prepare(b, rig, false), r.prepare(b, rig, true)}
			var took [2][]time.Duration
			for round, began := 0, time.Now(); time.Since(began) < enough; round++ {
				for _, which := range []int{round % 2, 1 - round%2} {
					took[which] = append(took[which], runs[which]())
				}
			}
			alone, name := percentile(took[0], 0), fmt.Sprintf("%s, best of %d", r.harness, len(took[0]))
			added := percentile(took[1], 0) - alone
			rows = append(rows, func() { row(name, alone, added, added/toolsInTurn) })
		})
	}
	heading("50-tool turn, ms", "alone", "added", "a tool")
	for _, show := range rows {
		show()
	}
}

func (r reader) prepare(b *testing.B, rig *dialtest.Rig, connected bool) func() time.Duration {
	model, home := modeltest.Start(b), b.TempDir()
	project := filepath.Join(home, "app")
	var script []modeltest.Reply
	for i := range toolsInTurn {
		path := filepath.Join(project, fmt.Sprint(i, ".txt"))
		harnesstest.WriteFile(b, path, fmt.Sprint("inside ", i, "."), 0o600)
		script = append(script, modeltest.Use(r.tool, map[string]any{r.argument: r.command + path}))
	}
	model.On("read-all", script...)
	pinned := harnesstest.SetUp(b, r.harness, home, project, model.URL)
	env := slices.Concat(rig.Env, pinned.Env, []string{"HOME=" + home, "TMPDIR=" + b.TempDir(), "PATH=/usr/bin:/bin", "GOOSE_MODE=auto"})
	if connected {
		installer := rig.Command("install", r.harness)
		installer.Env = env
		require.NoError(b, installer.Run())
	}
	return func() time.Duration {
		before := len(model.Requests())
		run := exec.Command(pinned.Command[0], slices.Concat(pinned.Command[1:], strings.Fields(r.args), []string{"read-all"})...)
		run.Env, run.Dir = env, project
		out, err := run.CombinedOutput()
		require.NoError(b, err, "%.3000s", out)
		turn := slices.DeleteFunc(model.Requests()[before:], func(r modeltest.Request) bool { return len(r.Tools) == 0 })
		end := slices.IndexFunc(turn, func(r modeltest.Request) bool {
			return strings.Contains(string(r.Body), fmt.Sprint("inside ", toolsInTurn-1, "."))
		})
		require.GreaterOrEqual(b, end, toolsInTurn, "it did not read every file: %.3000s", out)
		require.False(b, connected && install.NeverFired(rig.Client.Home, all.Named(r.harness)), "its hooks did not run")
		return turn[end].At.Sub(turn[0].At)
	}
}
