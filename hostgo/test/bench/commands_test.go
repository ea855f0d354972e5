//go:build cgo && unix

package bench

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/record"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
)

// A computer is one user's, with little or much on it.
type computer struct {
	*dialtest.Rig
	b    *testing.B
	text string
}

func newComputer(b *testing.B, sessions, decisions, settings, textBytes int) computer {
	const sentence = "Deploy with API_TOKEN=made-up and tell the team. "
	c, user := computer{dialtest.New(b), b, strings.Repeat(sentence, textBytes/len(sentence))}, b.TempDir()
	c.Env = append(c.Env, "HOME="+user, "PATH=/usr/bin:/bin")
	rules := strings.Repeat("\n      \"run_shell_command(git status --short --branch)\",", settings)
	for _, file := range []string{".gemini/settings.json", ".qwen/settings.json"} {
		harnesstest.WriteFile(b, filepath.Join(user, file), "{\n  \"tools\": {\n    \"allowed\": ["+rules+"\n    ]\n  }\n}\n", 0o600)
	}
	for n := range decisions {
		require.NoError(b, record.Append(c.Client.Home, home.Decision{
			ID: fmt.Sprint(n), At: time.Now(), SessionID: "bench:1", Session: "app", Request: "Run command: git, make", Answer: "Allow",
		}))
	}
	c.StartHub()
	keeper := c.Client.Keep(func(protocol.Message) {})
	b.Cleanup(keeper.Close)
	for n := range sessions {
		id := fmt.Sprint("bench:", n)
		keeper.Send(protocol.Hello{ID: id, Cwd: "/src/app"}, protocol.TurnStarted{ID: id, Text: "$ make"})
	}
	c.WaitStatus("the sessions", func(s protocol.Status) bool { return len(s.Sessions) == sessions })
	return c
}

func (c computer) run(wantCode int, args ...string) time.Duration {
	command := c.Command(args...)
	began := time.Now()
	out, _ := command.CombinedOutput()
	took := time.Since(began)
	require.Equal(c.b, wantCode, command.ProcessState.ExitCode(), "%.500s", out)
	return took
}

// untilAddress times a command that prints an address and stays.
func (c computer) untilAddress(args ...string) time.Duration {
	command := c.Command(args...)
	out, err := command.StdoutPipe()
	require.NoError(c.b, err)
	began := time.Now()
	require.NoError(c.b, command.Start())
	defer func() { _, _ = command.Process.Signal(os.Interrupt), command.Wait() }()
	line, _ := bufio.NewReader(out).ReadString('\n')
	require.Contains(c.b, line, "http://")
	return time.Since(began)
}

// BenchmarkCommands times new processes, on a computer with little on it and on one with much.
func BenchmarkCommands(b *testing.B) {
	const rounds, noDial = 7, 3
	computers := []computer{newComputer(b, 1, 10, 20, 50), newComputer(b, 160, 11_000, 19_000, 100_000)}
	heading("Command, ms", "small", "large")
	for _, command := range []struct {
		what string
		run  func(c computer) time.Duration
	}{
		{"ask, with no dial", func(c computer) time.Duration { return c.run(noDial, "ask", "--approve", c.text) }},
		{"status", func(c computer) time.Duration { return c.run(0, "status") }},
		{"status --json", func(c computer) time.Duration { return c.run(0, "status", "--json") }},
		{"log", func(c computer) time.Duration { return c.run(0, "log") }},
		{"event", func(c computer) time.Duration { return c.run(0, "event", "summary", c.text) }},
		{"run", func(c computer) time.Duration { return c.run(0, "run", "--", "true", c.text) }},
		{"install", func(c computer) time.Duration { c.run(0, "uninstall"); return c.run(0, "install") }},
		{"doctor", func(c computer) time.Duration { return c.run(0, "doctor") }},
		{"uninstall", func(c computer) time.Duration { c.run(0, "install"); return c.run(0, "uninstall") }},
		{"sim, until its address", func(c computer) time.Duration { return c.untilAddress("sim", "--no-open") }},
		{"event, which starts the hub", func(c computer) time.Duration {
			_ = c.Client.Quit(b.Context()) // If it fails, so does the command.
			return c.run(0, "event", "summary", c.text)
		}},
	} {
		var medians []float64
		for _, c := range computers {
			var times []time.Duration
			for range rounds {
				times = append(times, command.run(c))
			}
			medians = append(medians, percentile(times, 50))
		}
		row(command.what, medians...)
	}
}
