//go:build cgo

package servers

import (
	"context"
	"net"
	"net/http"
	"os"
	"os/exec"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/testenv"
)

const (
	host = "http://localhost"
	key  = "made-up-key"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }

// serve runs a server until the test ends, waits until a path of it answers, and returns a transport that reaches
// nothing else.
func serve(t *testing.T, server *exec.Cmd, network, address, ready string) http.RoundTripper {
	var log testenv.Output
	server.Stdout, server.Stderr = &log, &log
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // It ends its own children.
	server.WaitDelay = 10 * time.Second
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		_ = server.Wait() // It was interrupted.
		if t.Failed() {
			t.Log(log.String())
		}
	})

	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}}
	probe, err := http.NewRequestWithContext(t.Context(), http.MethodGet, host+ready, nil)
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		response, err := transport.RoundTrip(probe)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}, time.Minute, 50*time.Millisecond)
	return transport
}

// withDial runs a test on its own clock, which stands still for as long as a connection to the server is open.
func withDial(t *testing.T, server http.RoundTripper, backend, path string, test func(*testing.T, *clawtest.Rig)) {
	synctest.Test(t, func(t *testing.T) {
		rig := clawtest.Start(t, claw.Options{HTTP: server})
		rig.Set("backend", backend)
		rig.Set("base_url", host+path)
		rig.Set("key", key)
		test(t, rig)
	})
}

var callThenAnswer = [][]string{
	{afterUser, "<think>", "I must ", "look.", "</think>", "<tool_call>", "\n{\"name\": \"read_file\",", ` "arguments": {"path": "é`, ".txt\"}}\n", "</tool_call>", endOfTurn},
	{afterTool, "It is ", "21 °C.", endOfTurn},
}
