//go:build cgo && unix

package remote_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/testkit/dialtest"
)

// linger prints the session's socket, and lasts until its connection ends.
const linger = `echo "$AGENT_DIAL_SOCKET"; while sleep 0.2 && echo; do :; done`

func requests(count int) func(protocol.Status) bool {
	return func(s protocol.Status) bool { return len(s.Questions) == count }
}

func output(t *testing.T, p *dialtest.Process) string {
	t.Helper()
	require.Zero(t, p.Wait(), &p.Stderr)
	return p.Stdout.String()
}

func TestAHookOnAHostIsAnsweredFromTheDialAndRecorded(t *testing.T) {
	h := startHost(t, "")
	rig, dial := dialtest.Start(t)
	command := h.command(rig, `"$DIAL" claude PermissionRequest; exit 7`)
	command.Stdin = strings.NewReader(`{"session_id":"1","cwd":"/src/shop","tool_name":"Bash","tool_input":{"command":"make TOKEN=hunter2"}}`)
	session := dialtest.StartProcess(t, command)
	require.True(t, dial.WaitText("make TOKEN=hunter2").Shows("build: shop"))
	dial.Tap("Allow")
	require.Equal(t, 7, session.Wait())
	require.Contains(t, session.Stdout.String(), `"behavior":"allow"`)
	require.Empty(t, session.Stderr.String())

	var decision home.Decision
	rig.WaitStatus("the receipt", func(protocol.Status) bool {
		require.NoError(t, json.Unmarshal([]byte(output(t, rig.Spawn("log", "--json"))), &decision))
		return decision.Delivery == home.DeliveryReceived
	})
	require.Regexp(t, `^\S+ \S+  received     Allow   build: shop  \[local.*\]  command: make\n$`, output(t, rig.Spawn("log")))
	left, _ := filepath.Glob(h.path("ad*"))
	require.Empty(t, left)
}

func TestWithNoCommandItIsALoginShellOnATerminal(t *testing.T) {
	h := startHost(t, "")
	rig, dial := dialtest.Start(t)
	keyboard, terminal, err := pty.Open()
	require.NoError(t, err)
	defer keyboard.Close()
	defer terminal.Close()
	command := h.command(rig)
	command.Stdin = terminal
	session := dialtest.StartProcess(t, command)
	_, err = keyboard.WriteString(`test -t 0 && "$DIAL" ask "Ship it?"; exit 5` + "\n")
	require.NoError(t, err)
	dial.WaitText("Ship it?")
	dial.Tap("Yes")
	require.Equal(t, 5, session.Wait())
}

func TestACardReturnsWhenADroppedTunnelReconnects(t *testing.T) {
	for name, noticed := range map[string]bool{"the host notices": true, "the network vanishes": false} {
		t.Run(name, func(t *testing.T) {
			h := startHost(t, "")
			rig, dial := dialtest.Start(t)
			tunnel := h.ssh(rig, "-N")
			rig.WaitStatus("the tunnel", func(protocol.Status) bool { return strings.Contains(tunnel.Stderr.String(), "=1\n") })
			ask := h.detached(strings.Split(tunnel.Stderr.String(), "'")[1], "ask", "Ship it?")
			dial.WaitText("Ship it?")

			h.cut(noticed)
			rig.WaitStatus("a second tunnel", func(protocol.Status) bool { return strings.Count(tunnel.Stderr.String(), "=1\n") == 2 })
			answerAnew(t, rig, dial, ask)
		})
	}
}

func TestTheNextSessionClearsAStaleSocket(t *testing.T) {
	h := startHost(t, "")
	rig, dial := dialtest.Start(t)
	first := h.ssh(rig, linger)
	socket := first.FirstLine()
	ask := h.detached(socket, "ask", "Ship it?")
	dial.WaitText("Ship it?")
	h.cut(true)
	require.Equal(t, 255, first.Wait())
	dial.WaitNoText("Ship it?")
	require.FileExists(t, socket)

	h.ssh(rig, linger)
	dial.Tap("Yes")
	require.Equal(t, "Yes\n", output(t, ask))
}

func TestTheTunnelOutlastsItsFirstSessionAndTheHub(t *testing.T) {
	h := startHost(t, "")
	rig, dial := dialtest.Start(t)
	first := h.ssh(rig, linger)
	first.FirstLine()
	second := h.ssh(rig, `"$DIAL" ask "Ship it?"`)
	dial.WaitText("Ship it?")
	first.Stop()
	rig.KillHub()
	answerAnew(t, rig, dial, second)
}

// answerAnew taps Yes on a card that was asked again. The old one may still be on the glass, until a later toast is.
func answerAnew(t *testing.T, rig *dialtest.Rig, dial *dialtest.Dial, ask *dialtest.Process) {
	t.Helper()
	rig.WaitStatus("the card", func(s protocol.Status) bool { return requests(1)(s) && len(s.Dials) == 1 })
	require.NoError(t, rig.Client.Do(t.Context(), protocol.Toast{Text: "Again"}))
	dial.WaitText("Again")
	dial.Tap("Yes")
	require.Equal(t, "Yes\n", output(t, ask))
}

func TestTwoPeopleOnOneAccountDoNotSeeEachOther(t *testing.T) {
	h := startHost(t, "")
	ours, ourDial := dialtest.Start(t)
	theirs, theirDial := dialtest.Start(t)
	const token = "0123456789abcdef0123456789abcdef"
	require.NoError(t, ours.Client.Home.SaveDevice(home.Device{ID: "board", Token: token}))
	ourAsk := h.ssh(ours, `env; "$DIAL" ask --id same "Ours?"`)
	ourDial.WaitText("Ours?")
	theirAsk := h.ssh(theirs, `"$DIAL" event bye --id same; "$DIAL" ask --id same "Theirs?" Yes No`)
	theirDial.WaitText("Theirs?")
	theirDial.Tap("No")
	require.Equal(t, "No\n", output(t, theirAsk))
	require.Equal(t, "Ours?", ours.WaitStatus("our card alone", requests(1)).Questions[0].Text)
	status := output(t, ours.Spawn("status", "--json"))
	ourDial.Tap("Yes")
	require.NotContains(t, output(t, ourAsk)+status+output(t, ours.Spawn("log", "--json")), token)

	// Other accounts are kept out by the modes.
	require.NoError(t, filepath.Walk(filepath.Join(h.home, ".agent-dial"), func(path string, info fs.FileInfo, err error) error {
		require.Zero(t, info.Mode().Perm()&0o077, path)
		return err
	}))
}

func TestAHostThatForbidsForwardingIsNamedAsTheCause(t *testing.T) {
	h := startHost(t, "AllowStreamLocalForwarding no")
	session := h.ssh(dialtest.New(t), "echo ran")
	require.Equal(t, 255, session.Wait())
	require.Contains(t, session.Stderr.String(), "AllowStreamLocalForwarding")
	require.Empty(t, session.Stdout.String())
}

func TestARefusedLoginEndsAsWithSSH(t *testing.T) {
	h := startHost(t, "DenyUsers *")
	session := h.ssh(dialtest.New(t), "-N")
	require.Equal(t, 255, session.Wait())
	require.Contains(t, session.Stderr.String(), "Permission denied")
}

func TestAShareHoldsOneSocketAndOutlastsTheHub(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	folder := strings.TrimSpace(output(t, rig.Spawn("share", "box")))
	mounted, err := os.Stat(folder)
	require.NoError(t, err)
	socket := filepath.Join(folder, "hub.sock")
	inside, _ := filepath.Glob(filepath.Join(folder, "*"))
	require.Equal(t, []string{socket}, inside)
	container := &host{t: t, home: t.TempDir()}
	ask := container.detached(socket, "ask", "--name", "shop", "Ship it?")
	require.True(t, dial.WaitText("Ship it?").Shows("box: shop"))

	// Whatever is left in the socket's place is replaced, and never followed.
	rig.KillHub()
	other := filepath.Join(t.TempDir(), "private")
	require.NoError(t, os.WriteFile(other, nil, 0o600))
	require.NoError(t, os.Remove(socket))
	require.NoError(t, os.Symlink(other, socket))
	rig.StartHub()
	answerAnew(t, rig, dial, ask)
	info, err := os.Stat(other)
	require.NoError(t, err)
	require.Equal(t, fs.FileMode(0o600), info.Mode())
	require.Equal(t, folder+"\n", output(t, rig.Spawn("share", "box")))
	again, err := os.Stat(folder)
	require.NoError(t, err)
	require.True(t, os.SameFile(mounted, again), "a mount would be left with the old folder")

	container.detached(socket, "ask", "One more?")
	dial.WaitText("One more?")
	output(t, rig.Spawn("share", "--remove", "box"))
	rig.WaitStatus("the container to be cut off", requests(0))
	require.Empty(t, output(t, rig.Spawn("share")))
	require.Equal(t, 2, rig.Spawn("share", "../up").Wait())
}

func TestAPersonsOwnSettingsStillWork(t *testing.T) {
	h := startHost(t, "")
	own := h.path("own.sock")
	session := h.ssh(dialtest.New(t), "-R", own+":"+h.path("local.sock"), "-o", "ExitOnForwardFailure=yes",
		"-o", `RemoteCommand=test -S "$AGENT_DIAL_SOCKET" -a -S `+own+` && echo 'both  there'`)
	require.Equal(t, "both  there\n", output(t, session))
	require.Empty(t, session.Stderr.String())
}
