//go:build cgo && unix

package main

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/modeltest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// clawDesk is a computer with a hub, a dial, and a model on loopback.
type clawDesk struct {
	t     *testing.T
	rig   *dialtest.Rig
	model *modeltest.Model
}

func newClawDesk(t *testing.T, rig *dialtest.Rig) clawDesk {
	desk := clawDesk{t, rig, modeltest.New(t)}
	server := httptest.NewServer(desk.model)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	desk.must("", "config", "set", "backend", "openai")
	desk.must("", "config", "set", "base_url", server.URL+"/v1/chat/completions")
	desk.must("\uFEFF"+modeltest.Key+"\r\n", "config", "set", "openai.key", "-")
	return desk
}

func (d clawDesk) start(stdin string, args ...string) *dialtest.Process {
	command := d.rig.Command(append([]string{"claw"}, args...)...)
	command.Stdin = strings.NewReader(stdin)
	return dialtest.StartProcess(d.t, command)
}

func (d clawDesk) must(stdin string, args ...string) string {
	d.t.Helper()
	process := d.start(stdin, args...)
	require.Zero(d.t, process.Wait(), process.Stderr.String())
	return process.Stdout.String()
}

func (d clawDesk) fails(stdin string, args ...string) string {
	d.t.Helper()
	process := d.start(stdin, args...)
	require.Equal(d.t, exitFailed, process.Wait())
	require.Empty(d.t, process.Stdout.String())
	return process.Stderr.String()
}

func awaitOutput(t *testing.T, output *testenv.Output, text string) {
	t.Helper()
	require.Eventually(t, func() bool { return strings.Contains(output.String(), text) }, dialtest.Patience, 10*time.Millisecond, "no %q", text)
}

func TestClawOverUSBKeepsStdoutForTheAnswerAndTheKeyToItself(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.StartWithBoard(t)
	monitor := rig.Spawn("monitor")
	monitor.FirstLine()
	desk := newClawDesk(t, rig)

	desk.model.Script(modeltest.Use("write_file", `{"path":"note","content":"工"}`), modeltest.Say("Saved \x1b[1mit."))
	ask := desk.start("", "ask", "-v", "Save", "-this")
	require.Zero(t, ask.Wait())
	require.Equal(t, "Saved \x1b[1mit.\n", ask.Stdout.String())
	require.Equal(t, "[write_file]\n", ask.Stderr.String())
	require.Equal(t, "Save -this", desk.model.Requests()[0].Last().Text)

	desk.model.Script(modeltest.Fail(http.StatusUnauthorized, "bad key "+modeltest.Key))
	seen := desk.fails("", "ask", "Hello")
	require.Contains(t, seen, "openai.key")
	require.Contains(t, desk.fails(strings.Repeat("x", 5000), "ask", "-"), "4096 bytes")
	require.Contains(t, desk.fails("\n", "config", "set", "key", "-"), "stdin is empty")

	dial.Reboot()
	dial.WaitConnected()
	require.Equal(t, "工\n", desk.must("", "tool", "read_file", `{"path":"note"}`))
	require.Contains(t, desk.must("", "session", "show"), "you: Save -this\n")

	awaitOutput(t, &monitor.Stdout, "claw.request")
	hubLog, _ := os.ReadFile(rig.Client.Home.Log()) // A hub in the foreground may have none.
	require.NotContains(t, seen+desk.must("", "config", "show")+monitor.Stdout.String()+string(hubLog), modeltest.Key[3:])
}

func TestClawStreamsAndIsStoppedFromEitherEnd(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	desk := newClawDesk(t, rig)
	hanging := func() *dialtest.Process {
		desk.model.Script(modeltest.Hang("So far"))
		ask := desk.start("", "ask", "Go")
		awaitOutput(t, &ask.Stdout, "So far")
		return ask
	}

	ask := hanging()
	ask.Interrupt()
	require.Equal(t, exitFailed, ask.Wait())

	// The dial goes on serving others during a turn.
	ask = hanging()
	other := rig.Spawn("ask", "Ship it?", "Yes", "No")
	dial.Tap("Yes")
	require.Zero(t, other.Wait())
	dial.WaitText("Thinking")
	dial.Play(gesture.Back())
	dial.Tap("Yes")
	require.Equal(t, exitFailed, ask.Wait())
	require.Equal(t, "agent-dial: Stopped.\n", ask.Stderr.String())

	ask = hanging()
	dial.Reboot()
	require.Equal(t, exitFailed, ask.Wait())
	require.Contains(t, ask.Stderr.String(), "restarted")
	require.Equal(t, modeltest.Finished+"\n", desk.must("", "ask", "Back?"))
}

func TestSpeechReachesClawFromItsTileAndFromTheOverview(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	desk := newClawDesk(t, rig)
	for _, words := range []string{"From the overview", "From the tile"} {
		desk.model.Script(modeltest.Say("Heard: " + words))
		dial.Say(words)
		dial.WaitText("Heard: " + words)
		require.Equal(t, words, desk.model.Requests()[len(desk.model.Requests())-1].Last().Text)
	}
}

func TestClawsREPL(t *testing.T) {
	t.Parallel()
	rig, _ := dialtest.Start(t)
	desk := newClawDesk(t, rig)

	desk.model.Script(modeltest.Say("One"), modeltest.Say("Two"))
	piped := desk.start("/root/note, what is it?\r\n/nonsense\n/retry\n/memory list")
	require.Equal(t, exitFailed, piped.Wait())
	require.Equal(t, "One\nTwo\nNothing is remembered yet.\n", piped.Stdout.String())
	require.Contains(t, piped.Stderr.String(), "no such command")

	keyboard, terminal, err := pty.Open()
	require.NoError(t, err)
	defer keyboard.Close()
	command := rig.Command("claw")
	command.Stdin, command.Stdout, command.Stderr = terminal, terminal, terminal
	repl := dialtest.StartProcess(t, command)
	require.NoError(t, terminal.Close())
	var screen testenv.Output
	go io.Copy(&screen, keyboard) //nolint:errcheck // It ends when the terminal closes.
	enter := func(keys, then string) {
		_, err := io.WriteString(keyboard, keys)
		require.NoError(t, err)
		awaitOutput(t, &screen, then)
	}
	desk.model.Script(modeltest.Hang("\x1b]0;title\aSo far"))
	enter("Go\n", "So far")
	repl.Interrupt()
	enter("", "stopped")
	enter("Again\n", modeltest.Finished)
	enter("\x04", "")
	require.Zero(t, repl.Wait())
	require.NotContains(t, screen.String(), "\x1b")
}

func TestTheVirtualDialTrustsOnlyTheSystemsRoots(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(modeltest.New(t))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	roots := filepath.Join(t.TempDir(), "roots.pem")
	rig := dialtest.New(t)
	rig.Env = append(rig.Env, "SSL_CERT_FILE="+roots)
	rig.StartHub()
	dial := rig.AttachDial()
	desk := newClawDesk(t, rig)
	desk.must("", "config", "set", "base_url", server.URL+"/v1/chat/completions")
	require.Contains(t, desk.fails("", "ask", "Hello"), "certificate")

	if runtime.GOOS == "linux" { // Elsewhere the roots are the keychain's.
		require.NoError(t, os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
		dial.Reboot()
		dial.WaitConnected()
		require.Equal(t, modeltest.Finished+"\n", desk.must("", "ask", "Hello"))
	}
}

func TestClawWithNoDialSaysSo(t *testing.T) {
	t.Parallel()
	rig := dialtest.New(t)
	rig.StartHub()
	ask := rig.Spawn("claw", "ask", "Hello")
	require.Equal(t, exitNoDial, ask.Wait())
	require.Contains(t, ask.Stderr.String(), "agent-dial sim")
}

func TestAJobBehindAnotherSaysThatItWaits(t *testing.T) {
	t.Parallel()
	rig, _ := dialtest.Start(t)
	desk := newClawDesk(t, rig)
	desk.model.Script(modeltest.Hang("So far"))
	ask := desk.start("", "ask", "Go")
	awaitOutput(t, &ask.Stdout, "So far")
	behind := desk.start("", "stats")
	awaitOutput(t, &behind.Stderr, "Waiting for a turn (console) to end")
	ask.Interrupt()
	require.Zero(t, behind.Wait())
}

func TestACardThatWasAnsweredWithNoComputerReachesTheLogOnce(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	desk := newClawDesk(t, rig)
	for range 2 {
		note := filepath.Join(dial.Folder(), "flash", "files", "claw", "decisions.txt")
		require.NoError(t, os.WriteFile(note, []byte("\n7 1800000000 allow Remove file: /root/note\n"), 0o600))
		desk.must("", "stats")
	}
	log := rig.Spawn("log")
	require.Zero(t, log.Wait())
	require.Equal(t, 1, strings.Count(log.Stdout.String(), "Remove file: /root/note"), log.Stdout.String())
}
