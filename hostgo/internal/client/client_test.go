//go:build unix

package client_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
)

func TestTwentyRacersStartOneHub(t *testing.T) {
	t.Parallel()
	rig := dialtest.New(t)
	var racers []*dialtest.Process
	for i := range 20 {
		racers = append(racers, rig.Spawn("event", "turn.started", "--id", fmt.Sprint(i)))
	}
	for _, racer := range racers {
		require.Zero(t, racer.Wait(), racer.Stderr.String())
	}
	status, err := rig.Client.Status(t.Context())
	require.NoError(t, err)
	require.Len(t, status.Sessions, 20)
	log, err := os.ReadFile(rig.Client.Home.Log())
	require.NoError(t, err)
	require.Equal(t, 1, strings.Count(string(log), "\n"), "%s", log)
}

func TestAStartedHubHoldsNothingOfItsStarter(t *testing.T) {
	t.Parallel()
	rig := dialtest.New(t)
	read, write, err := os.Pipe()
	require.NoError(t, err)
	defer read.Close()
	starter := rig.Command("event", "turn.started")
	starter.Env = append(starter.Env, "ANTHROPIC_API_KEY=made-up")
	starter.Stdout, starter.Stderr, starter.ExtraFiles = write, write, []*os.File{write, write}
	require.NoError(t, starter.Run())
	require.NoError(t, write.Close())

	require.NoError(t, read.SetDeadline(time.Now().Add(dialtest.Patience)))
	_, err = io.ReadAll(read)
	require.NoError(t, err, "the pipe must close while the hub runs")
	status, err := rig.Client.Status(t.Context())
	require.NoError(t, err)
	if runtime.GOOS == "linux" {
		environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", status.PID))
		require.NoError(t, err)
		require.NotContains(t, string(environment), "made-up")
		require.Contains(t, string(environment), "AGENT_DIAL_PORT=none")
	}
}

func TestAWedgedHubCostsOnlyTheTimeout(t *testing.T) {
	t.Parallel()
	c := dialtest.New(t).Client
	_, _, err := c.Open(t.Context(), protocol.Hello{ID: "x:1"})
	require.ErrorIs(t, err, client.ErrNoHub)

	wedged, err := net.Listen("unix", c.Home.AdapterSocket())
	require.NoError(t, err)
	defer wedged.Close()
	c.Timeout = 50 * time.Millisecond
	_, _, err = c.Open(t.Context(), protocol.Hello{ID: "x:1"}, protocol.Summary{Text: strings.Repeat("x", 1<<20)})
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestAHugeRequestIsNeverADecision(t *testing.T) {
	t.Parallel()
	rig := dialtest.New(t)
	rig.StartHub()
	conn, _, err := rig.Client.Open(t.Context(), protocol.Hello{ID: "x:1"})
	require.NoError(t, err)
	defer conn.Close()
	huge := strings.Repeat("x", 20<<20)

	for _, q := range []protocol.Question{{Questions: protocol.Approval(huge)}, {Kind: protocol.RequestEdit, Title: "Write", Diff: huge}} {
		outcome, err := conn.Ask(t.Context(), q)
		require.NoError(t, err)
		require.Equal(t, client.Outcome{Reason: protocol.ReasonNoDial}, outcome)
	}
	_, err = conn.Ask(t.Context(), protocol.Question{})
	require.ErrorAs(t, err, new(protocol.Error), "a refusal keeps its reason")
}
