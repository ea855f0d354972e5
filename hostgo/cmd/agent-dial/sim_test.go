//go:build cgo && unix

package main

import (
	"bytes"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/sim"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/testkit/dialtest"
)

func TestSimStartsAHubAndOutlivesIt(t *testing.T) {
	rig := dialtest.New(t)
	sim := rig.Spawn("sim", "--headless", "--demo")
	playing := func(s protocol.Status) bool { return len(s.Dials) == 1 && len(s.Sessions) > 0 }
	first := rig.WaitStatus("the dial and the demo", playing)
	require.Equal(t, "demo", first.Sessions[0].Harness)

	require.NoError(t, syscall.Kill(first.PID, syscall.SIGKILL))
	rig.WaitStatus("both on a new hub", func(s protocol.Status) bool { return s.PID != first.PID && playing(s) })

	sim.Interrupt()
	require.Zero(t, sim.Wait())
	require.Empty(t, sim.Stdout.String())
	rig.WaitStatus("both to go", func(s protocol.Status) bool { return len(s.Dials)+len(s.Sessions) == 0 })
}

func TestSimKeepsItsAddressFromOtherProcesses(t *testing.T) {
	rig := dialtest.New(t)
	tools := t.TempDir()
	opened := filepath.Join(tools, "opened")
	for _, opener := range []string{"xdg-open", "open"} {
		require.NoError(t, os.WriteFile(filepath.Join(tools, opener), []byte("#!/bin/sh\necho \"$1\" > '"+opened+"'"), 0o700))
	}
	rig.Env = append(rig.Env, "PATH="+tools)
	secret := filepath.Base(rig.Spawn("sim").FirstLine())

	var argument []byte
	rig.WaitStatus("the browser", func(protocol.Status) bool {
		argument, _ = os.ReadFile(opened)
		return len(argument) > 0
	})
	require.Contains(t, string(argument), "http://127.0.0.1:")
	status, err := rig.Command("status", "--json").Output()
	require.NoError(t, err)
	log, err := os.ReadFile(rig.Client.Home.Log())
	require.NoError(t, err)
	require.NotContains(t, string(argument)+string(status)+string(log), secret)
}

func TestSimOnStdioSpeaksOnlyFramesAndEndsWithItsInput(t *testing.T) {
	rig := dialtest.New(t)
	request, err := frame.Encode(frame.JSON, []byte(`{"t":"diag.state"}`))
	require.NoError(t, err)
	sim := rig.Command("sim", "--stdio")
	sim.Stdin = bytes.NewReader(request)
	output, err := sim.Output()
	require.NoError(t, err)

	var decoder frame.Decoder
	frames := decoder.Feed(output)
	require.Zero(t, decoder.Discarded)
	require.False(t, decoder.Pending())
	require.Contains(t, string(frames[0].Payload), `"t":"hello"`)
	require.Contains(t, string(output), `"t":"diag.state"`)
	_, err = rig.Client.Status(t.Context())
	require.ErrorIs(t, err, client.ErrNoHub)
}

func TestSimRefusesAMicrophoneThatIsNoWAV(t *testing.T) {
	sim := dialtest.New(t).Spawn("sim", "--mic", "sim.go")
	require.Equal(t, exitUsage, sim.Wait())
	require.Contains(t, sim.Stderr.String(), "sim.go: it is not a WAV file")
}

func TestTwoVirtualDialsKeepEachOthersSettings(t *testing.T) {
	folder := home.Dir(t.TempDir())
	start := func() (*sim.Dial, func()) {
		dial, stop, err := startDial(newSimCommand(), folder, simFlags{board: "stopwatch", stdio: true}, nil)
		require.NoError(t, err)
		return dial, stop
	}
	tap := func(dial *sim.Dial, labels ...string) {
		for _, label := range labels {
			state, _ := dial.Watch()
			controls := state.Scene.Controls()
			at := slices.IndexFunc(controls, func(control scene.Node) bool { return control.Tap == label })
			require.GreaterOrEqual(t, at, 0, "%s is not among %v", label, state.Scene.Labels())
			box := controls[at].Rect
			dial.Play(gesture.Tap(box.X+box.W/2, box.Y+box.H/2), frontend.Seen{Look: state.Look})
		}
	}
	settings := func(dial *sim.Dial, change ...string) []string {
		cable, hub := net.Pipe()
		defer hub.Close()
		go dial.Serve(cable, io.Discard) //nolint:errcheck // It ends with the pipe.
		welcome, err := frame.Encode(frame.JSON, protocol.Encode(link.Welcome{Proto: limits.Proto, App: link.Product}))
		require.NoError(t, err)
		for range 2 { // The second write shows that the first has been acted on.
			_, err = hub.Write(welcome)
			require.NoError(t, err)
		}
		tap(dial, append([]string{"Settings"}, change...)...)
		state, _ := dial.Watch()
		return state.Scene.Texts()
	}

	first, stopFirst := start()
	second, stopSecond := start()
	settings(first, "Mute")
	settings(second, "Swipe")
	stopFirst()
	stopSecond()
	next, stop := start()
	defer stop()
	require.Subset(t, settings(next), []string{"On", "Reversed"})
}
