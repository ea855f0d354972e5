//go:build cgo && unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/harnesstest/claudetest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

// BenchmarkTurn times whole runs of `claude -p` that read 50 files, one after another. Each round runs every setup, and
// what a setup adds is its time less that of the same round with no hooks.
func BenchmarkTurn(b *testing.B) {
	const rounds = 15
	rig, _ := dialtest.Start(b)
	model, project := modeltest.Start(b), b.TempDir()
	script := readers[0].script(b, project)
	model.On("read-all", script...)

	setup := func(settings string, install bool) func() time.Duration {
		program, env := claudetest.Setup(b, b.TempDir(), project, model.URL)
		env = slices.Concat(rig.Env, env, []string{"TMPDIR=" + b.TempDir()})
		if install {
			installer := rig.Command("install", "claude")
			installer.Env = env
			require.NoError(b, installer.Run())
		}
		return func() time.Duration {
			claude := exec.Command(program, "--settings", settings, "-p", "read-all")
			claude.Env, claude.Dir = env, project
			began := time.Now()
			out, err := claude.Output()
			require.NoError(b, err)
			require.Contains(b, string(out), modeltest.Finished)
			return time.Since(began)
		}
	}
	// The baseline is the least that shows each tool and closes its card.
	post := fmt.Sprintf(`[{"hooks": [{"type": "command", "command": %q}]}]`, curlHook(b))
	runs := []func() time.Duration{
		setup("{}", false), setup(`{"hooks": {"PreToolUse": `+post+`, "PostToolUse": `+post+`}}`, false), setup("{}", true),
	}

	// A first run of each warms the caches, and shows that the dial follows the turn.
	runs[0]()
	runs[1]()
	seen := make(chan struct{})
	model.On("read-all", append(slices.Clone(script), modeltest.Reply{Text: modeltest.Finished, Gate: seen})...)
	go func() {
		defer close(seen)
		rig.WaitStatus("the last tool", func(s protocol.Status) bool {
			return len(s.Sessions) == 1 && s.Sessions[0].Activity == fmt.Sprint("Reading ", toolsInTurn-1, ".txt")
		})
	}()
	runs[2]()

	var bare, curl, dial []time.Duration
	for round := range rounds {
		var took [3]time.Duration
		for i := range runs {
			which := (round + i) % len(runs)
			took[which] = runs[which]()
		}
		bare, curl, dial = append(bare, took[0]), append(curl, took[1]-took[0]), append(dial, took[2]-took[0])
	}
	note("50-tool turn with no hooks, median", percentile(bare, 50), "ms")
	note("added by sh -c curl hooks, median", percentile(curl, 50), "ms")
	note("added by the dial, median", percentile(dial, 50), "ms")
	note("added by the dial, lower quartile", percentile(dial, 25), "ms")
	note("added by the dial, upper quartile", percentile(dial, 75), "ms")
	within(b, "added by the dial / by curl", percentile(dial, 50)/percentile(curl, 50), 0.2, "x")
}
