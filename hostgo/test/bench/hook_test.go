//go:build cgo

package bench

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

const toolCall = `{"session_id":"9514a8e3-6e91-423b-8a09-38ce630f4bf3","cwd":"/src/app","hook_event_name":"PreToolUse",` +
	`"tool_name":"Bash","tool_input":{"command":"go test ./...","description":"Run the tests"},"tool_use_id":"toolu_01"}`

// installedHook installs the hooks of a release without modules, and returns the command line of PreToolUse.
func installedHook(b *testing.B, rig *dialtest.Rig) string {
	config := b.TempDir()
	rig.Env = append(rig.Env, "CLAUDE_CONFIG_DIR="+config, "CLAUDE_PID="+strconv.Itoa(os.Getpid()))
	install := rig.Command("install", "claude")
	install.Env = append(install.Env, "PATH=")
	out, err := install.CombinedOutput()
	require.NoError(b, err, string(out))

	text, err := os.ReadFile(filepath.Join(config, "skills", "agent-dial", "hooks", "hooks.json"))
	require.NoError(b, err)
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	require.NoError(b, json.Unmarshal(text, &settings))
	return settings.Hooks["PreToolUse"][0].Hooks[0].Command
}

// curlHook returns the baseline: a command line that posts its input to a loopback server.
func curlHook(b *testing.B) string {
	curl := testenv.NeedProgram(b, "curl")
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
	}))
	b.Cleanup(server.Close)
	return curl + " -sf --data-binary @- " + server.URL
}

// timeHook runs a command line as a harness does.
func timeHook(b *testing.B, rig *dialtest.Rig, line string, stdin io.Reader) time.Duration {
	hook := exec.Command("sh", "-c", line)
	hook.Env, hook.Stdin = rig.Env, stdin
	began := time.Now()
	out, err := hook.Output()
	took := time.Since(began)
	require.NoError(b, err)
	require.Empty(b, out)
	return took
}

func BenchmarkHook(b *testing.B) {
	rig, _ := dialtest.Start(b)
	ours, baseline := installedHook(b, rig), curlHook(b)
	var hook, curl []time.Duration
	for range 500 {
		hook = append(hook, timeHook(b, rig, ours, strings.NewReader(toolCall)))
		curl = append(curl, timeHook(b, rig, baseline, strings.NewReader(toolCall)))
	}
	rig.WaitStatus("the hook's activity", func(status protocol.Status) bool {
		return len(status.Sessions) == 1 && strings.Contains(status.Sessions[0].Activity, "go test")
	})
	note("hook as installed, median", percentile(hook, 50), "ms")
	note("sh -c curl, median", percentile(curl, 50), "ms")
	within(b, "hook / curl", percentile(hook, 50)/percentile(curl, 50), 0.5, "x")
}

func BenchmarkHookInTrouble(b *testing.B) {
	rig := dialtest.New(b)
	line := installedHook(b, rig)
	slowest := func(what string, stdin func() io.Reader) {
		var times []time.Duration
		for range 10 {
			times = append(times, timeHook(b, rig, line, stdin()))
		}
		within(b, "slowest hook, "+what, percentile(times, 100), float64(limits.HookBudget.Milliseconds()), "ms")
	}
	closed := func() io.Reader { return strings.NewReader(toolCall) }
	leftOpen := func(text string) func() io.Reader {
		return func() io.Reader {
			read, write, err := os.Pipe()
			require.NoError(b, err)
			b.Cleanup(func() { _, _ = read.Close(), write.Close() })
			_, err = write.WriteString(text)
			require.NoError(b, err)
			return read
		}
	}
	slowest("starting the hub", func() io.Reader {
		_ = rig.Client.Quit(b.Context()) // The first time there is none.
		return closed()
	})
	slowest("stdin left open", leftOpen(toolCall))
	slowest("stdin left open and empty", leftOpen(""))

	socket := filepath.Join(testenv.ShortDir(b), "wedged.sock")
	rig.Env = append(rig.Env, "AGENT_DIAL_SOCKET="+socket)
	slowest("hub absent", closed)
	deaf, err := net.Listen("unix", socket)
	require.NoError(b, err)
	defer deaf.Close()
	slowest("hub wedged", closed)
}
