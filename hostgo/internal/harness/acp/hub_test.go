//go:build unix

package acp_test

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sys/process"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
)

// Behind the proxy, cat is an agent that says whatever its editor does.
func TestAHubThatDiesInTheMiddleOfAMessageCostsNoLine(t *testing.T) {
	desk := harnesstest.Desk{Rig: dialtest.New(t), T: t}
	desk.Env = append(desk.Env, "AGENT_DIAL_NO_SPAWN=1")
	hub := desk.Command("hub")
	dialtest.StartProcess(t, hub)
	proxy := desk.Command("acp", "--", "cat")
	toProxy, err := proxy.StdinPipe()
	require.NoError(t, err)
	fromProxy, output, err := os.Pipe()
	require.NoError(t, err)
	defer fromProxy.Close()
	proxy.Stdout = output
	running, lines := dialtest.StartProcess(t, proxy), bufio.NewReader(fromProxy)
	require.NoError(t, output.Close())
	echo := func(line string) {
		go fmt.Fprintln(toProxy, line)
		back, _ := lines.ReadString('\n')
		require.True(t, back == line+"\n", "%.100s came back as %.100s", line, back)
	}
	echo(`{"id":1,"method":"session/new","params":{"cwd":"/src/app"}}`)
	echo(`{"id":1,"result":{"sessionId":"s"}}`)
	echo(`{"id":2,"method":"session/prompt","params":{"sessionId":"s","prompt":[]}}`)
	desk.AwaitTile("working")

	require.NoError(t, hub.Process.Signal(syscall.SIGSTOP)) // The request is more than its socket holds.
	echo(`{"id":3,"method":"session/request_permission","params":{"sessionId":"s","options":[{"optionId":"a","kind":"allow_once"}],` +
		`"toolCall":{"toolCallId":"t","kind":"execute","rawInput":{"command":"echo ` + strings.Repeat("x", 1<<20) + `"}}}}`)
	echo("not JSON \xff")
	require.NoError(t, hub.Process.Kill())
	require.Eventually(t, func() bool { _, runs := process.Find(hub.Process.Pid); return !runs }, dialtest.Patience, 20*time.Millisecond)
	desk.StartHub()
	desk.AwaitRequests(1)
	echo(`{"id":3,"result":{"outcome":{"outcome":"cancelled"}}}`)
	desk.AwaitRequests(0)
	require.NoError(t, toProxy.Close())
	require.Zero(t, running.Wait())
}
