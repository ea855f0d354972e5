//go:build cgo

package machine_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/devicetest"
)

var (
	agent    = link.Agent{ID: "cli:a", Name: "shop", Harness: "cli", Caps: []string{"approve"}}
	approval = protocol.Question{ID: agent.ID, RequestID: "r1", Questions: protocol.Approval("Run"), Detail: "make"}
)

func asked(t *testing.T) *devicetest.Dial {
	dial := devicetest.Connected(t)
	dial.Send(agent)
	dial.Ask(approval)
	dial.Advance(limits.Guard)
	return dial
}

func TestTheGreetingDescribesThePort(t *testing.T) {
	dial := devicetest.New(t, machine.Options{Version: "1.2.3", Hardware: "bench", MAC: "aa:bb:cc:dd:ee:ff", Window: 256})
	greetings := dial.Take("hello")
	require.Len(t, greetings, 1)
	require.Subset(t, greetings[0], devicetest.Message{"fw": "1.2.3", "hw": "bench", "mac": "aa:bb:cc:dd:ee:ff", "window": 256.0})
}

func TestARequestReachesEveryPeripheral(t *testing.T) {
	dial := asked(t)
	require.Equal(t, []machine.Cue{machine.CueQuestion}, dial.Cues())
	require.Empty(t, dial.Cues())
	require.Positive(t, dial.Light())
	require.Equal(t, 1, dial.Status().Asking)
	require.True(t, dial.Scene().Shows("make"))

	dial.Tap("Allow")
	require.Equal(t, "allow", dial.Take("answer")[0]["decision"])
	dial.Advance(limits.Sleep)
	require.Zero(t, dial.Light())
}

func TestTheDiagnosticSceneIsThePresentedOne(t *testing.T) {
	dial := asked(t)
	dial.SendJSON(`{"t":"diag.scene"}`)
	reply, err := json.Marshal(dial.Take("diag.scene")[0])
	require.NoError(t, err)
	var decoded scene.Scene
	require.NoError(t, json.Unmarshal(reply, &decoded))

	presented := dial.Scene()
	for i, node := range presented.Nodes {
		presented.Nodes[i] = scene.Node{Rect: node.Rect, Kind: node.Kind, Text: node.Text, Tap: node.Tap}
	}
	require.Equal(t, "question", decoded.Screen)
	require.Equal(t, presented.Screen, decoded.Screen)
	require.Equal(t, presented.Nodes, decoded.Nodes)
}

func TestAReleasedFingerTapsNothing(t *testing.T) {
	dial := asked(t)
	allow, _ := dial.Scene().Control("Allow")
	tap := gesture.Tap(allow.Center())
	dial.Play(tap[:1])
	dial.Release()
	dial.Play(tap[1:])
	require.Empty(t, dial.Take("answer"))
	dial.Play(tap)
	require.Len(t, dial.Take("answer"), 1)
}

func TestOnlyTheFlashOutlastsAReboot(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "flash")
	for name, flash := range map[string]machine.Flash{"memory": machine.MemoryFlash{}, "folder": machine.FolderFlash(folder)} {
		t.Run(name, func(t *testing.T) {
			dial := devicetest.New(t, machine.Options{Flash: flash})
			dial.Send(link.Pair{Client: "desk", Token: strings.Repeat("a", limits.TokenBytes)})
			dial.Send(link.Welcome{Proto: limits.Proto, App: link.Product}, agent)
			require.Equal(t, 1, dial.Status().Sessions)
			dial.Take("hello")

			dial.Reboot(dial.Now)
			dial.Advance(0)
			require.Zero(t, dial.Status().Sessions)
			require.Equal(t, "desk", dial.Take("hello")[0]["key"])
		})
	}

	files, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.Len(t, files, 1)
	path := filepath.Join(folder, files[0].Name())
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.Zero(t, info.Mode().Perm()&0o077, "the flash holds pairing tokens")

	require.NoError(t, os.WriteFile(path, make([]byte, 1<<20), 0o600))
	spoiled := devicetest.New(t, machine.Options{Flash: machine.FolderFlash(folder)})
	require.Equal(t, false, spoiled.Take("hello")[0]["paired"])
}

// BenchmarkStep measures what a check against the reference pays for one message.
func BenchmarkStep(b *testing.B) {
	dial := devicetest.Connected(b)
	dial.Send(agent)
	message, err := frame.Encode(frame.JSON, protocol.Encode(protocol.TurnStarted{ID: agent.ID, Text: "Read main.go"}))
	require.NoError(b, err)
	var output []byte
	for name, step := range map[string]func(){
		"receive": func() { dial.Receive(message, 0); output = dial.Drain(output[:0]) },
		"tick":    func() { dial.Tick(0) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				step()
			}
		})
	}
}
