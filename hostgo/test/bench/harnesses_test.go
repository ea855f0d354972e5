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
	"agentdial/hostgo/internal/testkit/harnesstest/claudetest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

const toolsInTurn = 50

// A reader says how a harness runs one prompt with no terminal, and how it reads a file.
type reader struct {
	harness, args  string
	tool, argument string
	command        string // before the path, if the tool is a shell
}

var readers = []reader{
	{"claude", "-p", "Read", "file_path", ""},
	{"codex", "exec --skip-git-repo-check --dangerously-bypass-hook-trust", "exec_command", "cmd", "cat "},
	{"opencode", "run", "read", "filePath", ""},
	{"pi", "-p", "read", "path", ""},
	{"gemini", "-p", "read_file", "file_path", ""},
	{"copilot", "-p", "view", "path", ""},
	{"kilo", "run", "read", "filePath", ""},
	{"qwen", "-p", "read_file", "file_path", ""},
	{"kimi", "-p", "Read", "path", ""},
	{"goose", "run -t", "shell", "command", "cat "},
}

// BenchmarkEveryHarness runs each harness twice at once, with and without the dial, a tool at a time and in turns. Whole
// turns vary by more than the dial adds, but the two runs of one tool are milliseconds apart.
func BenchmarkEveryHarness(b *testing.B) {
	const fewestRounds, enough = 3, 10 * time.Second
	rig, _ := dialtest.Start(b)
	var rows []func()
	for _, r := range readers {
		b.Run(r.harness, func(b *testing.B) {
			pair := [2]reading{r.prepare(b, rig, false), r.prepare(b, rig, true)}
			var alone, added []time.Duration
			for began := time.Now(); len(added) < fewestRounds || time.Since(began) < enough; {
				turn, more := inTurns(pair)
				alone, added = append(alone, turn), append(added, more)
			}
			require.False(b, install.NeverFired(rig.Client.Home, all.Named(r.harness)), "its hooks did not run")
			rows = append(rows, func() {
				row(all.Named(r.harness).Title(), percentile(alone, 50), percentile(added, 50), percentile(added, 0), percentile(added, 100))
			})
		})
	}
	heading("50 tools, ms", "alone", "added", "lowest round", "highest round")
	for _, show := range rows {
		show()
	}
}

// inTurns runs one round, which a slow harness ends early. It returns the first one's median time for a tool, and the
// median of what the second took longer, both times 50.
func inTurns(pair [2]reading) (alone, added time.Duration) {
	const fewestTools, enough = 10, 6 * time.Second
	running := [2]*dialtest.Process{pair[0].begin(), pair[1].begin()}
	var first, longer []time.Duration
	for tool, began := 0, time.Now(); tool < fewestTools || tool < toolsInTurn-1 && time.Since(began) < enough; tool++ {
		var took [2]time.Duration
		for _, which := range []int{tool % 2, 1 - tool%2} {
			took[which] = pair[which].step()
		}
		first, longer = append(first, took[0]), append(longer, took[1]-took[0])
	}
	for which, harness := range running {
		pair[which].finish(harness, len(first))
	}
	return toolsInTurn * median(first), toolsInTurn * median(longer)
}

// A reading is a harness that is set up to read 50 files.
type reading struct {
	*stepper
	argv, env []string
	project   string
	script    []modeltest.Reply
}

// begin runs the harness until its first request.
func (r reading) begin() *dialtest.Process {
	r.On("read-all", r.script...)
	command := exec.Command(r.argv[0], r.argv[1:]...)
	command.Env, command.Dir = r.env, r.project
	harness := dialtest.StartProcess(r.b, command)
	r.awaitRequest()
	return harness
}

// finish lets it read the file that the model has already asked for, and then ends its turn.
func (r reading) finish(harness *dialtest.Process, file int) {
	r.On("read-all")
	r.step()
	asked := slices.DeleteFunc(r.Requests(), func(request modeltest.Request) bool { return len(request.Tools) == 0 })
	require.True(r.b, strings.Contains(string(asked[len(asked)-1].Body), fmt.Sprint("inside ", file, ".")), "it did not read its files")
	r.release <- struct{}{}
	require.Zero(r.b, harness.Wait())
}

// script writes the files, and returns the replies that read them.
func (r reader) script(b *testing.B, project string) (replies []modeltest.Reply) {
	for i := range toolsInTurn {
		path := filepath.Join(project, fmt.Sprint(i, ".txt"))
		harnesstest.WriteFile(b, path, fmt.Sprint("inside ", i, "."), 0o600)
		replies = append(replies, modeltest.Use(r.tool, map[string]any{r.argument: r.command + path}))
	}
	return replies
}

func (r reader) prepare(b *testing.B, rig *dialtest.Rig, connected bool) reading {
	model, home := newStepper(b), b.TempDir()
	project := filepath.Join(home, "app")
	script := r.script(b, project)
	var pinned harnesstest.Pinned
	if r.harness == "claude" {
		pinned.Command = []string{""}
		pinned.Command[0], pinned.Env = claudetest.Setup(b, home, project, model.url)
	} else {
		pinned = harnesstest.SetUp(b, r.harness, home, project, model.url)
	}
	env := slices.Concat(rig.Env, []string{"HOME=" + home, "TMPDIR=" + b.TempDir(), "PATH=/usr/bin:/bin"}, pinned.Env, []string{"GOOSE_MODE=auto"})
	if connected {
		installer := rig.Command("install", r.harness)
		installer.Env = env
		require.NoError(b, installer.Run())
	}
	return reading{model, slices.Concat(pinned.Command, strings.Fields(r.args), []string{"read-all"}), env, project, script}
}
